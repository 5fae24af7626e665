#include <deque>

#include "core/camera/smoke_detector.hpp"
#include "core/camera/strip_detector.hpp"
#include "core/perception/perception.hpp"
#include "lab/evaluation/smoke_runs.hpp"
#include "lab/evaluation/strip_map.hpp"
#include "lab/simulation/air_field.hpp"
#include "lab/simulation/simulated_camera.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

// The truth of a run, beside what each method says of it.
class SmokeLedger {
 public:
  SmokeLedger(const Scene& scene, const CameraModel& camera)
      : scene_(scene), strips_(camera, scene.sensor.mount), is_road_user_(scene.objects.size()) {}

  void AddRoadUsers(const Truth& truth) {
    for (const TrueObject& object : truth.objects) is_road_user_[object.id] = object.kind != Kind::kUnknown;
  }

  void AddShots(const SimulatedPacket& packet) {
    constexpr std::size_t kMostUnlabelled = 4000;  // Over half a second of the fastest sensor.
    recent_.push_back({packet.hits, std::vector<std::optional<std::uint32_t>>(packet.hits.size())});
    if (recent_.size() <= kMostUnlabelled) return;
    recent_.pop_front();
    ++first_recent_;
  }

  void Place(const RayBatch& packet) {
    Shots& shots = recent_.at(packet.number - first_recent_);
    const std::size_t first_scan = FirstScanAt(packet.time);
    for (std::size_t slot = 0; slot < packet.size(); ++slot) {
      const Point& point = packet.points[slot];
      if (shots.hits[slot] == kHitLostInAir) {
        constexpr float kFarM = 100;
        const Aim& aim = packet.aims[slot];
        const auto strip = strips_.StripOf(kFarM * Eigen::Vector3f(aim.x, aim.y, 0));
        if (strip) ++run_.scans[first_scan + *strip].vanished;
      } else if (const auto strip = strips_.StripOf({point.x_m, point.y_m, point.z_m})) {
        shots.scans[slot] = static_cast<std::uint32_t>(first_scan + *strip);
        SmokeScan& scan = run_.scans[first_scan + *strip];
        ++scan.returns;
        if (shots.hits[slot] == kHitAirborne) ++scan.airborne;
      }
    }
  }

  void AddLabel(std::size_t pipeline, std::uint64_t index, bool said_airborne) {
    const std::size_t slots = recent_.front().hits.size();
    const Shots& shots = recent_.at(index / slots - first_recent_);
    const ObjectId hit = shots.hits[index % slots];
    run_.points[pipeline].Add(hit == kHitAirborne, hit >= 0 && is_road_user_[hit], said_airborne);
    const auto scan = shots.scans[index % slots];
    if (scan && said_airborne) ++run_.scans[*scan].said_airborne[pipeline];
  }

  // A scan is given the last verdicts before its turn ends.
  void AddVerdicts(std::size_t pipeline, const Snapshot& snapshot, const std::vector<bool>& by_paper,
                   const SmokeView& by_tiles) {
    const std::size_t first_scan = FirstScanAt(snapshot.time);
    for (std::size_t strip = 0; strip < by_paper.size(); ++strip) {
      SmokeScan& scan = run_.scans[first_scan + strip];
      const std::size_t direction = strips_.Direction(strip);
      scan.paper_alarm = by_paper[strip];
      scan.tile_alarm = by_tiles.veiled[direction];
      scan.said_unknown[pipeline] = !snapshot.health.observed[direction];
    }
  }

  // Without the first turn and the last, which are not whole.
  SmokeRun Close() && {
    const auto turn = static_cast<std::ptrdiff_t>(strips_.size());
    run_.scans.erase(run_.scans.end() - turn, run_.scans.end());
    run_.scans.erase(run_.scans.begin(), run_.scans.begin() + turn);
    run_.is_air_clear = IsClear(scene_.air);
    return std::move(run_);
  }

