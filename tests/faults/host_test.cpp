#include <sched.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "faults/clock_shim/clock_step.hpp"
#include "faults/fault_case.hpp"

namespace lookout {
namespace {

// Stops the daemon for as long as it exists.
class Freeze {
 public:
  explicit Freeze(const RunningProgram& daemon) : daemon_(daemon) {
    daemon_.Signal(SIGSTOP);
    waitpid(daemon_.pid(), nullptr, WUNTRACED);
  }
  ~Freeze() { daemon_.Signal(SIGCONT); }

 private:
  const RunningProgram& daemon_;
};

void AwaitOverload(LiveRig& rig) {
  rig.Await("an overload", [](const v1::Snapshot& snapshot) {
    return HasReason(snapshot, v1::REASON_OVERLOAD) && DroppedOnTheHost(snapshot) > 0;
  });
}

TEST(Stopped, WhatWasQueuedIsDroppedAndCounted) {
  FaultCase rig;
  {
    const Freeze freeze(rig.daemon);
    std::this_thread::sleep_for(700ms);
  }
  AwaitOverload(rig);
  rig.AwaitRecovery();
}

TEST(Stopped, WhatWasQueuedDoesNotHideThatTheSensorHasGone) {
  FaultCase rig;
  {
    const Freeze freeze(rig.daemon);
    std::this_thread::sleep_for(300ms);
    rig.sensor->Unplug();
    std::this_thread::sleep_for(300ms);
  }
  rig.Await(v1::STATUS_BLIND, v1::REASON_NO_DATA);
  rig.sensor->Mend();
  rig.AwaitRecovery();
}

// As by a container's quota.
TEST(Starved, InFitsAndStarts) {
  FaultCase rig;
  for (const Duration pause : {30ms, 60ms, 90ms, 110ms, 130ms, 160ms, 250ms, 40ms, 120ms}) {
    std::this_thread::sleep_for(5ms);
    const Freeze freeze(rig.daemon);
    std::this_thread::sleep_for(pause);
  }
  AwaitOverload(rig);
  rig.AwaitRecovery();
}

bool SetPolicy(pid_t thread, int policy) {
  const sched_param priority{};
  return sched_setscheduler(thread, policy, &priority) == 0;
}

// Each thread of the daemon gets only what one busy thread leaves of one core.
void StarveFor(pid_t daemon, Duration length) {
  cpu_set_t all;
  sched_getaffinity(0, sizeof all, &all);
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  const auto schedule = [&](const cpu_set_t& cores, int policy) {
    sched_setaffinity(0, sizeof cores, &cores);
    for (const auto& task :
         std::filesystem::directory_iterator("/proc/" + std::to_string(daemon) + "/task")) {
      const pid_t thread = std::stoi(task.path().filename());
      SetPolicy(thread, policy);
      sched_setaffinity(thread, sizeof cores, &cores);
    }
  };
  schedule(one, SCHED_IDLE);
  for (const Instant end = Instant::clock::now() + length; Instant::clock::now() < end;) {
  }
  schedule(all, SCHED_OTHER);
}

TEST(Starved, ByABusyNeighbour) {
  bool can_be_undone = false;
  std::thread([&] { can_be_undone = SetPolicy(0, SCHED_IDLE) && SetPolicy(0, SCHED_OTHER); }).join();
  if (!can_be_undone) GTEST_SKIP() << "this user may not raise a thread from idle priority again";

  FaultCase rig;
  rig.Await("dropped packets", [&](const v1::Snapshot&) {
    StarveFor(rig.daemon.pid(), 1s);
    return DroppedOnTheHost(rig.Watch(100ms)) > 0;
  });
  rig.AwaitRecovery();
}

// The parameter is the step in seconds.
class WallClock : public testing::TestWithParam<int> {
 protected:
  WallClock() { Write({}); }

  [[nodiscard]] RigOptions WithShim() const {
    return {.command = {"env", std::string("LD_PRELOAD=") + CLOCK_SHIM, "CLOCK_STEP_FILE=" + file_.string(),
                        "ASAN_OPTIONS=verify_asan_link_order=0", LOOKOUT_DAEMON}};
  }

  void Step() const {
    // The size first, so that the daemon never reads half a step.
    Write({.by_s = GetParam()});
    Write({Duration(std::chrono::system_clock::now().time_since_epoch()).count(), GetParam()});
  }

 private:
  void Write(const ClockStep& step) const {
    std::fstream(file_).write(reinterpret_cast<const char*>(&step), sizeof step);
  }

  ScratchFolder folder_;
  std::filesystem::path file_ = folder_.Write("step", "");
};

double UnixOffsetS(const v1::Snapshot& snapshot) {
  return Seconds(Duration(snapshot.time_ns() - snapshot.monotonic_ns()));
}

TEST_P(WallClock, AStepMovesOnlyTheUnixTimes) {
  FaultCase rig(WithShim());
  const v1::Snapshot before = rig.Watch({});
  Step();
  rig.Watch(200ms);
  const v1::Snapshot after = rig.AwaitRecovery();
  EXPECT_NEAR(UnixOffsetS(after) - UnixOffsetS(before), GetParam(), 1);
  EXPECT_NEAR(Seconds(Duration(after.time_ns() - after.received_ns())), 0, 1);
}

TEST_P(WallClock, PacketsThatWereQueuedAcrossAStepStayOld) {
  FaultCase rig(WithShim());
  {
    const Freeze freeze(rig.daemon);
    std::this_thread::sleep_for(250ms);
    Step();
    std::this_thread::sleep_for(100ms);
    rig.sensor->Unplug();
    std::this_thread::sleep_for(300ms);
  }
  rig.Await(v1::STATUS_BLIND, v1::REASON_NO_DATA);
  rig.Watch(100ms);
  rig.sensor->Mend();
  rig.AwaitRecovery();
}

INSTANTIATE_TEST_SUITE_P(, WallClock, testing::Values(3600, -3600));

}  // namespace
}  // namespace lookout
