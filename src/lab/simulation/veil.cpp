#include "lab/simulation/veil.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace lookout {
namespace {

constexpr int kVeilCellsAcross = 64;
constexpr float kHazeShade = 0.72F;

}  // namespace

Veil::Veil(const CameraModel& lens)
    : cell_px_(
          std::max(1, std::max(lens.intrinsics().width_px, lens.intrinsics().height_px) / kVeilCellsAcross)),
      columns_(lens.intrinsics().width_px / cell_px_ + 2) {
  for (int row = 0; row < lens.intrinsics().height_px / cell_px_ + 2; ++row) {
    for (int column = 0; column < columns_; ++column) {
      directions_.push_back(lens.Ray(Eigen::Vector2f(column * cell_px_, row * cell_px_)));
    }
  }
}

void Veil::Trace(const AirField& air, const SensorPose& camera) {
  haze_per_m_ = air.haze_per_m();
  volumes_.resize(air.billows().size());
  for (std::size_t i = 0; i < volumes_.size(); ++i) {
    const Billow& billow = air.billows()[i];
    Volume& volume = volumes_[i];
    const float distance_m = (billow.centre_m - camera.position_m).norm();
    volume.near_m = std::max(0.F, distance_m - billow.radii_m.maxCoeff());
    volume.slice_m = (distance_m + billow.radii_m.maxCoeff() - volume.near_m) / kSlices;
    volume.covers.clear();
    for (const Eigen::Vector3f& direction : directions_) {
      const Ray ray{camera.position_m, camera.rotation * direction};
      const RaySpan span = billow.Crossing(ray);
      Eigen::Array2f cover = Eigen::Array2f::Zero();
      volume.covers.push_back(cover);
      for (int slice = 0; slice < kSlices; ++slice) {
        const float range_m = volume.near_m + (static_cast<float>(slice) + 0.5F) * volume.slice_m;
        const Eigen::Vector3f place_m = ray.origin + ray.direction * range_m;
        const bool matters = range_m > span.enter && range_m < span.leave && cover[0] < 0.998F;
        if (const float depth = matters ? billow.ExtinctionAt(place_m) * volume.slice_m : 0; depth > 0) {
          // Bulges and the top catch more light.
          const float lit = 1 + 0.3F * billow.BulgeAt(place_m) +
                            0.2F * (place_m.z() - billow.centre_m.z()) / billow.radii_m.z();
          cover += (1 - cover[0]) * (1 - std::exp(-depth)) * Eigen::Array2f(1, billow.plume.shade * lit);
        }
        volume.covers.push_back(cover);
      }
    }
  }
  std::ranges::stable_sort(volumes_, std::greater{}, &Volume::near_m);
}

Veil::Cover Veil::At(int x_px, int y_px, float range_m) const {
  Cover cover;
  const auto lay_over = [&](float opacity, float glow) {
    cover = {cover.transmittance * (1 - opacity), cover.glow * (1 - opacity) + glow};
  };
  if (haze_per_m_ > 0) {
    const float opacity = 1 - std::exp(-haze_per_m_ * range_m);
    lay_over(opacity, opacity * kHazeShade);
  }
  for (const Volume& volume : volumes_) {
    if (range_m <= volume.near_m) continue;
    const float cuts = std::min((range_m - volume.near_m) / volume.slice_m, kSlices - 1e-3F);
    const auto mix = [](const Eigen::Array2f& a, const Eigen::Array2f& b, float share) -> Eigen::Array2f {
      return a + (b - a) * share;
    };
    const int cut = static_cast<int>(cuts);
    const auto along = [&](int ray) {
      const int at = ray * (kSlices + 1) + cut;
      return mix(volume.covers[at], volume.covers[at + 1], cuts - static_cast<float>(cut));
    };
    const int ray = y_px / cell_px_ * columns_ + x_px / cell_px_;
    const float right = static_cast<float>(x_px % cell_px_) / static_cast<float>(cell_px_);
    const float down = static_cast<float>(y_px % cell_px_) / static_cast<float>(cell_px_);
    const Eigen::Array2f own = mix(mix(along(ray), along(ray + 1), right),
                                   mix(along(ray + columns_), along(ray + columns_ + 1), right), down);
    lay_over(own[0], own[1]);
  }
  return cover;
}

}  // namespace lookout
