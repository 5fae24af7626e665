#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/geometry/wedge.hpp"
#include "core/rays/beam_layout.hpp"
#include "core/segmentation/level_kernels.hpp"
#include "core/segmentation/point_label.hpp"
#include "core/segmentation/segmenter_options.hpp"

namespace lookout {

// Levels returns and files them under their wedges, and knows which wedges the beam has left.
class WedgeSorter {
 public:
  WedgeSorter(const SegmenterOptions& options, const BeamLayout& beams, PointLabelSink* labels);
  WedgeSorter(const WedgeSorter&) = delete;
  WedgeSorter& operator=(const WedgeSorter&) = delete;

  // A wedge takes `capacity()` returns; more are counted and ignored. Stragglers from just behind
  // `first_open`, the oldest wedge that is still being filled, are filed under that one.
  void AddPacket(std::span<const Point> points, std::uint64_t first_index, WedgeNumber first_open);

  void SetBody(const SegmenterOptions& options);
  void SetTilt(const Eigen::Matrix3f& tilt);

  // Wedges grow to hold any cloud.
  void AddCloud(std::span<const Point> points);

  // Empties a wedge. Its buffer, warm in the cache, goes to one that the beam is about to enter.
  void Recycle(WedgeNumber number, bool beam_moves_on);

  // The hindmost wedge that any laser points into while the head is at `azimuth_rad`. On a mount so steep
  // that the beams cross the vertical, the wedges fill in no order and there is none.
  [[nodiscard]] std::optional<int> HindmostSlot(float azimuth_rad) const;

  // The bearing, counter-clockwise from x, at which the beam enters a wedge.
  [[nodiscard]] float EntryBearing(WedgeNumber number) const;

  [[nodiscard]] int SlotAt(float bearing_rad) const {
    return WedgeSlot(static_cast<WedgeNumber>(std::floor(levelling_.sweep_sign * bearing_rad / kWedgeRad)));
  }

  [[nodiscard]] bool fills_in_order() const { return fills_in_order_; }
  [[nodiscard]] bool clockwise() const { return levelling_.sweep_sign < 0; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::uint64_t overflow_count() const { return overflow_count_; }
  std::span<Wedge> wedges() { return wedges_; }
  Wedge& operator[](WedgeNumber number) { return wedges_[WedgeSlot(number)]; }

 private:
  static constexpr std::size_t kChunk = 384;  // Returns that are levelled at a time.

  template <typename Place>
  void Sort(std::span<const Point> points, std::uint64_t first_index, Place place);

  Eigen::Matrix3f mount_rotation_;
  Eigen::Matrix3f rotation_;  // With the vehicle's tilt.
  std::vector<MaskedBox> body_;
  Levelling levelling_;
  std::array<float, 2> outer_elevations_rad_;
  float azimuth_spread_rad_;
  bool fills_in_order_;
  std::size_t capacity_;
  PointLabelSink* labels_;
  std::vector<Wedge> wedges_;
  std::array<Point, kChunk> levelled_;
  std::array<std::int32_t, kChunk> slots_{};
  std::uint64_t overflow_count_ = 0;
};

}  // namespace lookout
