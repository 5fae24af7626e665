// Preloaded, this steps the wall clock of one process as the kernel would for all: a packet keeps the stamp
// that it was given on arrival. The file that CLOCK_STEP_FILE names holds a ClockStep.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <ctime>
#include <span>

#include "clock_step.hpp"

namespace {

const volatile lookout::ClockStep* step = nullptr;

[[gnu::constructor]] void MapStep() {
  const int file = open(secure_getenv("CLOCK_STEP_FILE"), O_RDONLY | O_CLOEXEC);
  step = static_cast<lookout::ClockStep*>(
      mmap(nullptr, sizeof(lookout::ClockStep), PROT_READ, MAP_SHARED, file, 0));
  close(file);
}

void Shift(timespec& time) {
  if (step != nullptr && time.tv_sec * 1'000'000'000 + time.tv_nsec >= step->at_unix_ns)
    time.tv_sec += step->by_s;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const long result = syscall(SYS_clock_gettime, clock, time);
  if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) Shift(*time);
  return static_cast<int>(result);
}

extern "C" int recvmmsg(int socket, mmsghdr* messages, unsigned int room, int flags, timespec* timeout) {
  const long count = syscall(SYS_recvmmsg, socket, messages, room, flags, timeout);
  for (mmsghdr& message : std::span(messages, count > 0 ? count : 0)) {
    msghdr* header = &message.msg_hdr;
    for (cmsghdr* item = CMSG_FIRSTHDR(header); item != nullptr; item = CMSG_NXTHDR(header, item)) {
      if (item->cmsg_level != SOL_SOCKET || item->cmsg_type != SCM_TIMESTAMPNS) continue;
      timespec stamp{};
      std::memcpy(&stamp, CMSG_DATA(item), sizeof stamp);
      Shift(stamp);
      std::memcpy(CMSG_DATA(item), &stamp, sizeof stamp);
    }
  }
  return static_cast<int>(count);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