 private:
  struct Shots {
    std::vector<ObjectId> hits;
    std::vector<std::optional<std::uint32_t>> scans;
  };

  // The head looks ahead at time 0, so these turns begin behind it, and none is cut in a forward view.
  std::size_t FirstScanAt(Instant time) {
    const std::size_t turn = std::lround(Seconds(time.time_since_epoch()) * scene_.sensor.turn_rate_hz);
    run_.scans.resize(std::max(run_.scans.size(), (turn + 1) * strips_.size()));
    return turn * strips_.size();
  }

  const Scene& scene_;
  StripMap strips_;
  std::vector<bool> is_road_user_;
  std::deque<Shots> recent_;
  std::uint64_t first_recent_ = 0;
  SmokeRun run_;
};

struct CameraVerdicts {
  std::vector<bool> by_paper;
  SmokeView by_tiles;
};

class LedgerClerk : public PerceptionObserver, PointLabelSink {
 public:
  LedgerClerk(std::size_t pipeline, SmokeLedger& ledger, const CameraVerdicts& verdicts)
      : pipeline_(pipeline), ledger_(ledger), verdicts_(verdicts) {}

  void OnRays(std::size_t /*lidar*/, const RayBatch& packet) override {
    if (pipeline_ == kLidarAlone) ledger_.Place(packet);
  }
  void OnSnapshot(const Snapshot& snapshot) override {
    ledger_.AddVerdicts(pipeline_, snapshot, verdicts_.by_paper, verdicts_.by_tiles);
  }
  PointLabelSink* LabelSink(std::size_t /*lidar*/) override { return this; }
  void OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> /*cluster*/) override {
    ledger_.AddLabel(pipeline_, index, label == PointLabel::kAirborne);
  }

 private:
  std::size_t pipeline_;
  SmokeLedger& ledger_;
  const CameraVerdicts& verdicts_;
};

}  // namespace

SmokeRun RunSmokeScene(Scene scene, Duration length, PerceptionOptions options,
                       const std::shared_ptr<const SmokeModel>& model) {
  const SceneCamera& fitted = scene.camera ? *scene.camera : scene.camera.emplace();
  const CameraModel lens(fitted.intrinsics, fitted.mount);
  SimulatedLidar lidar(scene);
  SimulatedCamera camera(scene);
  StripDetector paper(fitted.intrinsics.width_px, fitted.intrinsics.height_px, *model);
  SmokeDetector tiles(lens, model);

  SmokeLedger ledger(scene, lens);
  CameraVerdicts verdicts;
  std::array clerks{LedgerClerk(kLidarAlone, ledger, verdicts), LedgerClerk(kWithCamera, ledger, verdicts)};
  options.lidars.resize(1);
  options.lidars.front().segmenter.mount = scene.sensor.mount;
  options.camera_count = 0;
  Perception alone(options, MakeLidarDecoder, clerks[kLidarAlone]);
  options.camera_count = 1;
  Perception together(options, MakeLidarDecoder, clerks[kWithCamera]);

  Instant image_due;
  for (Instant now; now < Instant(length);) {
    const SimulatedPacket& packet = lidar.NextPacket();
    now = packet.time;
    for (; image_due <= now; image_due += FromSeconds(1 / fitted.rate_hz)) {
      const GreyImage& image = camera.Render(image_due).image;
      verdicts = {paper.Judge(image, image_due), tiles.Judge(image, image_due)};
      together.Process(CameraReport{.captured = image_due, .arrival = now, .view = verdicts.by_tiles});
      ledger.AddRoadUsers(lidar.TruthAt(image_due));
    }
    ledger.AddShots(packet);
    const Datagram datagram{.lidar = 0, .payload = packet.bytes, .arrival = now, .drops = {}};
    alone.Process(datagram);
    together.Process(datagram);
  }
  return std::move(ledger).Close();
}

}  // namespace lookout
