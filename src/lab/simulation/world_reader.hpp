#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "io/text/yaml_reader.hpp"
#include "lab/simulation/scene.hpp"

namespace lookout {

constexpr double kLatestS = 1e6;

// The ground, the objects and the air of a scene file.
void ReadWorld(YamlMap& root, Scene& scene);

Motion ReadMotion(YamlMap& map);

template <typename Passing>
void ReadTimes(YamlMap& map, Passing& passing) {
  map.Read("appear_s", passing.appear_s, 0, kLatestS);
  map.Read("vanish_s", passing.vanish_s, std::max(passing.appear_s, 0.0), kLatestS);
}

template <typename Item, typename Read>
void ReadItems(YamlMap& map, std::string_view key, std::size_t most, Read read, std::vector<Item>& items) {
  const auto list = map.Find(key);
  if (!list) return;
  for (const YamlValue& item : list->List(0, most)) {
    item.Map([&](YamlMap& keys) { items.push_back(read(keys)); });
  }
}

}  // namespace lookout
