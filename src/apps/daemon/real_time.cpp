#include "apps/daemon/real_time.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/log.hpp"
#include "apps/daemon/named_thread.hpp"

namespace lookout {
namespace {

std::string ErrorInWords(int number) { return std::generic_category().message(number); }

// As pthread_getcpuclockid makes it, which needs a handle that ZeroMQ does not give out.
clockid_t CpuClockOf(pid_t thread) {
  constexpr unsigned kSchedulersTimeOfAThread = 6;
  return static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | kSchedulersTimeOfAThread);
}

}  // namespace

std::vector<pid_t> ThreadIds() {
  std::vector<pid_t> ids;
  std::error_code no_proc;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", no_proc))
    ids.push_back(std::stoi(task.path().filename()));
  std::ranges::sort(ids);
  return ids;
}

RealTime::RealTime(const RealTimeOptions& options, std::vector<pid_t> threads)
    : threads_(std::move(threads)),
      priority_(options.priority.value_or(kDefaultPriority)),
      is_asked_for_(options.priority.has_value()) {
  if (!options.cpus.empty()) Pin(options.cpus);
  if (priority_ == 0) return;
  Raise();
  LockMemory();
}

// What they have left to do when the daemon stops goes unguarded, so it is done at the usual priority.
RealTime::~RealTime() {
  if (!guard_.joinable()) return;
  stopping_ = true;
  stop_.Ring();
  guard_.join();
  std::ignore = Schedule(0);
}

void RealTime::Describe(Log& log) const {
  for (const Note& note : notes_) note.is_warning ? log.Warn(note.line) : log.Info(note.line);
}

void RealTime::TellOfDemotion(Log& log) const {
  if (!is_demoted_) return;
  log.WarnRarely(
      "the scan path uses most of a core, and has no real-time priority while it does: check for a flood of "
      "packets, or lower 'max_range_m'",
      Now());
}

void RealTime::Pin(const std::vector<int>& cpus) {
  cpu_set_t wanted{};
  for (const int cpu : cpus) CPU_SET(cpu, &wanted);
  cpu_set_t granted{};
  // The kernel silently leaves out those that it does not have, unless that is all of them.
  const bool is_pinned = std::ranges::count_if(threads_, [&](pid_t thread) {
                           return sched_setaffinity(thread, sizeof wanted, &wanted) != 0 ||
                                  sched_getaffinity(thread, sizeof granted, &granted) != 0 ||
                                  !CPU_EQUAL(&wanted, &granted);
                         }) == 0;
  const std::string list = fmt::format("{}", fmt::join(cpus, ", "));
  notes_.push_back({!is_pinned, is_pinned ? "the scan path runs on CPUs " + list
                                          : "not all of the CPUs " + list +
                                                " can be had: check 'real_time.cpus' against lscpu, and "
                                                "against AllowedCPUs= of the service"});
}

void RealTime::Raise() {
  guard_ = StartThread("guard", [this] { Guard(); });
  const sched_param above_them{priority_ + 1};
  int error = pthread_setschedparam(guard_.native_handle(), SCHED_FIFO, &above_them);
  if (error == 0) error = Schedule(priority_);
  stopping_ = error != 0;
  start_.Ring();
  notes_.push_back({error != 0 && is_asked_for_,
                    error == 0 ? fmt::format("the scan path has the real-time priority {}", priority_)
                               : fmt::format("real-time priority was refused ({}), so a busy computer delays "
                                             "snapshots: raise LimitRTPRIO= or ulimit -r to {}",
                                             ErrorInWords(error), priority_ + 1)});
}

// Pages are locked as they are touched, because much is reserved that never is. Under a finite limit, later
// mappings are left out and room is left for the stack, or they would fail once it was reached.
void RealTime::LockMemory() {
  constexpr rlim_t kRoomToGrowBytes = 64 << 20;
  rlimit limit{};
  getrlimit(RLIMIT_MEMLOCK, &limit);
  const bool is_unlimited = limit.rlim_cur == RLIM_INFINITY;
  const rlimit lessened{limit.rlim_cur - std::min(limit.rlim_cur, kRoomToGrowBytes), limit.rlim_max};
  if (!is_unlimited) setrlimit(RLIMIT_MEMLOCK, &lessened);
  const int error = mlockall(MCL_CURRENT | MCL_ONFAULT | (is_unlimited ? MCL_FUTURE : 0)) == 0 ? 0 : errno;
  if (!is_unlimited) setrlimit(RLIMIT_MEMLOCK, &limit);
  notes_.push_back({error != 0 && is_asked_for_,
                    error == 0 ? "memory is locked"
                               : "memory could not be locked, so paging may delay snapshots: set "
                                 "LimitMEMLOCK=infinity or ulimit -l unlimited"});
}

void RealTime::Guard() {
  start_.Wait();
  Instant looked = Now();
  Duration used = CpuTime();
  Instant demoted_until;
  while (!stopping_) {
    stop_.WaitUntil(looked + kGuardPeriod);
    const Instant now = Now();
    const Duration used_now = CpuTime();
    if (used_now - std::exchange(used, used_now) > kMostOfACore * (now - std::exchange(looked, now)))
      demoted_until = now + kShortestDemotion;
    const bool is_demoted = now < demoted_until;
    if (is_demoted == is_demoted_) continue;
    std::ignore = Schedule(is_demoted ? 0 : priority_);
    is_demoted_ = is_demoted;
  }
}

// Returns 0 or an error's number.
int RealTime::Schedule(int priority) const {
  const sched_param parameters{priority};
  int error = 0;
  for (const pid_t thread : threads_) {
    if (sched_setscheduler(thread, priority > 0 ? SCHED_FIFO : SCHED_OTHER, &parameters) != 0) error = errno;
  }
  return error;
}

Duration RealTime::CpuTime() const {
  Duration sum{};
  for (const pid_t thread : threads_) sum += ReadClock(CpuClockOf(thread));
  return sum;
}

}  // namespace lookout
