#include "core/segmentation/segmented_scene.hpp"

#include <algorithm>
#include <memory>

#include "sensors/velodyne/packet_decoder.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {
namespace {

// By hand, since Eigen is very slow where tests are not optimised.
void Rotate(const float* columns, const Point& point, float* rotated_m) {
  for (int row = 0; row < 3; ++row) {
    rotated_m[row] = columns[row] * point.x_m + columns[3 + row] * point.y_m + columns[6 + row] * point.z_m;
  }
}

}  // namespace

SegmentedScene::SegmentedScene(const Scene& scene, double turns, std::optional<SegmenterOptions> options)
    : turns_(turns) {
  if (!options) options.emplace().mount = scene.sensor.mount;
  const Eigen::Matrix3f rotation = options->mount.Rotation();
  SimulatedLidar lidar(scene);
  VelodyneDecoder decoder({});
  std::unique_ptr<Segmenter> segmenter;
  const auto collect = [&](Instant now) {
    for (const Cluster& cluster : segmenter->Collect()) clusters[cluster.number] = {cluster, now};
  };

  const Instant end(FromSeconds(turns / scene.sensor.turn_rate_hz));
  for (const SimulatedPacket* sent = &lidar.NextPacket(); sent->time < end; sent = &lidar.NextPacket()) {
    for (const ObjectId hit : sent->hits) returns.emplace_back().hit = hit;
    for (const RayBatch& packet : decoder.Decode(sent->bytes, sent->time)) {
      for (std::size_t slot = 0; slot < kSlotsPerPacket; ++slot) {
        Rotate(rotation.data(), packet.points[slot],
               returns[packet.number * kSlotsPerPacket + slot].levelled_m.data());
      }
      PointLabelSink* sink = this;
      if (!segmenter) segmenter = std::make_unique<Segmenter>(*options, decoder.beams(), sink);
      segmenter->Add(packet);
      collect(sent->time);
    }
  }
  segmenter->Finish();
  collect(end);
  floor = segmenter->floor();
}

void SegmentedScene::OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> cluster) {
  Return& labelled = returns.at(index);
  ++labelled.times_labelled;
  labelled.label = label;
  labelled.cluster = cluster;
}

double SegmentedScene::Share(ObjectId hit, PointLabel label) const {
  const auto matching =
      std::ranges::count_if(returns, [&](const Return& r) { return r.hit == hit && r.label == label; });
  return static_cast<double>(matching) / static_cast<double>(std::ranges::count(returns, hit, &Return::hit));
}

std::vector<SegmentedScene::Found> SegmentedScene::ClustersOf(ObjectId hit) const {
  std::map<std::uint32_t, int> counts;
  for (const Return& r : returns) {
    if (r.hit == hit && r.cluster) ++counts[*r.cluster];
  }
  const double per_turn = static_cast<double>(std::ranges::count(returns, hit, &Return::hit)) / turns_;
  std::vector<Found> found;
  for (const auto& [number, count] : counts) {
    if (count > per_turn / 10) found.push_back(clusters.at(number));
  }
  return found;
}

std::vector<SegmentedScene::Found> SegmentedScene::Phantoms(float within_m) const {
  std::map<std::uint32_t, Found> others = clusters;
  for (const Return& r : returns) {
    if (r.hit != kHitGround && r.cluster) others.erase(*r.cluster);
  }
  std::vector<Found> phantoms;
  for (const auto& [number, found] : others) {
    if (found.cluster.box.centre_m.norm() < within_m) phantoms.push_back(found);
  }
  return phantoms;
}

}  // namespace lookout
