#pragma once

#include <array>
#include <cstdint>
#include <nanoflann.hpp>

#include "lab/baselines/baselines.hpp"

namespace lookout::baselines {

// A k-d tree over points that outlive it.
class PointTree {
 public:
  template <std::size_t Count>
  struct Neighbours {
    std::array<std::uint32_t, Count> indices{};
    std::array<float, Count> squared_distances_m2{};
    std::size_t found = 0;
  };

  explicit PointTree(const Points& points) : source_{points}, tree_(3, source_) {}

  template <std::size_t Count>
  [[nodiscard]] Neighbours<Count> Nearest(const Eigen::Vector3f& place_m) const {
    Neighbours<Count> nearest;
    nearest.found =
        tree_.knnSearch(place_m.data(), Count, nearest.indices.data(), nearest.squared_distances_m2.data());
    return nearest;
  }

 private:
  // NOLINTBEGIN(readability-identifier-naming): nanoflann's names.
  struct Source {
    const Points& points;

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t index, Eigen::Index axis) const {
      return points[index][axis];
    }
    static bool kdtree_get_bbox(auto& /*unknown*/) { return false; }
  };
  // NOLINTEND(readability-identifier-naming)

  Source source_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Source>, Source, 3, std::uint32_t>
      tree_;
};

}  // namespace lookout::baselines
