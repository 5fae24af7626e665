#include "sensors/camera/video/video_system.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>
#include <thread>
#include <vector>

namespace lookout {
namespace {

class KernelDevice final : public VideoDevice {
 public:
  explicit KernelDevice(const std::filesystem::path& path)
      : file_(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)) {
    if (file_ < 0) throw CameraFault::FromErrno(errno);
  }
  KernelDevice(const KernelDevice&) = delete;
  KernelDevice& operator=(const KernelDevice&) = delete;

  // A mapping that was left would keep an unplugged camera's device number taken.
  ~KernelDevice() override {
    for (const std::span<std::uint8_t> mapping : mappings_) munmap(mapping.data(), mapping.size());
    close(file_);
  }

  int Control(unsigned long request, void* argument) override {
    return TEMP_FAILURE_RETRY(ioctl(file_, request, argument)) == 0 ? 0 : errno;
  }

  std::span<const std::uint8_t> Map(std::uint32_t offset, std::size_t size) override {
    void* const start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file_, offset);
    if (start == MAP_FAILED) throw CameraFault::FromErrno(errno);
    return mappings_.emplace_back(static_cast<std::uint8_t*>(start), size);
  }

  bool Wait(Duration patience) override {
    pollfd wanted{.fd = file_, .events = POLLIN, .revents = 0};
    poll(&wanted, 1, static_cast<int>(Milliseconds(patience)));
    return (wanted.revents & (POLLERR | POLLHUP)) == 0;
  }

 private:
  int file_;
  std::vector<std::span<std::uint8_t>> mappings_;
};

}  // namespace

CameraFault CameraFault::FromErrno(int error) {
  switch (error) {
    case EACCES:
    case EPERM:
      return CameraFault(CameraState::kDenied);
    case EBUSY:
    case ENOSPC:  // Other devices have taken the USB bus's bandwidth.
      return CameraFault(CameraState::kBusy);
    case EINVAL:
    case ENOTTY:
      return CameraFault(CameraState::kUnsupportedFormat);
    case EIO:
      return CameraFault(CameraState::kFrozen);
    default:
      return CameraFault(CameraState::kMissing);
  }
}

// Merely opening a serial port or a watchdog has effects, so a wrong path is not opened.
std::unique_ptr<VideoDevice> VideoSystem::Open(const std::filesystem::path& path) {
  constexpr unsigned kVideoMajor = 81;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw CameraFault::FromErrno(errno);
  if (!S_ISCHR(status.st_mode) || major(status.st_rdev) != kVideoMajor) {
    throw CameraFault(CameraState::kUnsupportedFormat);
  }
  return std::make_unique<KernelDevice>(path);
}

Instant VideoSystem::Now() { return std::chrono::steady_clock::now(); }

void VideoSystem::Sleep(Duration duration) { std::this_thread::sleep_for(duration); }

}  // namespace lookout
