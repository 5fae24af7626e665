#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/time.hpp"
#include "io/config/config.hpp"

namespace lookout {

struct ReceivedDatagram {
  std::size_t lidar = 0;
  std::uint64_t number = 0;        // Counts this lidar's datagrams, from 0.
  std::uint64_t socket_drops = 0;  // At this lidar's data port, before this one.
  Instant arrival;                 // By the kernel's stamp. At one port it never runs backwards.
  std::uint32_t sender = 0;
  std::span<const std::byte> payload;  // It belongs to the receiver, and lasts as long as its batch.
};

// A socket as the kernel granted it.
struct BoundPort {
  ListenAddress address;
  int buffer_bytes = 0;
  std::optional<std::uint32_t> sender{};  // The one that is configured.
  bool lacks_address = false;             // No interface had it at the start. It is heard once one does.
};

// Reads the lidars' UDP ports, and tells whose each datagram is.
class Receiver {
 public:
  // Holds about two seconds of an HDL-32E, or half a second of a VLS-128.
  static constexpr int kWantedBufferBytes = 4 << 20;

  // At least one, in order of arrival.
  using Batch = std::span<const ReceivedDatagram* const>;

  // Takes a batch, and says until when the next may be left to gather in the kernel.
  using Deliver = std::function<Instant(Batch)>;

  // Throws InputError if a configured address is in use or cannot be bound.
  explicit Receiver(std::span<const LidarInlet> inlets);
  ~Receiver();

  // Until Stop() is called, which any thread may do. Sleeps while nothing arrives.
  void Run(const Deliver& deliver);
  void Stop();

  // So far. Any thread may ask.
  [[nodiscard]] Strangers strangers(std::size_t lidar) const;

  // Rises several times a second while Run() is not stuck, also if nothing arrives. Any thread may ask.
  [[nodiscard]] std::uint64_t pulse() const;

  // By lidar.
  [[nodiscard]] const std::vector<BoundPort>& ports() const { return ports_; }

  // For the log: addresses that are missing, and where position packets are heard or why they are not.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  class Sockets;

  void OpenPositionPorts(std::span<const LidarInlet> inlets);

  std::vector<BoundPort> ports_;
  std::vector<std::string> notes_;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace lookout
