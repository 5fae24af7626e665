#include "peers/pcl_methods.hpp"

#include <pcl/common/centroid.h>
#include <pcl/common/common.h>
#include <pcl/common/transforms.h>
#include <pcl/filters/voxel_grid.h>
#include <pcl/point_types.h>
#include <pcl/sample_consensus/ransac.h>
#include <pcl/sample_consensus/sac_model_perpendicular_plane.h>
#include <pcl/search/kdtree.h>
#include <pcl/segmentation/extract_clusters.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "peers/timing.hpp"

namespace lookout::peers {
namespace {

using PlainCloud = pcl::PointCloud<pcl::PointXYZ>;
using BrightCloud = pcl::PointCloud<pcl::PointXYZI>;

// The steps of pcl::SACSegmentation, which takes minutes to compile as it brings every other shape along.
pcl::Indices PointsOnLevelPlane(const PlainCloud::ConstPtr& cloud) {
  constexpr double kSteepestRad = 0.1;
  constexpr double kThicknessM = 0.2;
  constexpr int kMostTries = 100;

  const auto model = std::make_shared<pcl::SampleConsensusModelPerpendicularPlane<pcl::PointXYZ>>(cloud);
  model->setAxis(Eigen::Vector3f::UnitZ());
  model->setEpsAngle(kSteepestRad);
  pcl::RandomSampleConsensus<pcl::PointXYZ> ransac(model, kThicknessM);
  ransac.setMaxIterations(kMostTries);
  pcl::Indices inliers;
  if (!ransac.computeModel()) return inliers;
  ransac.getInliers(inliers);
  Eigen::VectorXf drawn;
  ransac.getModelCoefficients(drawn);
  Eigen::VectorXf fitted(drawn.size());
  model->optimizeModelCoefficients(inliers, drawn, fitted);
  model->selectWithinDistance(fitted, kThicknessM, inliers);
  return inliers;
}

// The number of each point's cluster, with the default settings of Autoware's
// voxel_grid_based_euclidean_cluster but no largest size: its clouds have been thinned.
std::vector<int> FlatVoxelClusters(const PlainCloud::ConstPtr& cloud) {
  constexpr float kVoxelSideM = 0.3F;
  constexpr float kVoxelHeightM = 1e5F;
  constexpr double kToleranceM = 0.7;
  constexpr int kFewestPoints = 10;

  pcl::VoxelGrid<pcl::PointXYZ> grid;
  grid.setLeafSize(kVoxelSideM, kVoxelSideM, kVoxelHeightM);
  grid.setSaveLeafLayout(true);
  grid.setInputCloud(cloud);
  const auto voxels = std::make_shared<PlainCloud>();
  grid.filter(*voxels);
  for (pcl::PointXYZ& voxel : *voxels) voxel.z = 0;

  pcl::EuclideanClusterExtraction<pcl::PointXYZ> extraction;
  extraction.setClusterTolerance(kToleranceM);
  extraction.setInputCloud(voxels);
  std::vector<pcl::PointIndices> groups;
  extraction.extract(groups);

  std::vector<int> group_of_voxel(voxels->size());
  for (int group = 0; group < std::ssize(groups); ++group) {
    for (const int voxel : groups[group].indices) group_of_voxel[voxel] = group;
  }
  std::vector<int> clusters;
  clusters.reserve(cloud->size());
  std::vector<int> sizes(groups.size());
  for (const pcl::PointXYZ& point : *cloud)
    ++sizes[clusters.emplace_back(group_of_voxel.at(grid.getCentroidIndex(point)))];
  std::ranges::replace_if(clusters, [&](int cluster) { return sizes[cluster] < kFewestPoints; }, kNoCluster);
  return clusters;
}

// Each of these puts its features from `out` on, and returns their end.
float* PutCovarianceAndInertia(const BrightCloud& turned, float* out) {
  Eigen::Matrix3f covariance = Eigen::Matrix3f::Zero();
  pcl::computeCovarianceMatrixNormalized(turned, Eigen::Vector4f(0, 0, 0, 1), covariance);
  const float spread = std::max(covariance.trace(), std::numeric_limits<float>::min());
  const Eigen::Matrix3f inertia = (Eigen::Matrix3f::Identity() - covariance / spread) / 2;
  for (const Eigen::Matrix3f& matrix : {covariance, inertia}) {
    for (int row = 0; row < 3; ++row) {
      for (int column = row; column < 3; ++column) *out++ = matrix(row, column);
    }
  }
  return out;
}

float* PutSliceSizes(const BrightCloud& turned, float* out) {
  constexpr int kSlices = 10;
  Eigen::Vector4f least_m;
  Eigen::Vector4f most_m;
  pcl::getMinMax3D(turned, least_m, most_m);
  const float slices_per_m = kSlices / std::max(most_m.z() - least_m.z(), 1e-3F);
  std::array<Eigen::AlignedBox2f, kSlices> slices;
  for (const pcl::PointXYZI& point : turned) {
    slices[std::min(static_cast<int>((point.z - least_m.z()) * slices_per_m), kSlices - 1)].extend(
        Eigen::Vector2f(point.x, point.y));
  }
  for (const Eigen::AlignedBox2f& slice : slices) {
    for (const float size_m : slice.sizes().eval()) *out++ = slice.isEmpty() ? 0 : size_m;
  }
  return out;
}

float* PutIntensities(const BrightCloud& cloud, float* out) {
  constexpr int kBins = 25;
  const float share = 1 / static_cast<float>(cloud.size());
  float mean = 0;
  float mean_square = 0;
  for (const pcl::PointXYZI& point : cloud) {
    out[std::clamp(static_cast<int>(point.intensity * kBins), 0, kBins - 1)] += share;
    mean += share * point.intensity;
    mean_square += share * point.intensity * point.intensity;
  }
  out += kBins;
  *out++ = std::sqrt(std::max(mean_square - mean * mean, 0.0F));
  *out++ = mean;
  return out;
}

// `turned` is a buffer, for the points about their centroid with x along their main horizontal axis.
BookFeatures BookFeaturesOf(const BrightCloud& cloud, BrightCloud& turned) {
  Eigen::Matrix3f covariance = Eigen::Matrix3f::Zero();
  Eigen::Vector4f centroid_m = Eigen::Vector4f::Zero();
  pcl::computeMeanAndCovarianceMatrix(cloud, covariance, centroid_m);
  const float heading_rad = std::atan2(2 * covariance(0, 1), covariance(0, 0) - covariance(1, 1)) / 2;
  const Eigen::Affine3f to_own_frame(Eigen::AngleAxisf(-heading_rad, Eigen::Vector3f::UnitZ()) *
                                     Eigen::Translation3f(-centroid_m.head<3>()));
  pcl::transformPointCloud(cloud, turned, to_own_frame);

  float nearest_m2 = std::numeric_limits<float>::max();
  for (const pcl::PointXYZI& point : cloud)
    nearest_m2 = std::min(nearest_m2, point.getVector3fMap().squaredNorm());
  BookFeatures features{static_cast<float>(cloud.size()), std::sqrt(nearest_m2)};
  PutIntensities(cloud, PutSliceSizes(turned, PutCovarianceAndInertia(turned, &features[2])));
  return features;
}

}  // namespace

void RemovePlane(std::span<const Point> points, Segmentation& segmentation) {
  const auto cloud = std::make_shared<PlainCloud>();
  for (const Point& point : points) cloud->emplace_back(point.x_m, point.y_m, point.z_m);
  pcl::Indices ground;
  segmentation.ground_time = TimeOf([&] { ground = PointsOnLevelPlane(cloud); });
  for (const int index : ground) segmentation.is_ground[index] = 1;
}

void ClusterFlatVoxels(std::span<const Point> points, Segmentation& segmentation) {
  constexpr float kHighestM = 2.0F - 1.73F;  // Autoware's crop, seen from KITTI's lidar.
  const auto cloud = std::make_shared<PlainCloud>();
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (segmentation.is_ground[i] != 0 || points[i].z_m > kHighestM) continue;
    cloud->emplace_back(points[i].x_m, points[i].y_m, points[i].z_m);
    places.push_back(i);
  }
  if (cloud->empty()) return;
  std::vector<int> clusters;
  segmentation.cluster_time = TimeOf([&] { clusters = FlatVoxelClusters(cloud); });
  for (std::size_t i = 0; i < places.size(); ++i) segmentation.clusters[places[i]] = clusters[i];
}

SegmentingPeer RansacAndVoxels() {
  const Segment segment = [](std::span<const Point> points) {
    Segmentation segmentation(points.size());
    RemovePlane(points, segmentation);
    ClusterFlatVoxels(points, segmentation);
    return segmentation;
  };
  return {"PCL's RANSAC plane", "PCL's RANSAC plane and voxels", [segment] { return Segment(segment); }};
}

Duration DescribeAsTheBook(std::span<const std::span<const Point>> clusters,
                           std::span<BookFeatures> features) {
  std::vector<BrightCloud> clouds(clusters.size());
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    for (const Point& point : clusters[i])
      clouds[i].emplace_back(point.x_m, point.y_m, point.z_m, point.intensity);
  }
  BrightCloud turned;
  return TimeOf([&] {
    for (std::size_t i = 0; i < clouds.size(); ++i) features[i] = BookFeaturesOf(clouds[i], turned);
  });
}

}  // namespace lookout::peers
