#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace lookout {

// All that a page shows at one instant, as it is sent. See web/frame.js for its bytes.
using FrameBytes = std::shared_ptr<const std::string>;

// Where the thread that makes frames meets the one that serves pages. It holds only the newest frame.
class Board {
 public:
  void Post(FrameBytes frame) {
    const std::scoped_lock lock(mutex_);
    frame_ = std::move(frame);
    if (on_post_) on_post_();
  }

  [[nodiscard]] FrameBytes frame() const {
    const std::scoped_lock lock(mutex_);
    return frame_;
  }

  void OnPost(std::function<void()> action) {
    const std::scoped_lock lock(mutex_);
    on_post_ = std::move(action);
  }

  // From a page, such as "pause". Only the last few are kept.
  void Ask(std::string command) {
    constexpr std::size_t kMostCommands = 16;
    const std::scoped_lock lock(mutex_);
    if (commands_.size() == kMostCommands) commands_.pop_front();
    commands_.push_back(std::move(command));
    changed_.notify_all();
  }

  // Nothing at the deadline, or sooner if the number of pages changes or the board is closed.
  std::optional<std::string> NextCommand(std::chrono::steady_clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    if (commands_.empty() && !is_closed_) changed_.wait_until(lock, deadline);
    if (commands_.empty()) return std::nullopt;
    std::string command = std::move(commands_.front());
    commands_.pop_front();
    return command;
  }

  void CountPages(int more) {
    const std::scoped_lock lock(mutex_);
    page_count_ += more;
    changed_.notify_all();
  }

  [[nodiscard]] bool is_watched() const {
    const std::scoped_lock lock(mutex_);
    return page_count_ > 0;
  }

  void Close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

  [[nodiscard]] bool is_closed() const {
    const std::scoped_lock lock(mutex_);
    return is_closed_;
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  FrameBytes frame_;
  std::function<void()> on_post_;
  std::deque<std::string> commands_;
  int page_count_ = 0;
  bool is_closed_ = false;
};

}  // namespace lookout
