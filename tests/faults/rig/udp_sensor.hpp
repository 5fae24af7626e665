#pragma once

#include <netinet/in.h>

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "faults/rig/checker.hpp"
#include "faults/rig/reel.hpp"

namespace lookout {

struct SensorFault {
  std::function<bool(const RawPacket&)> loses{};
  int pace = 1;         // Times the true rate, for its head and its clock too.
  int copies = 1;       // Of each packet.
  bool is_cut = false;  // It sends, but the test knows that nothing gets through.
};

// Plays a reel to HOST:PORT in real time for as long as it exists, and keeps account of what it sends.
class UdpSensor {
 public:
  UdpSensor(const Reel& reel, const std::string& destination, const std::string& from = "127.0.0.1");
  UdpSensor(const UdpSensor&) = delete;
  UdpSensor& operator=(const UdpSensor&) = delete;
  ~UdpSensor();

  void Suffer(SensorFault fault);
  void Unplug();
  void Mend() { Suffer({}); }
  void Reboot();
  void SendFrom(const std::string& host);

  // Since the call before.
  std::vector<SentPacket> TakeSent();

 private:
  void Play(const std::stop_token& stop);
  Duration SendNext(Instant due);

  const sockaddr_in destination_;
  std::mutex mutex_;
  int socket_ = -1;
  ReelPlayer player_;
  SensorFault fault_;
  std::vector<SentPacket> sent_;
  std::jthread thread_;
};

// From HOST:PORT, in numbers.
sockaddr_in SocketAddress(const std::string& address);

}  // namespace lookout
