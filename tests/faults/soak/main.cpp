// Long runs down an endless street, with the fault suite's checker on every snapshot. See docs/faults.md.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "faults/rig/live_rig.hpp"
#include "faults/rig/simulated_rig.hpp"

namespace lookout {
namespace {

double ResidentMib(pid_t process) {
  double pages = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

void Say(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

// One row of the report.
class Tally {
 public:
  static constexpr const char* kHeading =
      "    MiB snapshots   OK % person %     km  speed error m/s  highest id";

  void Add(const v1::Snapshot& snapshot, const Checker& checker) {
    ++snapshots_;
    km_ = std::hypot(snapshot.ego().position().x(), snapshot.ego().position().y()) / 1000;
    for (const v1::Track& track : snapshot.tracks()) highest_id_ = std::max(highest_id_, track.id());
    if (snapshot.health().status() != v1::STATUS_OK) return;
    ++ok_;
    with_person_ += static_cast<int>(checker.demanded_the_person());
    const v1::Vector2& velocity = snapshot.ego().velocity();
    speed_errors_mps_ += std::hypot(velocity.x() - Reel::kStreetSpeedMps, velocity.y());
  }

  // A daemon that never says OK never says it falsely, so that is a failure too.
  [[nodiscard]] std::string Row(pid_t process) const {
    if (with_person_ == 0) throw Violation("no snapshot was OK with the person");
    return fmt::format("{:7.2f} {:9} {:6.2f} {:8.2f} {:6.2f} {:16.4f} {:11}", ResidentMib(process),
                       snapshots_, 100.0 * ok_ / snapshots_, 100.0 * with_person_ / snapshots_, km_,
                       speed_errors_mps_ / ok_, highest_id_);
  }

 private:
  int snapshots_ = 0;
  int ok_ = 0;
  int with_person_ = 0;
  double km_ = 0;
  double speed_errors_mps_ = 0;
  std::uint64_t highest_id_ = 0;
};

void SoakSimulated(double hours) {
  const Reel street = Reel::Street();
  SimulatedRig rig(street, {"publish.rate_hz=10"});
  Tally tally;
  rig.on_snapshot = [&](const v1::Snapshot& snapshot) { tally.Add(snapshot, rig.checker()); };
  Say(fmt::format("  hour{}", Tally::kHeading));
  const Instant start = rig.now();
  for (int row = 1; row < hours + 1; ++row) {
    const double hour = std::min<double>(row, hours);
    for (const Instant end = start + FromSeconds(3600 * hour); rig.now() < end;) rig.Step();
    Say(fmt::format("{:6g}{}", hour, std::exchange(tally, {}).Row(getpid())));
  }
}

void SoakLive(double minutes, const std::string& daemon) {
  const Reel street = Reel::Street();
  LiveRig rig({.command = {daemon}});
  rig.sensor.emplace(street, rig.lidar_address);
  rig.AwaitRecovery();
  Say(fmt::format("minute{}  delay ms: median    99 %    most  samples  rounds", Tally::kHeading));
  const Instant start = Instant::clock::now();
  for (int row = 1; row < minutes + 1; ++row) {
    const double minute = std::min<double>(row, minutes);
    Tally tally;
    std::vector<double> delays_ms;
    v1::Learning learning;
    do {
      const v1::Snapshot& snapshot = rig.Next();
      const Instant newest_packet = TimeOf(snapshot) + Duration(snapshot.received_ns() - snapshot.time_ns());
      delays_ms.push_back(Milliseconds(Instant::clock::now() - newest_packet));
      tally.Add(snapshot, rig.checker());
      learning = snapshot.learning();
    } while (Instant::clock::now() < start + FromSeconds(60 * minute));
    std::ranges::sort(delays_ms);
    Say(fmt::format("{:6g}{} {:17.2f} {:7.2f} {:7.1f} {:8} {:7}", minute, tally.Row(rig.daemon.pid()),
                    delays_ms[delays_ms.size() / 2], delays_ms[delays_ms.size() * 99 / 100], delays_ms.back(),
                    learning.samples(), learning.rounds()));
  }
  rig.Stop();
}

}  // namespace
}  // namespace lookout

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const double length = words.size() >= 2 ? std::strtod(words[1].c_str(), nullptr) : 0;
  if (length > 0 && words[0] == "simulated" && words.size() == 2) {
    lookout::SoakSimulated(length);
  } else if (length > 0 && words[0] == "live" && words.size() <= 3) {
    lookout::SoakLive(length, words.size() == 3 ? words[2] : LOOKOUT_DAEMON);
  } else {
    std::fputs("usage: soak simulated HOURS\n       soak live MINUTES [LOOKOUTD]\n", stderr);
    return 2;
  }
  std::puts("passed");
} catch (const std::exception& error) {
  std::fprintf(stderr, "soak: %s\n", error.what());
  return 1;
}
