#include <fmt/core.h>

#include <deque>
#include <map>

#include "core/perception/perception.hpp"
#include "lab/evaluation/frames.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

class ScenePlayer : public PerceptionObserver {
 public:
  ScenePlayer(const Scene& scene, Duration length, const Scope& scope, const FrameUser& use)
      : scene_(scene),
        length_(length),
        scope_(scope),
        use_(use),
        lidar_(scene),
        turn_period_(FromSeconds(1 / scene.sensor.turn_rate_hz)),
        frame_due_(turn_period_) {}

  void Run(const PerceptionOptions& options) {
    Perception perception(options, MakeLidarDecoder, *this);
    for (Instant now; now < Instant(length_);) {
      const SimulatedPacket& packet = lidar_.NextPacket();
      now = packet.time;
      undecoded_.push_back(packet.hits);
      perception.Process(Datagram{.lidar = 0, .payload = packet.bytes, .arrival = now, .drops = {}});
    }
  }

  void OnRays(std::size_t /*lidar*/, const RayBatch& packet) override {
    for (; first_undecoded_ < packet.number; ++first_undecoded_) undecoded_.pop_front();
    for (std::size_t slot = 0; slot < packet.size(); ++slot) {
      if (IsReturn(packet.points[slot])) {
        last_turn_.push_back({packet.time, packet.points[slot], undecoded_.front()[slot]});
      }
    }
    while (!last_turn_.empty() && last_turn_.front().time <= packet.time - turn_period_)
      last_turn_.pop_front();
  }

  void OnSnapshot(const Snapshot& snapshot) override {
    if (snapshot.time < frame_due_) return;
    frame_due_ += turn_period_;
    Frame frame{
        .name = fmt::format("seed {} at {:.1f} s", scene_.seed, Seconds(snapshot.time.time_since_epoch())),
        .sequence = scene_.seed,
        .fraction_done = Seconds(snapshot.time.time_since_epoch()) / Seconds(length_),
        .mount = scene_.sensor.mount,
        .tracks = snapshot.tracks};
    std::map<ObjectId, KnownObject> objects;
    for (const TrueObject& object : lidar_.TruthAt(snapshot.time).objects) {
      objects[object.id] = {
          .label = {object.id, object.kind, UprightBox::Over(object.box, object.bottom_m, object.top_m)},
          .velocity_mps = object.velocity_mps};
    }
    for (const Return& each : last_turn_) frame.points.push_back(each.point);
    const auto places_m = frame.Places();
    for (std::size_t i = 0; i < places_m.size(); ++i) {
      PointTruth truth = last_turn_[i].hit == kHitGround ? PointTruth::kGround : PointTruth::kUnscored;
      if (const auto found = objects.find(last_turn_[i].hit); found != objects.end()) {
        KnownObject& object = found->second;
        ++object.point_count;
        object.seen_m.extend(places_m[i]);
        truth = object.label.kind == Kind::kUnknown ? PointTruth::kOtherSolid : PointTruth::kRoadUser;
      }
      frame.point_truth.push_back(truth);
    }
    for (auto& [id, object] : objects) {
      object.is_scored = scope_.Includes(object);
      frame.objects.push_back(object);
    }
    use_(frame);
  }

 private:
  struct Return {
    Instant time;
    Point point;
    ObjectId hit = kHitNothing;
  };

  const Scene& scene_;
  Duration length_;
  const Scope& scope_;
  const FrameUser& use_;
  SimulatedLidar lidar_;
  Duration turn_period_;
  Instant frame_due_;
  // The decoder holds packets back until it knows the model.
  std::deque<std::vector<ObjectId>> undecoded_;
  std::uint64_t first_undecoded_ = 0;
  std::deque<Return> last_turn_;
};

}  // namespace

void PlayScene(const Scene& scene, Duration length, PerceptionOptions options, const Scope& scope,
               const FrameUser& use) {
  options.lidars.resize(1);
  options.lidars.front().segmenter.mount = scene.sensor.mount;
  ScenePlayer(scene, length, scope, use).Run(options);
}

}  // namespace lookout
