#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "apps/daemon/fresh_queue.hpp"
#include "core/perception/zones_update.hpp"
#include "io/config/config.hpp"

namespace lookout {

class Log;

// Reads the configuration anew, and passes on to the perceiving thread what can change without a restart.
class Reloader {
 public:
  // `running` must outlive it.
  Reloader(const Config& running, std::function<Config()> load);

  void Reload(Log& log);

  // How what is in force differs from what was last read. Empty if it does not.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

  // For the perceiving thread. It neither allocates nor frees.
  const ZonesUpdate* NextUpdate() { return updates_.Pop(); }

 private:
  void PassOn(ZonesAndBody outlines);

  const Config& running_;
  std::function<Config()> load_;
  std::string trouble_;
  FreshQueue<ZonesUpdate> updates_{1};
  std::shared_ptr<const ZonesAndBody> in_force_;
  std::vector<std::shared_ptr<const ZonesAndBody>> lent_;  // Freed here, once no other thread has a share.
};

}  // namespace lookout
