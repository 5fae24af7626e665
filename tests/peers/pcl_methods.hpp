#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "peers/segmentation.hpp"

// The usual ways to do these jobs with the Point Cloud Library.
namespace lookout::peers {

// Finds the ground as one plane, by RANSAC.
void RemovePlane(std::span<const Point> points, Segmentation& segmentation);

// Clusters what is not ground as Autoware does: cropped in height, and as voxels that are pressed flat.
void ClusterFlatVoxels(std::span<const Point> points, Segmentation& segmentation);

SegmentingPeer RansacAndVoxels();

// f1 to f4, f8 and f9 of Yan, "Robot Perception and Learning".
constexpr std::uint16_t kBookFeatureCount = 61;
using BookFeatures = std::array<float, kBookFeatureCount>;

// Returns the time that it took.
Duration DescribeAsTheBook(std::span<const std::span<const Point>> clusters,
                           std::span<BookFeatures> features);

}  // namespace lookout::peers
