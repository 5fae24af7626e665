#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lab/evaluation/report.hpp"
#include "lab/proving/guards.hpp"

namespace lookout {

struct ProvingTrial {
  std::vector<std::uint32_t> seeds;
  CourseOptions course{};
  std::vector<GuardMethod> methods{GuardMethod::kLookout, GuardMethod::kPolygon, GuardMethod::kVoxels};
  std::optional<std::filesystem::path> recording{};  // Of the first run.
  std::string command{};                             // That repeats it, but for the seeds and methods.
};

// Runs every seed with every method, on all cores. The headlines and the failures are those of the first
// method.
Report EvaluateZones(const ProvingTrial& trial, const Config& own,
                     const std::function<void(double)>& show_progress);

}  // namespace lookout
