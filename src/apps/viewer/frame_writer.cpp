#include "apps/viewer/frame_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "apps/viewer/overlay.hpp"
#include "io/wire/message_json.hpp"
#include "lookout/v1/snapshot.pb.h"
#include "sensors/camera/video/image_codec.hpp"

namespace lookout {
namespace {

// Obstacles get their labels once the beam has left them, so the newest returns are not yet shown.
constexpr double kUnsettledTurns = 0.1;
constexpr Duration kOldestShown = std::chrono::milliseconds(500);

constexpr std::size_t kBlockAlignment = 8;

void Pad(std::string& bytes, char filler) { bytes.append(-bytes.size() % kBlockAlignment, filler); }

// Returns its place among the blocks, as JSON.
template <typename Item>
std::string AppendBlock(std::string& blocks, const std::vector<Item>& items) {
  const std::size_t offset = blocks.size();
  blocks.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
  Pad(blocks, '\0');
  return fmt::format("[{},{}]", offset, items.size() * sizeof(Item));
}

std::string JsonOf(const Eigen::Vector3f& place_m) {
  return fmt::format("[{},{},{}]", place_m.x(), place_m.y(), place_m.z());
}

ShownPoint ToShown(const Eigen::Vector3f& place_m, float intensity, const LabelledReturns::Row& row) {
  constexpr float kMostCm = INT16_MAX;
  constexpr std::uint32_t kClusterShades = 63;
  const Eigen::Vector3f place_cm = (place_m * 100).array().rint().min(kMostCm).max(-kMostCm);
  const std::uint32_t shade = row.cluster ? 1 + *row.cluster % kClusterShades : 0;
  return {.x_cm = static_cast<std::int16_t>(place_cm.x()),
          .y_cm = static_cast<std::int16_t>(place_cm.y()),
          .z_cm = static_cast<std::int16_t>(place_cm.z()),
          .intensity = static_cast<std::uint8_t>(intensity > 0 ? std::min(intensity, 1.0F) * UINT8_MAX : 0),
          .label_and_shade = static_cast<std::uint8_t>(
              static_cast<unsigned>(row.label.value_or(PointLabel::kObstacle)) | shade << 2)};
}

}  // namespace

FrameBytes ToFrame(const Caption& caption, const Scenery& scenery) {
  const auto& play = caption.play;
  std::string header =
      fmt::format(R"({{"source":{},"trouble":{},"play":{},"latencyMs":{},"scenery":{}}})",
                  TextJson(caption.source), TextJson(caption.trouble),
                  play ? fmt::format(R"({{"timeS":{},"lengthS":{},"playing":{}}})", play->time_s,
                                     play->length_s, play->is_playing)
                       : "null",
                  caption.latency_ms ? fmt::to_string(*caption.latency_ms) : "null", scenery.json);
  Pad(header, ' ');
  const std::uint64_t header_bytes = header.size();
  auto frame =
      std::make_shared<std::string>(reinterpret_cast<const char*>(&header_bytes), sizeof header_bytes);
  frame->reserve(frame->size() + header.size() + scenery.blocks.size());
  frame->append(header).append(scenery.blocks);
  return frame;
}

SceneryMaker::SceneryMaker(const Config& config)
    : lidars_(config.perception.lidars.size()),
      pictures_(config.cameras.size()),
      body_(config.perception.lidars.front().segmenter.body) {
  for (std::size_t i = 0; i < lidars_.size(); ++i)
    lidars_[i].mount = config.perception.lidars[i].segmenter.mount;
}

void SceneryMaker::OnRays(std::size_t lidar, const RayBatch& packet) {
  Lidar& own = lidars_.at(lidar);
  own.turn_period = packet.turn_period;
  own.returns.Add(packet);
  constexpr std::size_t kMostPackets = 4096;
  auto& batches = own.returns.batches;
  while (batches.front().time < packet.time - 2 * packet.turn_period || batches.size() > kMostPackets)
    batches.pop_front();
}

void SceneryMaker::Add(const Cloud& cloud) {
  Lidar& lidar = lidars_.at(cloud.lidar);
  if (lidar.returns.batches.empty()) lidar.full_intensity = EstimateBeamLayout(cloud.points).full_intensity;
  lidar.returns.Add(cloud);
}

void SceneryMaker::Add(std::size_t camera, const VideoFrame& picture, const CameraOptions& options) {
  if (camera < pictures_.size()) pictures_[camera] = {picture, options};
}

Scenery SceneryMaker::Make(const v1::Snapshot& snapshot) const {
  const Instant now{Duration(snapshot.monotonic_ns())};
  const Twist twist(snapshot.ego().velocity().x(), snapshot.ego().velocity().y(), snapshot.ego().yaw_rate());
  std::vector<ShownPoint> points;
  std::vector<std::string> lidars;
  for (const Lidar& lidar : lidars_) {
    lidars.push_back(JsonOf(lidar.mount.position_m));
    const auto& batches = lidar.returns.batches;
    if (batches.empty()) continue;
    const Instant end = batches.back().time - FromSeconds(kUnsettledTurns * Seconds(lidar.turn_period));
    for (const LabelledReturns::Batch& batch : batches) {
      if (batch.time > end || batch.time < std::max(end - lidar.turn_period, now - kOldestShown)) continue;
      const PlanarPose then = Travel(twist, Seconds(batch.time - now));
      const Eigen::Isometry3f into_vehicle =
          Eigen::Translation3f(static_cast<float>(then.position_m.x()),
                               static_cast<float>(then.position_m.y()), 0) *
          Eigen::AngleAxisf(static_cast<float>(then.heading_rad), Eigen::Vector3f::UnitZ()) *
          Eigen::Translation3f(lidar.mount.position_m) * Eigen::Isometry3f(lidar.mount.Rotation());
      for (const LabelledReturns::Row& row : batch.rows) {
        if (!IsReturn(row.point)) continue;
        const Eigen::Vector3f place_m(row.point.x_m, row.point.y_m, row.point.z_m);
        points.push_back(ToShown(into_vehicle * place_m, row.point.intensity / lidar.full_intensity, row));
      }
    }
  }

  Scenery scenery;
  const std::string points_block = AppendBlock(scenery.blocks, points);
  std::vector<std::string> cameras;
  for (const std::optional<Picture>& picture : pictures_) {
    if (!picture || picture->frame.captured < now - kOldestShown) {
      cameras.emplace_back("null");
      continue;
    }
    Intrinsics intrinsics = picture->options.intrinsics;
    intrinsics.width_px = picture->frame.width_px;
    intrinsics.height_px = picture->frame.height_px;
    const CameraModel camera(intrinsics, picture->options.mount);
    const std::string image = AppendBlock(scenery.blocks, Compress(picture->frame));
    const std::string dots = AppendBlock(scenery.blocks, DotsOf(points, camera));
    const std::string strokes = AppendBlock(scenery.blocks, StrokesOf(snapshot, camera));
    cameras.push_back(fmt::format(R"({{"image":{},"dots":{},"strokes":{}}})", image, dots, strokes));
  }
  std::vector<std::string> body;
  body.reserve(body_.size());
  for (const Eigen::AlignedBox3f& box : body_)
    body.push_back(fmt::format("[{},{}]", JsonOf(box.min()), JsonOf(box.max())));
  scenery.json = fmt::format(R"({{"snapshot":{},"points":{},"cameras":[{}],"lidars":[{}],"body":[{}]}})",
                             MessageJson(snapshot), points_block, fmt::join(cameras, ","),
                             fmt::join(lidars, ","), fmt::join(body, ","));
  return scenery;
}

}  // namespace lookout
