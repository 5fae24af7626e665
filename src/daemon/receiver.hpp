#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/time.hpp"
#include "config/config.hpp"
#include "lidar/decoded_packet.hpp"

namespace lookout {

struct ReceivedDatagram {
  std::size_t lidar = 0;
  std::uint64_t number = 0;        // Counts what was read from this lidar's socket, from 0.
  std::uint64_t socket_drops = 0;  // Before this one, in all.
  Instant arrival;                 // By the kernel's stamp. For one lidar it never runs backwards.
  std::size_t size = 0;
  // A longer datagram is cut, but not to a size that would pass for a packet's.
  std::array<std::byte, kPacketBytes + 1> bytes{};

  [[nodiscard]] std::span<const std::byte> payload() const { return std::span(bytes).first(size); }
};

// A socket as the kernel granted it.
struct BoundPort {
  ListenAddress address;
  int buffer_bytes = 0;
};

// Reads the lidars' UDP ports.
class Receiver {
 public:
  // Holds about two seconds of an HDL-32E.
  static constexpr int kWantedBufferBytes = 4 << 20;

  // At least one, in order of arrival.
  using Batch = std::span<const ReceivedDatagram* const>;

  // Takes a batch, and says until when the next may be left to gather in the kernel.
  using Deliver = std::function<Instant(Batch)>;

  // Throws InputError if an address is in use or cannot be bound.
  explicit Receiver(std::span<const ListenAddress> addresses);
  ~Receiver();

  // Until Stop() is called, which any thread may do. Sleeps while nothing arrives.
  void Run(const Deliver& deliver);
  void Stop();

  [[nodiscard]] const std::vector<BoundPort>& ports() const { return ports_; }

 private:
  class Sockets;
  std::vector<BoundPort> ports_;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace lookout
