#include "io/config/service_reader.hpp"

#include <sched.h>

#include "io/config/common_values.hpp"

namespace lookout {
namespace {

void ReadRealTime(YamlMap& map, RealTimeOptions& real_time) {
  constexpr int kHighestPriority = 98;  // The thread that guards the others takes one more.
  if (const auto priority = map.Find("priority")) real_time.priority = priority->Integer(0, kHighestPriority);
  if (const auto cpus = map.Find("cpus")) {
    for (const YamlValue& cpu : cpus->List(0, CPU_SETSIZE))
      real_time.cpus.push_back(static_cast<int>(cpu.Integer(0, CPU_SETSIZE - 1)));
  }
}

void ReadBlackBox(YamlMap& map, const std::filesystem::path& recording_folder, BlackBoxOptions& black_box) {
  constexpr double kLongestS = 300;
  constexpr std::int64_t kLeastMb = 20;
  if (const auto seconds = map.Find("seconds")) black_box.length = FromSeconds(seconds->Number(0, kLongestS));
  if (const auto folder = map.Find("folder")) {
    black_box.folder = ReadFolder(*folder);
    if ((black_box.folder / "").lexically_normal() == (recording_folder / "").lexically_normal())
      folder->Fail("'recording.folder' has this folder already; give the black box its own");
  }
  if (const auto cap = map.Find("max_mb")) black_box.max_bytes = ReadMegabytes(*cap, kLeastMb);
  map.Read("images", black_box.keeps_images);
}

}  // namespace

ServiceOptions ReadService(YamlMap& root, const std::filesystem::path& recording_folder) {
  ServiceOptions service;
  root.Map("real_time", [&](YamlMap& map) { ReadRealTime(map, service.real_time); });
  root.Map("black_box", [&](YamlMap& map) { ReadBlackBox(map, recording_folder, service.black_box); });
  root.Map("metrics", [&](YamlMap& map) {
    if (const auto listen = map.Find("listen")) {
      const ListenAddress address = ReadListenAddress(*listen);
      service.metrics = HostAndPort{address.host, address.port};
    }
  });
  return service;
}

}  // namespace lookout
