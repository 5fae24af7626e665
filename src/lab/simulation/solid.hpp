#pragma once

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace lookout {

struct Ray {
  Eigen::Vector3f origin;
  Eigen::Vector3f direction;
};

// A stretch of a ray, in multiples of its direction.
struct RaySpan {
  float enter = -std::numeric_limits<float>::infinity();
  float leave = std::numeric_limits<float>::infinity();

  [[nodiscard]] bool is_empty() const { return enter > leave; }

  // Keeps the part in which one coordinate lies within [-half, half].
  void ClipToSlab(float origin, float direction, float half) {
    const float inverse = 1 / (direction + 1e-20F);  // Finite for a parallel ray too.
    const float first = (-half - origin) * inverse;
    const float second = (half - origin) * inverse;
    enter = std::max(enter, std::min(first, second));
    leave = std::min(leave, std::max(first, second));
  }

  void ClipToBox(const Ray& ray, const Eigen::Vector3f& half) {
    ClipToSlab(ray.origin.x(), ray.direction.x(), half.x());
    ClipToSlab(ray.origin.y(), ray.direction.y(), half.y());
    ClipToSlab(ray.origin.z(), ray.direction.z(), half.z());
  }

  // Keeps the part within 1 of the origin. Going by the closest point keeps thin, far things exact in floats.
  template <typename Vector>
  void ClipToBall(const Vector& origin, const Vector& direction) {
    const float inverse = 1 / std::max(direction.squaredNorm(), 1e-20F);
    const float closest = -origin.dot(direction) * inverse;
    const float depth = 1 - (origin + closest * direction).squaredNorm();
    if (depth < 0) {
      *this = {.enter = 1, .leave = 0};
      return;
    }
    const float half = std::sqrt(depth * inverse);
    enter = std::max(enter, closest - half);
    leave = std::min(leave, closest + half);
  }
};

struct Material {
  float reflectivity = 0.3F;
  float transparency = 0;  // Glass: the share of beams that pass.
  float free_path_m = 0;   // Foliage: how far a beam gets into it on average.
  float gloss = 0;         // Paint and glass: the share of grazing beams that are mirrored away.
  // A mirror never answers below the first cosine of incidence, and always above the second.
  float silent_facing = 0;
  float sure_facing = 0;

  [[nodiscard]] bool lets_light_through() const { return free_path_m > 0 || transparency > 0; }
  [[nodiscard]] bool is_mirror() const { return sure_facing > 0; }
  [[nodiscard]] float MirrorAnswers(float facing) const {
    return std::clamp((facing - silent_facing) / (sure_facing - silent_facing), 0.F, 1.F);
  }
};

// Each spans [-1, 1] on every axis; the cylinder's axis is z.
enum class Form : std::uint8_t { kCube, kCylinder, kBall };

// A form, stretched, turned and sheared into place.
struct Solid {
  Form form = Form::kCube;
  Eigen::Vector3f centre_m;
  Eigen::Vector3f half_extent_m;  // Of the upright box around it.
  Eigen::Matrix3f to_form;
  Material material;

  [[nodiscard]] RaySpan Crossing(const Ray& ray) const {
    const Ray local{to_form * (ray.origin - centre_m), to_form * ray.direction};
    RaySpan span;
    if (form == Form::kCube) {
      span.ClipToBox(local, Eigen::Vector3f::Ones());
    } else if (form == Form::kBall) {
      span.ClipToBall(local.origin, local.direction);
    } else {
      span.ClipToBall<Eigen::Vector2f>(local.origin.head<2>(), local.direction.head<2>());
      if (!span.is_empty()) span.ClipToSlab(local.origin.z(), local.direction.z(), 1);
    }
    return span;
  }

  // At a point of its surface; of any length.
  [[nodiscard]] Eigen::Vector3f Normal(const Eigen::Vector3f& point_m) const {
    Eigen::Vector3f local = to_form * (point_m - centre_m);
    if (form == Form::kCube) {
      Eigen::Index face = 0;
      local.cwiseAbs().maxCoeff(&face);
      return to_form.row(face);
    }
    if (form == Form::kCylinder) {
      if (local.z() * local.z() > local.head<2>().squaredNorm()) return to_form.row(2);
      local.z() = 0;
    }
    return to_form.transpose() * local;
  }
};

// The columns of `half_axes` are where the form's axes end.
inline Solid PlaceSolid(Form form, const Eigen::Vector3f& centre_m, const Eigen::Matrix3f& half_axes,
                        const Material& material) {
  Eigen::Vector3f half = half_axes.cwiseAbs().rowwise().sum();
  if (form == Form::kBall) half = half_axes.rowwise().norm();
  if (form == Form::kCylinder) half = half_axes.leftCols<2>().rowwise().norm() + half_axes.col(2).cwiseAbs();
  return {form, centre_m, half, half_axes.inverse(), material};
}

}  // namespace lookout
