#include "io/recordings/capture/image_replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/input_error.hpp"
#include "core/perception/camera_monitor.hpp"
#include "io/recordings/capture/image_listing.hpp"
#include "io/recordings/capture/kitti_text.hpp"
#include "sensors/camera/video/frame_judge.hpp"
#include "sensors/camera/video/image_file.hpp"

namespace lookout {
namespace {

class FileCamera {
 public:
  FileCamera(std::size_t index, const CameraOptions& options, Mount lidar, std::vector<ImageFile> images)
      : index_(index), lidar_(std::move(lidar)), images_(std::move(images)), judge_(index, options) {}

  [[nodiscard]] Instant next_time() const {
    return next_ < images_.size() ? images_[next_].time : Instant::max();
  }

  void SkipUntil(Instant time) {
    while (next_time() < time) ++next_;
  }

  CameraReport JudgeNext() {
    const ImageFile& image = images_[next_++];
    const bool is_kitti = !image.kitti_calibration.empty();
    if (is_kitti && image.kitti_calibration != judge_.options().calibration)
      Calibrate(image.kitti_calibration);
    frame_ = ReadFrame(image.path, image.time).value_or(VideoFrame{.captured = image.time});
    CameraReport report = judge_.Judge(frame_);
    if (report.state == CameraState::kWrongSize) RefuseSizeOf(image);
    if (report.state == CameraState::kCorruptFrames && corrupt_count_++ == 0) first_corrupt_ = image.path;
    report.may_pause = is_kitti;
    has_played_ = true;
    return report;
  }

  [[nodiscard]] CameraFrame frame() const { return {index_, &frame_, &judge_.options()}; }

  void AddWarnings(std::vector<std::string>& warnings) const {
    if (!has_played_) {
      warnings.push_back(fmt::format("cameras.{}: no image in {} is from the time of the recording", index_,
                                     images_.front().path.parent_path().string()));
    }
    if (corrupt_count_ > 0) {
      warnings.push_back(fmt::format("cameras.{}: images skipped as corrupt: {}; the first is {}", index_,
                                     corrupt_count_, first_corrupt_.string()));
    }
  }

 private:
  void Calibrate(const std::filesystem::path& calibration) {
    const KittiCamera kitti = ReadKittiCamera(calibration);
    judge_ = FrameJudge(index_, {.calibration = calibration,
                                 .intrinsics = kitti.ToIntrinsics(),
                                 .mount = kitti.ToMount(lidar_),
                                 .smoke_model = judge_.options().smoke_model});
  }

  [[noreturn]] void RefuseSizeOf(const ImageFile& image) const {
    throw InputError(fmt::format("cameras.{}: {} is {}x{}, but {}", index_, image.path.string(),
                                 frame_.width_px, frame_.height_px,
                                 judge_.options().CalibratedSizeInWords()));
  }

  std::size_t index_;
  Mount lidar_;
  std::vector<ImageFile> images_;
  std::size_t next_ = 0;
  FrameJudge judge_;
  VideoFrame frame_;
  bool has_played_ = false;
  std::size_t corrupt_count_ = 0;
  std::filesystem::path first_corrupt_;
};

class ImageReplay final : public Recording {
 public:
  ImageReplay(std::unique_ptr<Recording> lidars, const Config& config) : lidars_(std::move(lidars)) {
    const Mount& lidar = config.perception.lidars.front().segmenter.mount;
    for (std::size_t i = 0; i < config.cameras.size(); ++i) {
      if (std::vector<ImageFile> images = ImagesOf(config.cameras[i].device); !images.empty()) {
        cameras_.emplace_back(i, config.cameras[i], lidar, std::move(images));
      } else {
        warnings_.push_back(fmt::format("cameras.{} is left out: {} is no folder of images", i,
                                        config.cameras[i].device.string()));
      }
    }
  }

  std::optional<Input> Next() override {
    if (report_) return *std::exchange(report_, std::nullopt);
    if (!waiting_) waiting_ = lidars_->Next();
    FileCamera* const camera = CameraBeforeWaiting();
    if (camera == nullptr) return std::exchange(waiting_, std::nullopt);
    const CameraReport report = camera->JudgeNext();
    if (report.state != CameraState::kOk) return report;
    report_ = report;
    return camera->frame();
  }

  [[nodiscard]] double FractionRead() const override { return lidars_->FractionRead(); }

  [[nodiscard]] std::vector<std::string> Warnings() const override {
    std::vector<std::string> warnings = lidars_->Warnings();
    warnings.insert(warnings.end(), warnings_.begin(), warnings_.end());
    for (const FileCamera& camera : cameras_) camera.AddWarnings(warnings);
    return warnings;
  }

 private:
  // None for a real device, so that a robot's own configuration can replay a capture.
  [[nodiscard]] std::vector<ImageFile> ImagesOf(const std::filesystem::path& device) const {
    if (device.empty()) {
      const auto* const clouds = dynamic_cast<const CloudFiles*>(lidars_.get());
      if (clouds == nullptr)
        throw InputError("the camera 'kitti' needs a folder of KITTI's scans as the input");
      return FindKittiImages(clouds->files());
    }
    std::error_code cause;
    if (is_directory(device, cause)) return ListImages(device);
    if (device.string().starts_with("/dev/") || is_character_file(device, cause)) return {};
    throw InputError("the camera " + device.string() + " is no folder of images");
  }

  FileCamera* CameraBeforeWaiting() {
    if (!waiting_ || cameras_.empty()) return nullptr;
    const auto* const datagram = std::get_if<Datagram>(&*waiting_);
    const auto* const cloud = std::get_if<Cloud>(&*waiting_);
    if (datagram == nullptr && cloud == nullptr) return nullptr;
    const Instant time = datagram != nullptr ? datagram->arrival : cloud->time;
    if (!std::exchange(has_started_, true)) {
      for (FileCamera& camera : cameras_) camera.SkipUntil(time - CameraMonitor::kViewLife);
    }
    FileCamera& first = *std::ranges::min_element(cameras_, {}, &FileCamera::next_time);
    return first.next_time() <= time ? &first : nullptr;
  }

  std::unique_ptr<Recording> lidars_;
  std::vector<FileCamera> cameras_;
  std::vector<std::string> warnings_;
  std::optional<Input> waiting_;
  std::optional<CameraReport> report_;  // Of the frame just given.
  bool has_started_ = false;
};

}  // namespace

std::unique_ptr<Recording> AddImages(std::unique_ptr<Recording> lidars, const Config& config) {
  return std::make_unique<ImageReplay>(std::move(lidars), config);
}

}  // namespace lookout
