#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "core/geometry/point.hpp"
#include "lab/evaluation/label_files.hpp"

namespace lookout {

// Whose numbers a file of point labels uses.
enum class ClassSet : std::uint8_t { kSemanticKitti, kPandaSet, kNuScenes };

// kUnscored is what nobody labelled, and vegetation, which is ground in some places and not in others.
enum class PointTruth : std::uint8_t { kUnscored, kGround, kRoadUser, kOtherSolid };

PointTruth TruthOfClass(std::uint16_t point_class, ClassSet classes);

// In SemanticKITTI's form: a sequence with velodyne/ and labels/, or a folder of such, or the one above.
std::vector<LabelledScan> FindPointLabels(const std::filesystem::path& folder);

// The class of each of a scan's `point_count` points.
std::vector<std::uint16_t> ReadPointClasses(const std::filesystem::path& file, std::size_t point_count);

std::vector<Point> ReadScan(const std::filesystem::path& file);

}  // namespace lookout
