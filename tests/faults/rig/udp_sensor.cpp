#include "faults/rig/udp_sensor.hpp"

#include <arpa/inet.h>
#include <unistd.h>

#include <utility>

namespace lookout {

sockaddr_in SocketAddress(const std::string& address) {
  const std::size_t colon = address.find(':');
  return {.sin_family = AF_INET,
          .sin_port = htons(std::stoi(address.substr(colon + 1))),
          .sin_addr = {inet_addr(address.substr(0, colon).c_str())},
          .sin_zero = {}};
}

UdpSensor::UdpSensor(const Reel& reel, const std::string& destination, const std::string& from)
    : destination_(SocketAddress(destination)), player_(reel) {
  SendFrom(from);
  thread_ = std::jthread([this](const std::stop_token& stop) { Play(stop); });
}

UdpSensor::~UdpSensor() {
  thread_ = {};
  close(socket_);
}

void UdpSensor::Suffer(SensorFault fault) {
  const std::scoped_lock lock(mutex_);
  fault_ = std::move(fault);
}

void UdpSensor::Unplug() {
  Suffer({.loses = [](const RawPacket&) { return true; }});
}

void UdpSensor::Reboot() {
  const std::scoped_lock lock(mutex_);
  player_.Reboot();
}

void UdpSensor::SendFrom(const std::string& host) {
  const std::scoped_lock lock(mutex_);
  if (socket_ >= 0) close(socket_);
  socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const sockaddr_in own = SocketAddress(host + ":0");
  if (bind(socket_, reinterpret_cast<const sockaddr*>(&own), sizeof own) != 0)
    throw std::runtime_error("cannot send from " + host);
}

std::vector<SentPacket> UdpSensor::TakeSent() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(sent_, {});
}

void UdpSensor::Play(const std::stop_token& stop) {
  for (Instant due = Instant::clock::now(); !stop.stop_requested(); due += SendNext(due))
    std::this_thread::sleep_until(due);
}

// The lock is held from the sending to the account of it, so that no snapshot can be checked in between.
Duration UdpSensor::SendNext(Instant due) {
  const std::scoped_lock lock(mutex_);
  const Instant from = Instant::clock::now();
  const ReelPacket packet = player_.Next(from);
  if (!fault_.loses || !fault_.loses(packet.raw)) {
    for (int copy = 0; copy < fault_.copies; ++copy) {
      sendto(socket_, packet.raw.bytes().data(), kPacketBytes, MSG_DONTWAIT,
             reinterpret_cast<const sockaddr*>(&destination_), sizeof destination_);
    }
    const Instant until = Instant::clock::now();
    if (!fault_.is_cut) sent_.push_back({packet.truth, from, until, until - due});
  }
  return Reel::kPacketPeriod / fault_.pace;
}

}  // namespace lookout
