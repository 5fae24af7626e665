#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "apps/daemon/fresh_queue.hpp"
#include "core/perception/image_boxes.hpp"
#include "io/config/config.hpp"
#include "sensors/camera/video/video_frame.hpp"

namespace lookout {

// Shows frames to the teacher, be that a model or another program, and collects its boxes. It runs at a low
// priority, and nobody waits for it.
class TeacherThread {
 public:
  static constexpr std::uint16_t kQueuedBoxes = 16;

  // `config` must outlive it. Throws InputError if the model cannot be loaded or an endpoint cannot be bound.
  explicit TeacherThread(const Config& config);
  ~TeacherThread();

  // For that camera's thread. Only a frame that is due is copied.
  void Offer(std::size_t camera, const VideoFrame& frame);

  // For one thread: the oldest, or null.
  const ImageBoxes* NextBoxes() { return boxes_.Pop(); }

  // For the log.
  [[nodiscard]] std::vector<std::string> Describe() const;

  // Why boxes were last refused, or null. For one thread, to which it tells each cause once.
  const char* NewRefusal();

 private:
  struct Camera;
  struct Links;

  void Run();
  void Show(std::size_t camera, const VideoFrame& frame);
  void Take(const ImageBoxes& found);

  const Config& config_;
  std::vector<std::unique_ptr<Camera>> cameras_;
  std::unique_ptr<Links> links_;
  FreshQueue<ImageBoxes> boxes_{kQueuedBoxes};
  std::atomic<const char*> refusal_ = nullptr;
  std::vector<const char*> told_refusals_;
  std::atomic<bool> stopping_ = false;
  std::jthread thread_;
};

}  // namespace lookout
