#include "core/segmentation/wedge_sorter.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

// At 5 Hz a laser fires up to 9 times in a wedge, with two echoes each; a tilt crowds them further.
constexpr std::size_t kReturnsPerRing = 32;
constexpr std::size_t kSteepMountCrowding = 8;
constexpr float kSteepestOrderlyBeamRad = Radians(75.0F);

constexpr int kStragglerWedges = 16;
constexpr int kRecycledAheadWedges = 32;

}  // namespace

WedgeSorter::WedgeSorter(const SegmenterOptions& options, const BeamLayout& beams, PointLabelSink* labels)
    : mount_rotation_(options.mount.Rotation()),
      rotation_(mount_rotation_),
      outer_elevations_rad_{beams.elevations_rad.front(), beams.elevations_rad.back()},
      azimuth_spread_rad_(beams.azimuth_spread_rad),
      labels_(labels),
      wedges_(kWedgeCount) {
  Eigen::Map<Eigen::Matrix<float, 3, 3, Eigen::RowMajor>>(levelling_.rotation.data()) = rotation_;
  levelling_.intensity_scale = 1 / beams.full_intensity;
  levelling_.min_range_m = options.min_range_m;
  levelling_.max_range_m = options.max_range_m;
  body_.reserve(kMaxBodyBoxes);
  SetBody(options);
  levelling_.sweep_sign = rotation_(2, 2) >= 0 ? -1 : 1;

  const float tilt_rad = std::acos(std::min(std::abs(rotation_(2, 2)), 1.0F));
  const float steepest_rad = std::max(-outer_elevations_rad_[0], outer_elevations_rad_[1]);
  fills_in_order_ = beams.spins && tilt_rad + steepest_rad < kSteepestOrderlyBeamRad;
  capacity_ = beams.elevations_rad.size() * kReturnsPerRing * (fills_in_order_ ? 1 : kSteepMountCrowding);

  for (int slot = 0; slot < kWedgeCount; ++slot) {
    Wedge& wedge = wedges_[slot];
    const float bearing_rad = EntryBearing(slot) + levelling_.sweep_sign * kWedgeRad / 2;
    wedge.along = {std::cos(bearing_rad), std::sin(bearing_rad)};
    wedge.across = levelling_.sweep_sign * Eigen::Vector2f(-wedge.along.y(), wedge.along.x());
    wedge.points.reserve(capacity_);
    if (labels_ != nullptr) wedge.indices.reserve(capacity_);
  }
}

template <typename Place>
void WedgeSorter::Sort(std::span<const Point> points, std::uint64_t first_index, Place place) {
  for (std::size_t done = 0; done < points.size(); done += kChunk) {
    const auto chunk = points.subspan(done, std::min(kChunk, points.size() - done));
    LevelPoints(levelling_, chunk, levelled_.data(), slots_.data());

    for (std::size_t i = 0; i < chunk.size(); ++i) {
      if (slots_[i] != kNoWedge) place(slots_[i], levelled_[i]);
    }
    for (std::size_t i = 0; labels_ != nullptr && i < chunk.size(); ++i) {
      if (slots_[i] != kNoWedge) {
        wedges_[slots_[i]].indices.push_back(first_index + done + i);
      } else if (IsReturn(chunk[i])) {
        labels_->OnLabel(first_index + done + i, PointLabel::kIgnored, std::nullopt);
      }
    }
  }
}

void WedgeSorter::SetBody(const SegmenterOptions& options) {
  body_.clear();
  for (const Eigen::AlignedBox3f& box : options.body) {
    MaskedBox& masked = body_.emplace_back();
    Eigen::Vector3f::Map(masked.centre_m.data()) = box.center() - options.mount.position_m;
    Eigen::Vector3f::Map(masked.half_size_m.data()) = box.sizes() / 2;
    masked.casts_shadow = !box.contains(options.mount.position_m);
  }
  levelling_.body = body_;
}

void WedgeSorter::SetTilt(const Eigen::Matrix3f& tilt) {
  Eigen::Map<Eigen::Matrix<float, 3, 3, Eigen::RowMajor>>(levelling_.tilt.data()) = tilt;
  rotation_ = tilt * mount_rotation_;
}

void WedgeSorter::AddPacket(std::span<const Point> points, std::uint64_t first_index,
                            WedgeNumber first_open) {
  const int straggler_wedges = fills_in_order_ ? kStragglerWedges : 0;
  Sort(points, first_index,
       [=, this, wedges = wedges_.data(), capacity = capacity_](int& slot, const Point& point) {
         if (WedgeSlot(first_open - slot) <= straggler_wedges) slot = WedgeSlot(first_open);
         std::vector<Point>& filed = wedges[slot].points;
         if (filed.size() < capacity) return filed.push_back(point);
         ++overflow_count_;
         slot = kNoWedge;
       });
}

void WedgeSorter::AddCloud(std::span<const Point> points) {
  Sort(points, 0, [wedges = wedges_.data()](int slot, const Point& point) {
    std::vector<Point>& filed = wedges[slot].points;
    // The next ring will come by soon, and no hardware foresees 512 streams.
    __builtin_prefetch(filed.data() + filed.size() + 6, 1);
    filed.push_back(point);
  });
}

void WedgeSorter::Recycle(WedgeNumber number, bool beam_moves_on) {
  Wedge& wedge = (*this)[number];
  wedge.points.clear();
  wedge.indices.clear();
  Wedge& ahead = (*this)[number + kRecycledAheadWedges];
  if (beam_moves_on && ahead.points.empty()) wedge.points.swap(ahead.points);
}

std::optional<int> WedgeSorter::HindmostSlot(float azimuth_rad) const {
  if (!fills_in_order_) return std::nullopt;
  // The lasers of one firing lie in a plane, so the outer two bound them all.
  const float lagging_rad = azimuth_rad - azimuth_spread_rad_;
  const Eigen::Vector3f outward =
      rotation_.leftCols<2>() * Eigen::Vector2f(std::cos(lagging_rad), -std::sin(lagging_rad));
  const auto swept_rad = [&](float elevation_rad) {
    const Eigen::Vector3f beam = outward + std::tan(elevation_rad) * rotation_.col(2);
    return levelling_.sweep_sign * std::atan2(beam.y(), beam.x());
  };
  const float lowest_rad = swept_rad(outer_elevations_rad_[0]);
  const float hindmost_rad =
      lowest_rad + std::min(0.0F, WrapAngle(swept_rad(outer_elevations_rad_[1]) - lowest_rad));
  return SlotAt(levelling_.sweep_sign * hindmost_rad);
}

float WedgeSorter::EntryBearing(WedgeNumber number) const {
  return WrapAngle(levelling_.sweep_sign * kWedgeRad * static_cast<float>(WedgeSlot(number)));
}

}  // namespace lookout
