#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "core/geometry/point.hpp"

namespace lookout {

constexpr std::size_t kMaxCloudPoints = 8'000'000;

// Rows of float32 x, y, z and intensity, as in KITTI. A NAME.pcd.bin is nuScenes', and has a fifth column.
std::size_t CountBinPoints(const std::filesystem::path& file);
void ReadBinCloud(const std::filesystem::path& file, std::vector<Point>& points);

// The Point Cloud Library's format: ascii, binary or binary_compressed.
void ReadPcdCloud(const std::filesystem::path& file, std::vector<Point>& points);

}  // namespace lookout
