#include "io/recordings/capture/taught_replay.hpp"

#include <utility>

#include "sensors/camera/teacher/frame_pace.hpp"
#include "sensors/camera/teacher/model_teacher.hpp"

namespace lookout {
namespace {

class TaughtReplay final : public Recording {
 public:
  TaughtReplay(std::unique_ptr<Recording> recording, const Config& config)
      : recording_(std::move(recording)),
        teacher_(config.teacher.model),
        paces_(config.cameras.size(), FramePace(config.teacher.frame_period)) {}

  std::optional<Input> Next() override {
    if (found_) return *std::exchange(found_, std::nullopt);
    std::optional<Input> input = recording_->Next();
    const auto* const frame = input ? std::get_if<CameraFrame>(&*input) : nullptr;
    if (frame != nullptr && paces_[frame->camera].Takes(frame->picture->captured))
      found_ = teacher_.Look(frame->camera, *frame->options, *frame->picture);
    return input;
  }

  [[nodiscard]] double FractionRead() const override { return recording_->FractionRead(); }
  [[nodiscard]] std::vector<std::string> Warnings() const override { return recording_->Warnings(); }

 private:
  std::unique_ptr<Recording> recording_;
  ModelTeacher teacher_;
  std::vector<FramePace> paces_;
  std::optional<ImageBoxes> found_;
};

}  // namespace

std::unique_ptr<Recording> AddTeacher(std::unique_ptr<Recording> recording, const Config& config) {
  return std::make_unique<TaughtReplay>(std::move(recording), config);
}

}  // namespace lookout
