#include <fmt/core.h>

#include <algorithm>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/play.hpp"
#include "lab/evaluation/detection_metrics.hpp"
#include "lab/evaluation/frames.hpp"
#include "lab/evaluation/place_grid.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

std::vector<PointTruth> ReadPointTruth(const std::filesystem::path& file, std::size_t count,
                                       ClassSet classes) {
  std::vector<PointTruth> truth;
  for (const std::uint16_t each : ReadPointClasses(file, count)) truth.push_back(TruthOfClass(each, classes));
  return truth;
}

constexpr float kBesideBoxM = 0.7F;

// A box's bottom is often drawn a little into the ground, which the points beside it then show.
float GroundUnderM(const UprightBox& box, std::span<const Eigen::Vector3f> places_m,
                   std::span<const std::uint32_t> near) {
  constexpr float kMostSunkM = 0.3F;
  std::vector<double> heights_m{box.BottomM()};
  for (const std::uint32_t i : near) {
    const Eigen::Vector3f& place_m = places_m[i];
    if (std::abs(place_m.z() - box.BottomM()) < kMostSunkM &&
        box.HoldsFromAbove(place_m.head<2>(), kBesideBoxM) && !box.HoldsFromAbove(place_m.head<2>())) {
      heights_m.push_back(place_m.z());
    }
  }
  return static_cast<float>(Quantile(std::move(heights_m), 0.5));
}

void GatherPoints(const Frame& frame, std::span<const Eigen::Vector3f> places_m, const PlaceGrid& grid,
                  KnownObject& object) {
  constexpr float kGroundRoughnessM = 0.1F;
  const UprightBox& box = object.label.box;
  const bool has_classes = !frame.point_truth.empty();
  const std::vector<std::uint32_t> near = grid.Near(box, kBesideBoxM);
  const float ground_m = has_classes ? 0 : GroundUnderM(box, places_m, near) + kGroundRoughnessM;
  for (const std::uint32_t i : near) {
    if (!box.Holds(places_m[i])) continue;
    ++object.point_count;
    if (has_classes ? frame.point_truth[i] != PointTruth::kGround : places_m[i].z() > ground_m) {
      object.seen_m.extend(places_m[i]);
    }
  }
}

// One for each frame, or none if the data comes without poses.
std::vector<OdometrySample> ReadTruePoses(const LabelledSequence& sequence, Config config) {
  config.perception.motion_source = MotionSource::kExternal;
  const auto recording = OpenRecording(sequence.input, config);
  std::vector<OdometrySample> poses;
  while (const std::optional<Input> input = recording->Next()) {
    if (const auto* const sample = std::get_if<OdometrySample>(&*input)) poses.push_back(*sample);
    if (poses.empty()) break;
  }
  return poses;
}

class LabelledPlayer : public PerceptionObserver {
 public:
  LabelledPlayer(const LabelledSequence& sequence, const Config& config, std::optional<ClassSet> classes,
                 const Scope& scope, const std::function<void(Frame&)>& use)
      : sequence_(sequence),
        config_(config),
        classes_(classes),
        scope_(scope),
        use_(use),
        poses_(ReadTruePoses(sequence, config)) {
    frame_.mount = config.perception.lidars.front().segmenter.mount;
    to_vehicle_.linear() = frame_.mount.Rotation();
    to_vehicle_.translation() = frame_.mount.position_m;
  }

  void Run(std::size_t sequence_number) {
    frame_.sequence = sequence_number;
    Perception perception(config_.perception, MakeLidarDecoder, *this);
    std::size_t cloud_count = 0;
    Play(*OpenRecording(sequence_.input, config_), perception, [&](const Input& input) {
      if (const auto* const cloud = std::get_if<Cloud>(&input)) {
        if (cloud->points.empty()) {
          throw InputError(fmt::format("{}: scan {} from 0 is empty, so its labels cannot be scored",
                                       sequence_.input.string(), cloud_count));
        }
        ++cloud_count;
        frame_.points.assign(cloud->points.begin(), cloud->points.end());
      }
    });
  }

