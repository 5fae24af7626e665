#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "core/camera/smoke_model.hpp"
#include "core/perception/options.hpp"
#include "lab/evaluation/detection_metrics.hpp"
#include "lab/evaluation/point_labels.hpp"
#include "lab/simulation/scene.hpp"

namespace lookout {

struct AirborneCounts {
  Tally airborne;
  double solids = 0;
  double road_user_points = 0;
  double road_user_points_lost = 0;

  void Add(bool is_airborne, bool is_road_user, bool said_airborne);
  AirborneCounts& operator+=(const AirborneCounts& other);
};

// The pipeline runs twice: without the camera, and with it.
constexpr std::size_t kLidarAlone = 0;
constexpr std::size_t kWithCamera = 1;

// One turn of the lidar in one strip of the image.
struct SmokeScan {
  int returns = 0;
  int airborne = 0;
  int vanished = 0;  // Shots that would have returned in clear air.

  bool paper_alarm = false;
  bool tile_alarm = false;
  std::array<int, 2> said_airborne{};
  std::array<bool, 2> said_unknown{};  // Its direction is not among those that health calls observed.
};

struct SmokeRun {
  std::vector<SmokeScan> scans;
  std::array<AirborneCounts, 2> points;
  bool is_air_clear = false;
};

// A scene without a camera is given the default one.
SmokeRun RunSmokeScene(Scene scene, Duration length, PerceptionOptions options,
                       const std::shared_ptr<const SmokeModel>& model);

// Scans in SemanticKITTI's form, whose class 110 is airborne. `progress` hears the fraction done.
AirborneCounts RunAirborneLabels(const std::filesystem::path& folder, const PerceptionOptions& options,
                                 const std::function<void(double)>& progress);

}  // namespace lookout
