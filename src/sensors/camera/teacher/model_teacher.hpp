#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/perception/image_boxes.hpp"
#include "sensors/camera/teacher/detector.hpp"
#include "sensors/camera/video/camera_options.hpp"
#include "sensors/camera/video/video_frame.hpp"

namespace lookout {

// Beside the running program, or where it is installed.
std::filesystem::path OpenCvModule();

// The built-in teacher: a model that the optional OpenCV module runs on the calling thread.
class ModelTeacher {
 public:
  // Throws InputError if the module or the model cannot be loaded.
  explicit ModelTeacher(const std::filesystem::path& model,
                        const std::filesystem::path& module = OpenCvModule());

  // Nothing if the frame is corrupt. The boxes arrive at the moment of capture, unless the caller knows
  // better.
  std::optional<ImageBoxes> Look(std::size_t camera, const CameraOptions& options, const VideoFrame& frame);

 private:
  std::unique_ptr<Detector> detector_;
};

}  // namespace lookout
