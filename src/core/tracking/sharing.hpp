#pragma once

#include <Eigen/Core>
#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <span>

#include "core/tracking/depth_history.hpp"
#include "core/tracking/sighting.hpp"

namespace lookout {

constexpr std::size_t kMaxSharers = 6;

using Shares = boost::container::static_vector<Sighting, kMaxSharers + 1>;

// Parts a cluster in which people have run together with each other or with something else. Each point goes
// to the nearest of `places_m`, if that is within `reach_m`. The shares come in the same order, followed by
// the rest of the cluster; those without points have a `point_count` of zero.
// Given a `backdrop`, what was there all along is in no share, so that nobody walks on into a wall.
Shares Share(const Sighting& whole, std::span<const Eigen::Vector2d> places_m, double reach_m,
             const DepthHistory* backdrop = nullptr);

}  // namespace lookout
