#pragma once

#include <fmt/core.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>

#include "apps/tool/result_file.hpp"
#include "core/base/input_error.hpp"
#include "lab/simulation/simulated_camera.hpp"
#include "sensors/camera/video/image_file.hpp"

namespace lookout {

// The pictures of a scene's camera, named by their times, and its calibration.
class SimulatedImageFolder {
 public:
  SimulatedImageFolder(std::filesystem::path folder, const Scene& scene)
      : folder_(std::move(folder)), camera_(scene) {
    std::error_code fault;
    std::filesystem::create_directory(folder_, fault);
    // Pictures of an earlier run would be replayed among these.
    const bool is_empty = !fault && std::filesystem::is_empty(folder_, fault);
    if (!is_empty) {
      throw InputError(fmt::format("cannot write images to {}: {}", folder_.string(),
                                   fault ? fault.message() : "the folder is not empty"));
    }
    WriteCameraInfo(camera_.settings().intrinsics);
  }

  void WriteUpTo(Instant now) {
    const Instant time{FromSeconds(frame_ / camera_.settings().rate_hz)};
    if (time > now) return;
    const std::chrono::nanoseconds unix_time = time.time_since_epoch();
    WriteImage(folder_ / fmt::format("{:019}.png", unix_time.count()), camera_.Render(time).image);
    ++frame_;
  }

 private:
  // A scene file's lens has no distortion.
  void WriteCameraInfo(const Intrinsics& lens) const {
    DraftFile draft(folder_ / "camera_info.yaml");
    const std::string text = fmt::format(
        "image_width: {0}\n"
        "image_height: {1}\n"
        "camera_name: simulated\n"
        "camera_matrix: {{rows: 3, cols: 3, data: [{2}, 0, {4}, 0, {3}, {5}, 0, 0, 1]}}\n"
        "distortion_model: plumb_bob\n"
        "distortion_coefficients: {{rows: 1, cols: 5, data: [0, 0, 0, 0, 0]}}\n"
        "rectification_matrix: {{rows: 3, cols: 3, data: [1, 0, 0, 0, 1, 0, 0, 0, 1]}}\n"
        "projection_matrix: {{rows: 3, cols: 4, data: [{2}, 0, {4}, 0, 0, {3}, {5}, 0, 0, 0, 1, 0]}}\n",
        lens.width_px, lens.height_px, lens.focal_px.x(), lens.focal_px.y(), lens.centre_px.x(),
        lens.centre_px.y());
    WriteResult(draft, text);
  }

  std::filesystem::path folder_;
  SimulatedCamera camera_;
  std::int64_t frame_ = 0;
};

}  // namespace lookout
