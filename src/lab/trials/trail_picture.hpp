#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/geometry/pose.hpp"
#include "core/geometry/shapes.hpp"
#include "lab/evaluation/report.hpp"

namespace lookout {

// Where everybody was at each step of one case.
struct Trails {
  std::vector<Eigen::Vector2f> robot_m;
  std::vector<Eigen::Vector2f> people_m;
  std::vector<OrientedBox> outlines;  // As things stood at the end.
};

inline Picture TrailPicture(const Trails& trails, std::string caption, const Eigen::Vector2f& centre_m,
                            float side_m) {
  const auto xy = [](const Eigen::Vector2f& place_m) { return Xy{place_m.x(), place_m.y()}; };
  Picture::Layer others{Picture::Ink::kTruth, "others"};
  Picture::Layer robot{Picture::Ink::kWrong, "robot"};
  std::ranges::transform(trails.people_m, std::back_inserter(others.dots_m), xy);
  std::ranges::transform(trails.robot_m, std::back_inserter(robot.dots_m), xy);
  for (const OrientedBox& box : trails.outlines) {
    const auto corner = [&](float ahead, float left) {
      return xy(box.centre_m + Eigen::Rotation2Df(box.heading_rad) *
                                   Eigen::Vector2f(ahead * box.length_m, left * box.width_m) / 2);
    };
    others.outlines_m.push_back({corner(1, 1), corner(-1, 1), corner(-1, -1), corner(1, -1)});
  }
  return {std::move(caption), xy(centre_m), side_m, {others, robot}};
}

}  // namespace lookout
