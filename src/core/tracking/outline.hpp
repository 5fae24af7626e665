#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <boost/container/static_vector.hpp>
#include <limits>

#include "core/geometry/shapes.hpp"

namespace lookout {

// A footprint in the odometry frame, which is too wide for floats.
using Outline = boost::container::static_vector<Eigen::Vector2d, kMaxFootprintCorners>;

// The coordinates of `vector` along the unit vector `axis` and to its left, and the way back.
inline Eigen::Vector2d IntoAxes(const Eigen::Vector2d& axis, const Eigen::Vector2d& vector) {
  return {axis.x() * vector.x() + axis.y() * vector.y(), axis.x() * vector.y() - axis.y() * vector.x()};
}
inline Eigen::Vector2d OutOfAxes(const Eigen::Vector2d& axis, const Eigen::Vector2d& vector) {
  return {axis.x() * vector.x() - axis.y() * vector.y(), axis.x() * vector.y() + axis.y() * vector.x()};
}

// A rectangle in the odometry frame.
struct Box {
  Eigen::Vector2d centre_m = Eigen::Vector2d::Zero();
  Eigen::Vector2d axis = Eigen::Vector2d::UnitX();
  Eigen::Vector2d size_m = Eigen::Vector2d::Zero();  // Along the axis and across it.

  [[nodiscard]] double length_m() const { return size_m.maxCoeff(); }

  [[nodiscard]] Eigen::Vector2d LongAxis() const {
    return size_m.y() > size_m.x() ? Eigen::Vector2d(-axis.y(), axis.x()) : axis;
  }

  [[nodiscard]] bool Holds(const Eigen::Vector2d& point_m, double margin_m) const {
    return (IntoAxes(axis, point_m - centre_m).cwiseAbs() - size_m / 2).maxCoeff() <= margin_m;
  }

  [[nodiscard]] Outline Corners() const;

  // Half the sides of the rectangle around it that lies along x and y.
  [[nodiscard]] Eigen::Vector2d Reach() const {
    return (axis.cwiseAbs() * size_m.x() + axis.reverse().cwiseAbs() * size_m.y()) / 2;
  }
};

// The smallest rectangle around points that has a given axis, and the same with its corners cut off.
class Enclosure {
 public:
  // NOLINTNEXTLINE(modernize-pass-by-value): Eigen asks that its aligned types be passed by reference.
  explicit Enclosure(const Eigen::Vector2d& axis) : axis_(axis) {}

  void Add(const Eigen::Vector2d& point_m) {
    const Eigen::Vector2d local_m = IntoAxes(axis_, point_m);
    const Eigen::Array4d reach_m(local_m.x(), local_m.y(), local_m.sum(), local_m.y() - local_m.x());
    low_m_ = low_m_.min(reach_m);
    high_m_ = high_m_.max(reach_m);
  }

  void Add(const Outline& outline) {
    for (const Eigen::Vector2d& corner_m : outline) Add(corner_m);
  }

  // Both need a point.
  [[nodiscard]] Box ToBox() const {
    return {OutOfAxes(axis_, (low_m_ + high_m_).head<2>() / 2), axis_, (high_m_ - low_m_).head<2>()};
  }
  [[nodiscard]] Outline ToOutline() const;

 private:
  Eigen::Vector2d axis_;
  Eigen::Array4d low_m_ = Eigen::Array4d::Constant(std::numeric_limits<double>::infinity());
  Eigen::Array4d high_m_ = -low_m_;
};

Box BoxAround(const Outline& outline, const Eigen::Vector2d& axis);

// A convex outline that covers both.
Outline Unite(const Outline& first, const Outline& second, const Eigen::Vector2d& axis);

}  // namespace lookout
