#include "sensors/camera/teacher/model_teacher.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/base/input_error.hpp"
#include "sensors/camera/video/image_codec.hpp"

namespace lookout {

std::filesystem::path OpenCvModule() {
  constexpr const char* kName = "lookout-opencv.so";
  const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  // A build folder has it beside the programs.
  return exists(programs / kName) ? programs / kName : programs.parent_path() / "lib/lookout" / kName;
}

ModelTeacher::ModelTeacher(const std::filesystem::path& model, const std::filesystem::path& module) {
  // It is never unloaded: OpenCV keeps things for each thread until that ends.
  void* const library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry = library != nullptr ? dlsym(library, "LookoutNewDetector1") : nullptr;
  if (entry == nullptr) {
    throw InputError(
        fmt::format("teacher.model needs Lookout's OpenCV module, which is in the package lookout-opencv, "
                    "and is built if libopencv-dnn-dev and libopencv-imgproc-dev are installed: {}",
                    dlerror()));  // NOLINT(concurrency-mt-unsafe): glibc keeps one for each thread.
  }
  try {
    detector_.reset(reinterpret_cast<decltype(&LookoutNewDetector1)>(entry)(model.c_str()));
  } catch (const std::exception& refusal) {
    throw InputError(fmt::format("teacher.model: {}: {}", model.string(), refusal.what()));
  }
}

std::optional<ImageBoxes> ModelTeacher::Look(std::size_t camera, const CameraOptions& options,
                                             const VideoFrame& frame) {
  const std::vector<std::uint8_t> rgb = DecodeRgb(frame);
  if (rgb.empty()) return std::nullopt;
  const std::vector<ImageBox> boxes = detector_->Detect(rgb, frame.width_px, frame.height_px);
  ImageBoxes found{camera, frame.captured, frame.captured, options.intrinsics, options.mount};
  found.intrinsics.width_px = frame.width_px;
  found.intrinsics.height_px = frame.height_px;
  found.boxes.assign(boxes.begin(), boxes.begin() + std::min(boxes.size(), ImageBoxes::kMost));
  return found;
}

}  // namespace lookout
