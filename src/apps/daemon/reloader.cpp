#include "apps/daemon/reloader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "apps/daemon/log.hpp"
#include "core/base/input_error.hpp"
#include "io/config/vehicle_reader.hpp"
#include "io/recordings/record/zones_message.hpp"

namespace lookout {
namespace {

// Dotted keys, each with its value and with the content of any file that it names.
using FixedSettings = std::set<std::pair<std::string, std::string>>;

void AddFixedSettings(const YamlNode& node, const std::string& key, FixedSettings& settings) {
  if (key == "zones" || key == "vehicle.body") return;
  if (node.type == YamlNode::Type::kScalar) settings.emplace(key, node.text);
  for (int index = 0; const YamlNode& child : node.children) {
    const std::string part = node.type == YamlNode::Type::kList ? std::to_string(index++) : child.key;
    AddFixedSettings(child, key.empty() ? part : fmt::format("{}.{}", key, part), settings);
  }
}

FixedSettings FixedSettingsOf(const Config& config) {
  FixedSettings settings(config.stored.files.begin(), config.stored.files.end());
  AddFixedSettings(YamlDocument(config.stored.text, "the configuration").root(), "", settings);
  return settings;
}

std::set<std::string> KeysThatNeedARestart(const Config& running, const Config& read) {
  FixedSettings differing;
  std::ranges::set_symmetric_difference(FixedSettingsOf(running), FixedSettingsOf(read),
                                        std::inserter(differing, differing.end()));
  std::set<std::string> keys;
  for (const auto& [key, value] : differing) keys.insert(key);
  return keys;
}

}  // namespace

Reloader::Reloader(const Config& running, std::function<Config()> load)
    : running_(running),
      load_(std::move(load)),
      in_force_(std::make_shared<ZonesAndBody>(ZonesAndBodyOf(running.perception))) {}

void Reloader::Reload(Log& log) {
  try {
    const Config read = load_();
    const std::set<std::string> keys = KeysThatNeedARestart(running_, read);
    // The file's own step may differ, but takes a restart.
    if (const auto why = WhyStepIsTooHigh(running_.perception.step_m, read.perception.zones))
      throw InputError("until a restart, " + *why);
    PassOn(ZonesAndBodyOf(read.perception));
    log.Info(fmt::format("reloaded; zones: {}, boxes of the vehicle's body: {}", in_force_->zones.size(),
                         in_force_->body.size()));
    trouble_ = keys.empty() ? "" : fmt::format("restart to apply the change of {}", fmt::join(keys, ", "));
  } catch (const std::exception& error) {
    trouble_ = fmt::format("the reload failed, so the old settings stay in force: {}", error.what());
  }
  if (!trouble_.empty()) log.Warn(trouble_);
}

void Reloader::PassOn(ZonesAndBody outlines) {
  if (AreSame(ToMessage(outlines), ToMessage(*in_force_))) return;
  in_force_ = lent_.emplace_back(std::make_shared<ZonesAndBody>(std::move(outlines)));
  updates_.Push({in_force_});
  std::erase_if(lent_, [](const auto& lent) { return lent.use_count() == 1; });
}

}  // namespace lookout
