#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>

#include "apps/daemon/doorbell.hpp"
#include "apps/daemon/fresh_queue.hpp"
#include "core/learning/learner.hpp"
#include "io/store/state_saver.hpp"

namespace lookout {

// Runs a Learner in time that no other thread wants, and in a quarter of one core at most. A busy computer
// may starve it, so it takes no lock and touches no file.
class LearnThread {
 public:
  // Each holds all that those before it did.
  struct Report {
    std::uint32_t start = 0;
    std::shared_ptr<const Learned> learned{};  // Null until a model has proven better.
    LearningProgress progress{};
    std::string failure{};  // What has stopped it until the next start.
  };

  explicit LearnThread(Method method) : method_(method) {}
  ~LearnThread();

  // From then on, the thread calls Work about once a second.
  void Launch();
  void Work(Instant now);

  // For one thread. These neither allocate nor wake anybody.
  void Add(const Observation& observation) { observations_.Push(observation); }
  void Add(const TeacherLabel& label) { labels_.Push(label); }
  void Add(const Walk& walk) { walks_.Push(walk); }

  // The rest is for one other thread.
  void StartFrom(LearnedState learned_state);
  void SetPaused(bool is_paused) { is_paused_ = is_paused; }

  // Null unless there is a new one since the last start.
  const Report* NewReport();

 private:
  // Several seconds of a crowd.
  static constexpr std::uint16_t kQueuedExperience = 2048;

  struct Start {
    std::uint32_t number = 0;
    std::shared_ptr<const LearnedState> learned_state{};
  };

  void Run();
  void Learn(Instant now);
  void Drain(auto& queue);

  const Method method_;
  FreshQueue<Observation> observations_{kQueuedExperience};
  FreshQueue<TeacherLabel> labels_{kQueuedExperience};
  FreshQueue<Walk> walks_{kQueuedExperience / 4};
  FreshQueue<Start> starts_{1};
  FreshQueue<Report> reports_{1};
  std::atomic<bool> is_paused_ = false;
  std::atomic<bool> stopping_ = false;
  Doorbell stop_;
  std::uint32_t start_count_ = 0;

  // The learning thread's.
  std::unique_ptr<Learner> learner_;
  Report report_;

  std::jthread thread_;
};

}  // namespace lookout
