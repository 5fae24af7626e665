#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/tracking/track_report.hpp"
#include "io/config/config.hpp"
#include "lab/evaluation/labelled_boxes.hpp"
#include "lab/evaluation/point_labels.hpp"
#include "lab/simulation/scene.hpp"

namespace lookout {

// In the vehicle frame.
struct KnownObject {
  LabelledBox label;
  std::optional<Eigen::Vector2f> velocity_mps{};  // Over ground.
  std::size_t point_count = 0;
  Eigen::AlignedBox3f seen_m{};  // Around its points, without the ground's.
  bool is_scored = false;        // Else it is no fault to miss it, nor to find it.
};

// One scan with its truth, and what the pipeline published for it.
struct Frame {
  std::string name;
  std::size_t sequence = 0;
  double fraction_done = 0;  // Of the input, with this frame.
  Mount mount{};
  std::vector<Point> points{};            // In the sensor's frame.
  std::vector<PointTruth> point_truth{};  // Empty if it is not known.
  std::vector<KnownObject> objects{};
  std::optional<LabelledView> view{};  // Of places in the vehicle frame.
  std::vector<TrackReport> tracks{};

  // In the vehicle frame; NaN for a beam that brought nothing back.
  [[nodiscard]] std::vector<Eigen::Vector3f> Places() const;
};

// Which of the road users count.
struct Scope {
  float range_m = 30;
  std::size_t least_points = 20;

  [[nodiscard]] bool Includes(const KnownObject& object) const;

  // Whether a track of a road user there, with no object to match, is false.
  [[nodiscard]] bool Blames(const Frame& frame, const TrackReport& track) const;
};

UprightBox BoxOf(const TrackReport& track);

using FrameUser = std::function<void(const Frame&)>;
// Gives each frame in turn.
using FrameSource = std::function<void(const FrameUser&)>;

// Scans with boxes, run through the pipeline. With `classes`, the points' labels say which are ground.
void PlayLabelledBoxes(const std::filesystem::path& folder, std::optional<ClassSet> classes,
                       const Config& config, const Scope& scope, const FrameUser& use);

// Scans with a class for each point. They have no objects and no tracks.
void PlayPointLabels(const std::filesystem::path& folder, ClassSet classes, const Mount& mount,
                     const FrameUser& use);

// The scene's packets, run through the pipeline: a frame at the end of each turn. Its seed is the sequence.
void PlayScene(const Scene& scene, Duration length, PerceptionOptions options, const Scope& scope,
               const FrameUser& use);

}  // namespace lookout
