#include <fmt/format.h>

#include <chrono>
#include <random>

#include "core/perception/perception.hpp"
#include "io/wire/snapshot_encoder.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "lab/simulation/wheels.hpp"
#include "lab/trials/navigation_trials.hpp"
#include "lab/trials/trail_picture.hpp"
#include "pilot/pilot.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr double kHallGoalM = 10;
constexpr Duration kLongestErrand = 60s;
constexpr Duration kLengthOfCut = 700ms;
constexpr Duration kTrailPeriod = 100ms;

// The robot starts at the origin. Crates and posts stand in its way, and people cross it without looking.
Scene HallScene(std::uint64_t seed, int people) {
  std::mt19937_64 random(seed);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Scene scene{.objects = {Wall({-4, -7}, {14, -7}), Wall({14, -7}, {14, 7}), Wall({14, 7}, {-4, 7}),
                          Wall({-4, 7}, {-4, -7})},
              .sensor = {.mount = {.position_m = {0, 0, 0.6F}}},
              .seed = seed};
  for (const double x_m : {3.0, 7.0}) {
    scene.objects.push_back(
        {.motion = {.x_m = x_m, .y_m = between(-1.5, 1.5), .heading_rad = between(-0.4, 0.4)},
         .length_m = 0.6F,
         .width_m = static_cast<float>(between(0.5, 2)),
         .height_m = static_cast<float>(between(0.3, 1.3))});
    scene.objects.push_back(
        {.shape = Shape::kPole, .motion = {.x_m = x_m, .y_m = std::copysign(between(3, 6), between(-1, 1))}});
  }
  constexpr std::array kLanesM{1.5, 4.6, 5.4, 8.6};
  for (int i = 0; i < people; ++i) {
    const double x_m = kLanesM[i % kLanesM.size()];
    scene.objects.push_back({.shape = Shape::kPerson,
                             .motion = {.path = {{x_m, -6, between(0, 2)}, {x_m, 6, between(0, 2)}},
                                        .speed_mps = between(0.7, 1.4),
                                        .loop = true,
                                        .head_start_s = between(0, 30)},
                             .height_m = static_cast<float>(between(1.3, 1.9))});
  }
  return scene;
}

struct Errand {
  std::optional<Duration> time;  // Until it arrived.
  bool drove_into = false;
  bool was_walked_into = false;
  Duration until_stop_command{};  // From the cut.
  Duration until_standstill{};
  Trails trails;
};

class ClosedLoop : private PerceptionObserver {
 public:
  ClosedLoop(const Scene& scene, const PerceptionOptions& perception, const PilotOptions& options,
             const Policy& policy)
      : radius_m_(options.radius_m),
        lidar_(scene),
        perception_(OptionsFor(scene, perception), MakeLidarDecoder, *this),
        pilot_(options, policy) {}

  // The lidar is cut once, when the robot is first at full speed after `cut_from`.
  Errand Run(Instant cut_from) {
    for (Instant trail_due; !errand_.time && now_ < Instant(kLongestErrand);) {
      wheels_.Turn(now_, lidar_.vehicle());
      const SimulatedPacket& packet = lidar_.NextPacket();
      now_ = packet.time;
      if (!cut_ && now_ >= cut_from && wheels_.velocity_mps().norm() > 0.9) cut_ = now_;
      if (IsCut()) {
        perception_.Tick(now_);
        if (!wheels_.velocity_mps().isZero()) errand_.until_standstill = now_ - *cut_;
      } else {
        perception_.Process(Datagram{0, packet.bytes, now_, {}});
      }
      if (now_ >= trail_due) {
        trail_due += kTrailPeriod;
        AddToTrails();
      }
    }
    return errand_;
  }

 private:
  static PerceptionOptions OptionsFor(const Scene& scene, PerceptionOptions options) {
    options.lidars.resize(1);
    options.camera_count = 0;
    options.starts_clear = true;
    options.lidars.front().segmenter.mount = scene.sensor.mount;
    return options;
  }

  [[nodiscard]] bool IsCut() const { return cut_ && now_ < *cut_ + kLengthOfCut; }

  void OnSnapshot(const Snapshot& snapshot) override {
    const std::span<const std::byte> bytes = encoder_.Encode(snapshot);
    message_.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    const v1::VelocityCommand command = pilot_.Steer(&message_);
    pilot_.Learn();
    const Eigen::Vector2d velocity_mps(command.x(), command.y());
    wheels_.Command({velocity_mps.x(), velocity_mps.y(), 0},
                    now_ + std::chrono::milliseconds(command.valid_for_ms()));
    // It has stopped with the snapshot after the last that let it drive.
    if (IsCut() && std::exchange(was_driving_, !velocity_mps.isZero()))
      errand_.until_stop_command = now_ - *cut_;

    const Truth truth = lidar_.TruthAt(now_);
    for (const TrueObject& object : truth.objects) NoteContact(object);
    const bool is_there =
        (truth.ego.pose.position_m - Eigen::Vector2d(kHallGoalM, 0)).norm() < 2 * kArrivedWithinM;
    if (command.state() == v1::VelocityCommand::STATE_ARRIVED && is_there)
      errand_.time = now_.time_since_epoch();
  }

