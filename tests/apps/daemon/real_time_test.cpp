#include "apps/daemon/real_time.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <atomic>

#include "apps/daemon/running_daemon.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;

TEST(RealTime, AThreadThatNeverRestsLosesItsPriorityAndKeepsItsCpu) {
  std::atomic<pid_t> id = 0;
  std::atomic<bool> spins = false;
  std::jthread worker([&](const std::stop_token& stop) {
    id = gettid();
    // It watches its own priority, because on one CPU nobody else could.
    while (!stop.stop_requested()) {
      if (!spins || sched_getscheduler(0) != SCHED_FIFO)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  ASSERT_TRUE(Eventually([&] { return id != 0; }));
  const int cpu = sched_getcpu();
  const RealTime real_time({.priority = 1, .cpus = {cpu}}, {id});
  cpu_set_t cpus{};
  sched_getaffinity(id, sizeof cpus, &cpus);
  EXPECT_TRUE(CPU_COUNT(&cpus) == 1 && CPU_ISSET(cpu, &cpus));
  if (sched_getscheduler(id) != SCHED_FIFO) GTEST_SKIP() << "real-time priority is not allowed here";

  spins = true;
  EXPECT_TRUE(Eventually([&] { return sched_getscheduler(id) == SCHED_OTHER; }));
}

TEST(RealTime, RefusalsAreToldAndStopNothing) {
  std::vector<std::string> command{"prlimit", "--rtprio=0", "--memlock=0", LOOKOUT_DAEMON};
  if (geteuid() == 0)
    command.insert(command.begin(), {"setpriv", "--bounding-set=-sys_nice,-ipc_lock", "--inh-caps=-all"});
  RunningDaemon daemon({"real_time.priority=30", "real_time.cpus.0=1023"}, command);
  EXPECT_THAT(daemon.program.LoggedAfter("real-time priority was refused"),
              HasSubstr("LimitRTPRIO= or ulimit -r to 31"));
  EXPECT_THAT(daemon.program.LoggedAfter("not all of the CPUs 1023"), HasSubstr("real_time.cpus"));
  daemon.AwaitStatus(v1::STATUS_BLIND);
}

}  // namespace
}  // namespace lookout
