#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "apps/daemon/fresh_queue.hpp"
#include "apps/daemon/learn_thread.hpp"
#include "io/config/config.hpp"
#include "io/store/state_saver.hpp"

namespace lookout {

// Stands between the scan path, the learning thread and the state folder, on the daemon's main thread:
//
//   perceive =observations=> learn =reports=> Tend() =updates=> perceive
//                                           '<-> state folder <-> lookout model
class LearningService {
 public:
  // Spares an SD card, and is the most that a power failure costs.
  static constexpr Duration kSavingPeriod = std::chrono::minutes(5);

  // Throws InputError if the configuration names a state folder that another daemon has.
  LearningService(const Config& config, Instant now);

  // Null if learning is not enabled. It is yet to be launched.
  LearnThread* thread() { return thread_ ? &*thread_ : nullptr; }

  // For the perceiving thread. None of them allocates or frees. The first update is there from the start.
  void Add(const auto& experience) {
    if (thread_) thread_->Add(experience);
  }
  const LearningUpdate* NextUpdate() { return updates_.Pop(); }

  // To be called a few times a second.
  void Tend(Instant now);

  void Save() { saver_.Save(); }

  [[nodiscard]] const LearningStatus& status() const { return saver_.update().status; }

  // For the log: what has gone wrong since the last call.
  std::vector<std::string> TakeTroubles();

 private:
  void Load();
  void Hear(const LearnThread::Report& report);
  void PassOn(Instant now);

  StateSaver saver_;
  std::optional<LearnThread> thread_;
  LearnThread::Report heard_;
  Instant saved_;
  std::vector<std::string> troubles_;

  FreshQueue<LearningUpdate> updates_{1};
  LearningUpdate passed_on_;
  std::vector<std::shared_ptr<const Model>> lent_;  // Freed here, once no other thread has a share.
};

}  // namespace lookout
