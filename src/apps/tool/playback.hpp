#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/perception/observer.hpp"
#include "io/recordings/capture/recording.hpp"

namespace lookout {

class ReplayLearning;

// One run of the pipeline over a recording. A command derives from it to hear what it needs.
class Playback : public PerceptionObserver {
 public:
  // Returns warnings for the user. Throws if nothing in the recording can be decoded.
  std::vector<std::string> Run(const std::filesystem::path& input, const Config& config,
                               ReplayLearning* learning = nullptr);

  void OnSnapshot(const Snapshot& snapshot) final;
  void OnObservation(const Observation& observation) final;
  void OnTeacherLabel(const TeacherLabel& label) final;
  void OnWalk(const Walk& walk) final;

  // In the newest snapshot.
  [[nodiscard]] std::span<const LidarHealth> lidars() const { return lidars_; }
  [[nodiscard]] std::span<const CameraHealth> cameras() const { return cameras_; }
  [[nodiscard]] std::uint64_t scan_count() const { return scan_count_; }
  [[nodiscard]] std::uint64_t snapshot_count() const { return snapshot_count_; }
  // How long the sensor took to make the recording.
  [[nodiscard]] Duration length() const { return length_; }

 private:
  virtual void OnCloud(const Cloud& /*cloud*/) {}
  virtual void OnResult(const Snapshot& /*snapshot*/) {}

  ReplayLearning* learning_ = nullptr;
  std::optional<Instant> new_snapshot_time_;
  std::vector<LidarHealth> lidars_;
  std::vector<CameraHealth> cameras_;
  std::uint64_t scan_count_ = 0;
  std::uint64_t snapshot_count_ = 0;
  Duration length_{};
};

void PrintWarnings(const std::vector<std::string>& warnings);

}  // namespace lookout