  void NoteContact(const TrueObject& object) {
    constexpr float kLeastClosingMps = 0.05F;
    const Eigen::Rotation2Df turn(object.box.heading_rad);
    const Eigen::Vector2f half_m = Eigen::Vector2f(object.box.length_m, object.box.width_m) / 2;
    const Eigen::Vector2f nearest_m =
        object.box.centre_m +
        turn * (turn.inverse() * -object.box.centre_m).cwiseMax(-half_m).cwiseMin(half_m);
    if (nearest_m.norm() > radius_m_) return;
    (wheels_.velocity_mps().cast<float>().dot(nearest_m.normalized()) > kLeastClosingMps
         ? errand_.drove_into
         : errand_.was_walked_into) = true;
  }

  void AddToTrails() {
    const Truth truth = lidar_.TruthAt(now_);
    const Eigen::Vector2f robot_m = truth.ego.pose.position_m.cast<float>();
    errand_.trails.robot_m.push_back(robot_m);
    errand_.trails.outlines.clear();
    for (const TrueObject& object : truth.objects) {
      errand_.trails.outlines.push_back(object.box);
      errand_.trails.outlines.back().centre_m += robot_m;
      if (object.kind == Kind::kPedestrian)
        errand_.trails.people_m.emplace_back(robot_m + object.box.centre_m);
    }
  }

  float radius_m_;
  SimulatedLidar lidar_;
  Perception perception_;
  SnapshotEncoder encoder_{1};
  v1::Snapshot message_;
  Pilot pilot_;
  Wheels wheels_;
  Instant now_;
  std::optional<Instant> cut_;
  bool was_driving_ = true;
  Errand errand_;
};

}  // namespace

Report EvaluateClosedLoop(const NavigationTrial& trial, const Policy& policy,
                          const PerceptionOptions& perception, const Progress& on_progress) {
  constexpr std::size_t kMostPictures = 12;
  const PilotOptions options{.goal_m = {kHallGoalM, 0},
                             .is_social = trial.methods.front() == Steering::kSocial};
  Report report{.title = "The closed loop, simulated",
                .pictures_title = "The first runs, and any that went wrong"};
  double arrived = 0, drove_into = 0, walked_into = 0, arrived_s = 0,
         simulated_s = 0;                            // NOLINT(readability-isolate-declaration)
  Duration slowest_command{}, slowest_standstill{};  // NOLINT(readability-isolate-declaration)
  const auto start = std::chrono::steady_clock::now();
  for (int number = 0; number < trial.cases; ++number) {
    on_progress(static_cast<double>(number) / trial.cases);
    const Errand errand = ClosedLoop(HallScene(std::uint64_t{trial.seed} + number, trial.crossing.people),
                                     perception, options, policy)
                              .Run(Instant(1s + 37ms * ((trial.seed + number) % 100)));
    arrived += errand.time ? 1 : 0;
    drove_into += errand.drove_into ? 1 : 0;
    walked_into += errand.was_walked_into ? 1 : 0;
    arrived_s += Seconds(errand.time.value_or(0s));
    simulated_s += Seconds(errand.time.value_or(kLongestErrand));
    slowest_command = std::max(slowest_command, errand.until_stop_command);
    slowest_standstill = std::max(slowest_standstill, errand.until_standstill);
    if ((number < 3 || !errand.time || errand.drove_into) && report.pictures.size() < kMostPictures) {
      report.pictures.push_back(
          TrailPicture(errand.trails,
                       fmt::format("Run {}: {}{}", number, errand.time ? "arrived" : "did not arrive",
                                   errand.drove_into ? ", and drove into something" : ""),
                       {5, 0}, 19));
    }
  }
  const double pace = simulated_s / Seconds(std::chrono::steady_clock::now() - start);
  report.headlines = {{"success_rate", arrived / trial.cases},
                      {"collision_rate", drove_into / trial.cases},
                      {"mean_time_s", Ratio(arrived_s, arrived)}};
  report.tables.push_back({.key = "closed_loop",
                           .title = fmt::format("10 m through a hall with crates and {} people who ignore "
                                                "the robot. In each run the lidar is cut once",
                                                trial.crossing.people),
                           .columns = {{"runs", 0},
                                       {"arrived", 0},
                                       {"drove_into", 0},
                                       {"walked_into", 0},
                                       {"time_s", 1},
                                       {"stop_command_ms", 0},
                                       {"standstill_ms", 0},
                                       {"times_real_time", 1}},
                           .rows = {{options.is_social ? "social" : "sarl",
                                     {static_cast<double>(trial.cases), arrived, drove_into, walked_into,
                                      Ratio(arrived_s, arrived), 1000 * Seconds(slowest_command),
                                      1000 * Seconds(slowest_standstill), pace}}}});
  return report;
}

}  // namespace lookout
