#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <thread>

#include "apps/daemon/fresh_queue.hpp"
#include "core/perception/inputs.hpp"
#include "sensors/camera/video/camera_options.hpp"

namespace lookout {

class RecordingQueue;
class TeacherThread;

// Captures, decodes and judges one camera's frames. Whatever the camera does holds up only this thread.
class CameraThread {
 public:
  static constexpr std::uint16_t kQueuedReports = 16;

  // The arguments must outlive it. `teacher` may be null.
  CameraThread(std::size_t camera, const CameraOptions& options, std::span<RecordingQueue* const> recordings,
               TeacherThread* teacher);
  ~CameraThread() { stopping_ = true; }

  // For one thread: the oldest report, or null.
  const CameraReport* NextReport() { return reports_.Pop(); }

 private:
  void Run(std::size_t camera, const CameraOptions& options, std::span<RecordingQueue* const> recordings,
           TeacherThread* teacher);

  FreshQueue<CameraReport> reports_{kQueuedReports};
  std::atomic<bool> stopping_ = false;
  std::jthread thread_;
};

}  // namespace lookout
