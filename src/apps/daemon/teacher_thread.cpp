#include "apps/daemon/teacher_thread.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/named_thread.hpp"
#include "io/wire/inlet.hpp"
#include "io/wire/publisher.hpp"
#include "sensors/camera/teacher/detections_message.hpp"
#include "sensors/camera/teacher/frame_pace.hpp"
#include "sensors/camera/teacher/model_teacher.hpp"
#include "sensors/camera/video/image_codec.hpp"

namespace lookout {

struct TeacherThread::Camera {
  explicit Camera(Duration period) : pace(period) {}

  FramePace pace;
  FreshQueue<VideoFrame> newest{1};
};

struct TeacherThread::Links {
  std::optional<ModelTeacher> model;
  std::optional<Inlet> detections;
  std::optional<Publisher> frames;
};

TeacherThread::TeacherThread(const Config& config) : config_(config), links_(std::make_unique<Links>()) {
  constexpr std::int64_t kMaxDetectionsBytes = 64 << 10;
  const TeacherOptions& options = config.teacher;
  while (cameras_.size() < config.cameras.size())
    cameras_.push_back(std::make_unique<Camera>(options.frame_period));
  if (!options.model.empty()) links_->model.emplace(options.model);
  if (options.is_external)
    links_->detections.emplace(options.endpoint, config.keys, "take detections", kMaxDetectionsBytes);
  if (!options.frames_endpoint.empty())
    links_->frames.emplace(options.frames_endpoint, config.keys, "show frames");
  thread_ = StartThread("teacher", [this] { Run(); });
}

TeacherThread::~TeacherThread() { stopping_ = true; }

void TeacherThread::Offer(std::size_t camera, const VideoFrame& frame) {
  if ((links_->model || links_->frames) && cameras_[camera]->pace.Takes(frame.captured))
    cameras_[camera]->newest.Push(frame);
}

std::vector<std::string> TeacherThread::Describe() const {
  std::vector<std::string> lines;
  if (links_->model) lines.push_back("the teacher is " + config_.teacher.model.string());
  if (links_->detections) lines.push_back("taking detections on " + links_->detections->endpoint());
  if (links_->frames) lines.push_back("showing frames on " + links_->frames->endpoint());
  return lines;
}

const char* TeacherThread::NewRefusal() {
  const char* const refusal = refusal_;
  if (refusal == nullptr || std::ranges::count(told_refusals_, refusal) > 0) return nullptr;
  return told_refusals_.emplace_back(refusal);
}

void TeacherThread::Run() {
  // Boxes that come late are of no use, so it is nice rather than idle.
  constexpr int kNiceness = 15;
  constexpr std::chrono::milliseconds kRest{20};
  YieldOnWaking();
  setpriority(PRIO_PROCESS, gettid(), kNiceness);
  while (!stopping_) {
    for (std::size_t camera = 0; camera < cameras_.size(); ++camera) {
      if (const VideoFrame* frame = cameras_[camera]->newest.Pop()) Show(camera, *frame);
    }
    if (links_->frames) links_->frames->IsHeard();  // Subscribers are seen to also while no frame comes.
    if (!links_->detections) {
      std::this_thread::sleep_for(kRest);
    } else if (const auto message = links_->detections->Receive<v1::Detections>(kRest)) {
      if (const auto found = ToBoxes(*message, config_.cameras, Now())) {
        Take(*found);
      } else {
        refusal_ = "they are no Detections message with a configured camera and its calibrated size";
      }
    }
  }
}

void TeacherThread::Show(std::size_t camera, const VideoFrame& frame) {
  if (links_->frames && links_->frames->IsHeard()) {
    const std::vector<std::uint8_t> jpeg = Compress(frame);
    v1::Frame message;
    message.set_camera(camera);
    message.set_monotonic_ns(frame.captured.time_since_epoch().count());
    message.set_image(jpeg.data(), jpeg.size());
    message.set_width(frame.width_px);
    message.set_height(frame.height_px);
    const std::string bytes = message.SerializeAsString();
    links_->frames->Send(std::as_bytes(std::span(bytes)));
  }
  if (!links_->model) return;
  try {
    if (auto found = links_->model->Look(camera, config_.cameras[camera], frame)) {
      found->arrival = Now();
      Take(*found);
    }
  } catch (const std::exception&) {
    refusal_ = "the model failed on a frame";
  }
}

void TeacherThread::Take(const ImageBoxes& found) {
  if (const char* why = WhyUnusable(found)) {
    refusal_ = why;
  } else {
    boxes_.Push(found);
  }
}

}  // namespace lookout
