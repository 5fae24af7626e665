#pragma once

#include <filesystem>
#include <vector>

#include "core/base/time.hpp"
#include "lab/evaluation/labelled_boxes.hpp"
#include "lab/evaluation/point_labels.hpp"

namespace lookout::peers {

// Held in memory, so that nobody is charged for reading. It has returns only: not every peer bears a NaN.
struct Scan {
  std::vector<Point> points{};
  Instant time{};
  LabelledFrame labels{};
  std::vector<PointTruth> point_truth{};  // Empty if it is not known.
};

using Scans = std::vector<Scan>;

// The first sequence of a folder of scans with boxes.
Scans ReadDrive(const std::filesystem::path& folder);

// With SemanticKITTI's class for each point.
Scans ReadGroundScans(const std::filesystem::path& folder);

}  // namespace lookout::peers
