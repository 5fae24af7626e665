#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <memory>
#include <span>

#include "core/base/time.hpp"
#include "core/perception/health.hpp"

// The system calls of video capture, so that a test can stand in for the kernel.
namespace lookout {

// Why a device has to be opened anew.
struct CameraFault : std::exception {
  explicit CameraFault(CameraState why) : state(why) {}
  static CameraFault FromErrno(int error);

  CameraState state;
};

class VideoDevice {
 public:
  virtual ~VideoDevice() = default;

  // An ioctl. Returns its errno, or 0.
  virtual int Control(unsigned long request, void* argument) = 0;

  // Valid for as long as the device is. Throws CameraFault.
  virtual std::span<const std::uint8_t> Map(std::uint32_t offset, std::size_t size) = 0;

  // Until a frame may be waiting. False if the device reports an error.
  virtual bool Wait(Duration patience) = 0;
};

class VideoSystem {
 public:
  virtual ~VideoSystem() = default;

  // Follows links anew each time. Throws CameraFault.
  virtual std::unique_ptr<VideoDevice> Open(const std::filesystem::path& path);

  virtual Instant Now();
  virtual void Sleep(Duration duration);
};

}  // namespace lookout
