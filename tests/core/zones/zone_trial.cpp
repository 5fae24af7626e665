#include "core/zones/zone_trial.hpp"

#include <algorithm>
#include <iterator>

#include "core/geometry/overlap.hpp"

namespace lookout {
namespace {

Eigen::Vector2f PlaceOfFirstObject(const Truth& truth) {
  if (truth.objects.empty() || truth.objects[0].id != 0) return Eigen::Vector2f::Constant(NAN);
  return truth.objects[0].box.centre_m;
}

}  // namespace

ZoneHistory ZoneTrial::Run(const std::function<void(const Snapshot&, const Truth&)>& each) const {
  Scene whole = scene;
  whole.objects.insert(whole.objects.begin(), hazard.begin(), hazard.end());
  PerceptionOptions zoned = options;
  zoned.zones = {zone};
  SimulatedRobot robot(whole, zoned);
  robot.Tamper(tamper);
  ZoneHistory history;
  robot.RunFor(FromSeconds(seconds), [&](const Snapshot& snapshot) {
    const Truth truth = robot.TruthAt(snapshot.time);
    history.verdicts.push_back(
        {Seconds(snapshot.time.time_since_epoch()), snapshot.zones.at(0), PlaceOfFirstObject(truth)});
    if (each) each(snapshot, truth);
  });
  return history;
}

ZoneHistory ZoneTrial::RunTwin() const {
  // Where nothing moves, a longer run shows nothing new.
  constexpr double kStillSeconds = 2;
  const Motion& motion = scene.vehicle.motion;
  ZoneTrial twin = *this;
  twin.hazard.clear();
  twin.tamper = {};
  if (motion.vx_mps == 0 && motion.path.empty()) twin.seconds = kStillSeconds;
  return twin.Run().After(1);
}

std::vector<SceneObject> Walled(std::vector<SceneObject> objects, const Eigen::Vector2d& from_m,
                                const Eigen::Vector2d& to_m, float height_m) {
  const Eigen::Vector2d right_m(to_m.x(), from_m.y());
  const Eigen::Vector2d left_m(from_m.x(), to_m.y());
  objects.insert(objects.end(), {Wall(from_m, right_m, height_m), Wall(right_m, to_m, height_m),
                                 Wall(to_m, left_m, height_m), Wall(left_m, from_m, height_m)});
  return objects;
}

std::vector<SceneObject> OpenYard() {
  return {Wall({-12, 11}, {24, 13}),
          Wall({24, 13}, {26, -12}),
          Wall({26, -12}, {-13, -11}),
          Wall({-13, -11}, {-12, 11}),
          PoleAt(-6, 7),
          PoleAt(3, -8),
          PoleAt(9, 8.5),
          PoleAt(16, -7.5),
          PoleAt(-8, -5)};
}

ZoneTrial LowRobotIn(Scene scene, double seconds) {
  scene.sensor = LidarAt(0.45, 0.35);
  ZoneTrial trial{.scene = std::move(scene), .zone = Rectangle(0.45, 1.95, 0.45), .seconds = seconds};
  trial.options.lidars[0].segmenter.body = {
      {Eigen::Vector3f(-0.45, -0.3, 0), Eigen::Vector3f(0.45, 0.3, 0.38)}};
  return trial;
}

std::vector<TrackReport> TracksOver(const Snapshot& snapshot, const Eigen::Vector2f& place_m,
                                    float within_m) {
  std::vector<TrackReport> tracks;
  std::ranges::copy_if(snapshot.tracks, std::back_inserter(tracks), [&](const TrackReport& track) {
    const Corners corners = CornersOf(track.footprint);
    return Contains(corners, place_m) || DistanceToSides(corners, place_m) <= within_m;
  });
  return tracks;
}

}  // namespace lookout