  void OnSnapshot(const Snapshot& snapshot) override {
    const LabelledFrame& labelled = sequence_.frames.at(snapshot.scan_index);
    frame_.name = labelled.scan;
    frame_.tracks = snapshot.tracks;
    frame_.view = labelled.view;
    if (frame_.view)
      frame_.view->camera.from_lidar = frame_.view->camera.from_lidar * to_vehicle_.inverse().cast<double>();
    if (classes_) {
      const auto file = labelled.scan.parent_path().parent_path() / "labels" / labelled.scan.stem() +=
          ".label";
      frame_.point_truth = ReadPointTruth(file, frame_.points.size(), *classes_);
    }
    frame_.objects.clear();
    const auto places_m = frame_.Places();
    const PlaceGrid grid(places_m);
    for (const LabelledBox& label : labelled.boxes) {
      KnownObject object{.label = label, .velocity_mps = VelocityOf(label.track, snapshot.scan_index)};
      object.label.box.centre_m = to_vehicle_ * label.box.centre_m;
      object.label.box.heading_rad += frame_.mount.yaw_rad;
      if (object.label.box.centre_m.head<2>().norm() <= scope_.range_m)
        GatherPoints(frame_, places_m, grid, object);
      object.is_scored = scope_.Includes(object);
      frame_.objects.push_back(object);
    }
    use_(frame_);
  }

 private:
  [[nodiscard]] std::optional<Eigen::Vector2d> FixedPlaceM(int track, std::size_t index) const {
    const auto& boxes = sequence_.frames[index].boxes;
    const auto found = std::ranges::find(boxes, track, &LabelledBox::track);
    if (found == boxes.end()) return std::nullopt;
    return poses_[index].pose.Transform() * (to_vehicle_ * found->box.centre_m).head<2>().cast<double>();
  }

  // Over two frames either side, since labels jitter.
  [[nodiscard]] std::optional<Eigen::Vector2f> VelocityOf(int track, std::size_t index) const {
    if (index < 2 || index + 2 >= poses_.size()) return std::nullopt;
    const auto before_m = FixedPlaceM(track, index - 2);
    const auto after_m = FixedPlaceM(track, index + 2);
    if (!before_m || !after_m) return std::nullopt;
    const Eigen::Vector2d shift_m =
        Eigen::Rotation2Dd(-poses_[index].pose.heading_rad) * (*after_m - *before_m);
    return (shift_m / Seconds(poses_[index + 2].time - poses_[index - 2].time)).cast<float>();
  }

  const LabelledSequence& sequence_;
  const Config& config_;
  std::optional<ClassSet> classes_;
  const Scope& scope_;
  const std::function<void(Frame&)>& use_;
  std::vector<OdometrySample> poses_;
  Eigen::Isometry3f to_vehicle_ = Eigen::Isometry3f::Identity();
  Frame frame_;
};

}  // namespace

void PlayLabelledBoxes(const std::filesystem::path& folder, std::optional<ClassSet> classes,
                       const Config& config, const Scope& scope, const FrameUser& use) {
  const std::vector<LabelledSequence> sequences = ReadLabelledBoxes(folder);
  double frame_count = 0;
  for (const LabelledSequence& sequence : sequences)
    frame_count += static_cast<double>(sequence.frames.size());
  double played = 0;
  const std::function<void(Frame&)> count_and_use = [&](Frame& frame) {
    frame.fraction_done = ++played / frame_count;
    use(frame);
  };
  for (std::size_t i = 0; i < sequences.size(); ++i)
    LabelledPlayer(sequences[i], config, classes, scope, count_and_use).Run(i);
}

void PlayPointLabels(const std::filesystem::path& folder, ClassSet classes, const Mount& mount,
                     const FrameUser& use) {
  const auto files = FindPointLabels(folder);
  double played = 0;
  for (const auto& [scan, labels] : files) {
    Frame frame{.name = scan,
                .fraction_done = ++played / static_cast<double>(files.size()),
                .mount = mount,
                .points = ReadScan(scan)};
    frame.point_truth = ReadPointTruth(labels, frame.points.size(), classes);
    use(frame);
  }
}

}  // namespace lookout
