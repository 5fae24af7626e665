#include "apps/daemon/learn_thread.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/named_thread.hpp"

namespace lookout {
namespace {

constexpr Duration kShortestLearnersRest = std::chrono::seconds(1);
constexpr int kRestPerWork = 3;

Duration ThreadCpuTime() { return ReadClock(CLOCK_THREAD_CPUTIME_ID); }

}  // namespace

void LearnThread::Launch() {
  thread_ = StartThread("learn", [this] { Run(); });
}

LearnThread::~LearnThread() {
  if (!thread_.joinable()) return;
  stopping_ = true;
  stop_.Ring();
  // Where that is allowed, a round under way ends sooner on a busy computer.
  const sched_param no_priority{};
  pthread_setschedparam(thread_.native_handle(), SCHED_OTHER, &no_priority);
}

void LearnThread::StartFrom(LearnedState learned_state) {
  starts_.Push({++start_count_, std::make_shared<LearnedState>(std::move(learned_state))});
}

const LearnThread::Report* LearnThread::NewReport() {
  const Report* const report = reports_.Pop();
  return report != nullptr && report->start == start_count_ ? report : nullptr;
}

void LearnThread::Run() {
  const sched_param no_priority{};
  sched_setscheduler(0, SCHED_IDLE, &no_priority);
  while (!stopping_) {
    const Duration before = ThreadCpuTime();
    Work(Now());
    stop_.WaitUntil(Now() + std::max(kShortestLearnersRest, kRestPerWork * (ThreadCpuTime() - before)));
  }
}

// Ends even if the queue is filled faster than this starved thread empties it.
void LearnThread::Drain(auto& queue) {
  for (int taken = 0; taken < kQueuedExperience; ++taken) {
    const auto* const item = queue.Pop();
    if (item == nullptr) return;
    if (learner_ && !is_paused_) learner_->Add(*item);
  }
}

void LearnThread::Work(Instant now) {
  try {
    Learn(now);
  } catch (const std::exception& error) {
    learner_ = nullptr;
    report_.failure = error.what();
    reports_.Push(report_);
  }
}

void LearnThread::Learn(Instant now) {
  if (Start* const start = starts_.Pop()) {
    learner_ = nullptr;
    report_ = {start->number};
    learner_ =
        std::make_unique<Learner>(LearnerOptions{method_}, *std::exchange(start->learned_state, nullptr));
  }
  Drain(observations_);
  Drain(labels_);
  Drain(walks_);
  if (!learner_ || is_paused_) return;
  if (learner_->Advance(now)) report_.learned = std::make_shared<Learned>(*learner_);
  report_.progress = learner_->progress();
  reports_.Push(report_);
}

}  // namespace lookout
