#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "lab/proving/pose_judge.hpp"
#include "lab/proving/referee.hpp"

namespace lookout {

struct CourseResult {
  ZoneTally zones;
  std::map<std::string_view, ZoneTally> by_hazard;
  std::vector<Failure> failures;
  PoseTally pose;  // Only Lookout has one.
};

// Drives a course in closed loop: along the route while the guard calls the zone clear. The same arguments
// give the same result.
CourseResult RunCourse(const Course& course, const CourseOptions& options, GuardMethod method,
                       const std::optional<std::filesystem::path>& recording = {});

}  // namespace lookout
