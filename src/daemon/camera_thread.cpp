#include "daemon/camera_thread.hpp"

#include "daemon/named_thread.hpp"
#include "daemon/recorder.hpp"
#include "daemon/teacher_thread.hpp"
#include "video/camera_feed.hpp"
#include "video/image_codec.hpp"

namespace lookout {

CameraThread::CameraThread(std::size_t camera, const CameraOptions& options, Recorder* recorder,
                           TeacherThread* teacher)
    : thread_(StartThread("camera", [this, camera, &options, recorder, teacher] {
        YieldOnWaking();
        Run(camera, options, recorder, teacher);
      })) {}

void CameraThread::Run(std::size_t camera, const CameraOptions& options, Recorder* recorder,
                       TeacherThread* teacher) {
  VideoSystem system;
  CameraFeed feed(camera, options, system);
  while (!stopping_) {
    const std::optional<CameraReport> report = feed.Poll();
    if (!report) continue;
    reports_.Push(*report);
    if (teacher != nullptr && report->state == CameraState::kOk) teacher->Offer(camera, feed.frame());
    if (recorder != nullptr && report->state == CameraState::kOk && !recorder->failure()) {
      recorder->AddFrame(camera, Compress(feed.frame()), report->captured);
    }
  }
}

}  // namespace lookout
