#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>

#include "core/geometry/arc.hpp"
#include "core/geometry/directions.hpp"
#include "core/rays/beam_layout.hpp"
#include "core/segmentation/segmenter_options.hpp"

namespace lookout {

// Where one lidar's beams can go, given its mount and the vehicle's body. Places are in its levelled frame.
class Reach {
 public:
  // `field_of_view` is of azimuths as the lidar counts them.
  Reach(const SegmenterOptions& options, const Arc& field_of_view, const BeamLayout& beams);

  // The directions that it is there to watch: those in which some beam points downwards and clears the body.
  [[nodiscard]] const Directions& watched() const { return watched_; }

  // How far the lowest beam falls in a metre. Zero in a direction that is not watched.
  [[nodiscard]] float Descent(std::size_t direction) const { return descents_[direction]; }

  // How far the highest one rises.
  [[nodiscard]] float Ascent(std::size_t direction) const { return ascents_[direction]; }

  // The height of the highest beam that passes over a place between two heights above its floor, if any does.
  [[nodiscard]] std::optional<float> BeamBetween(const Eigen::Vector2f& place_m, float floor_m, float from_m,
                                                 float to_m) const;

  [[nodiscard]] bool IsOverBody(const Eigen::Vector2f& place_m) const;
  [[nodiscard]] const Eigen::Vector3f& position_m() const { return position_m_; }

 private:
  [[nodiscard]] bool IsBlocked(const Eigen::Vector3f& beam) const;

  Eigen::Vector3f position_m_;  // In the vehicle frame.
  Eigen::Vector3f spin_axis_;
  float min_range_m_;
  float max_range_m_;
  boost::container::static_vector<Eigen::AlignedBox3f, kMaxBodyBoxes> body_;
  boost::container::static_vector<float, kMaxBeamRows> elevation_sines_;
  std::array<float, kDirectionCount> descents_{};
  std::array<float, kDirectionCount> ascents_{};
  Directions watched_;
};

}  // namespace lookout
