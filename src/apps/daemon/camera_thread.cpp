#include "apps/daemon/camera_thread.hpp"

#include "apps/daemon/named_thread.hpp"
#include "apps/daemon/recording_queue.hpp"
#include "apps/daemon/teacher_thread.hpp"
#include "sensors/camera/video/camera_feed.hpp"
#include "sensors/camera/video/image_codec.hpp"

namespace lookout {

CameraThread::CameraThread(std::size_t camera, const CameraOptions& options,
                           std::span<RecordingQueue* const> recordings, TeacherThread* teacher)
    : thread_(StartThread("camera", [this, camera, &options, recordings, teacher] {
        YieldOnWaking();
        Run(camera, options, recordings, teacher);
      })) {}

void CameraThread::Run(std::size_t camera, const CameraOptions& options,
                       std::span<RecordingQueue* const> recordings, TeacherThread* teacher) {
  VideoSystem system;
  CameraFeed feed(camera, options, system);
  while (!stopping_) {
    const std::optional<CameraReport> report = feed.Poll();
    if (!report) continue;
    reports_.Push(*report);
    if (report->state != CameraState::kOk) continue;
    if (teacher != nullptr) teacher->Offer(camera, feed.frame());
    std::vector<std::uint8_t> jpeg;
    for (RecordingQueue* recording : recordings) {
      if (!recording->wants_frames()) continue;
      if (jpeg.empty()) jpeg = Compress(feed.frame());
      recording->AddFrame(camera, jpeg, report->captured);
    }
  }
}

}  // namespace lookout
