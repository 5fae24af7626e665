#pragma once

#include <array>
#include <bitset>
#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>

#include "base/time.hpp"
#include "lidar/packet_decoder.hpp"

namespace lookout {

constexpr std::size_t kMaxLidars = 8;

// Direction i holds the bearings from 5 i to 5 (i + 1) degrees, counter-clockwise from the vehicle's x axis.
constexpr std::size_t kDirectionCount = 72;
using Directions = std::bitset<kDirectionCount>;

enum class Status : std::uint8_t { kBlind, kDegraded, kOk };

enum class Reason : std::uint8_t {
  kNoData,             // Nothing arrives from a lidar.
  kBadData,            // Datagrams arrive, but none is a Velodyne data packet.
  kWrongModel,         // Packets arrive from a model that is unknown, or not the configured one.
  kNoReturns,          // Packets arrive, but next to no beam comes back.
  kDirectionsMissing,  // Some directions were not swept in the last turn, or gave no returns.
  kPacketLoss,         // Packets were lost on the way in the last second.
  kOverload,           // Packets were dropped on this host in the last second.
  kCapacity,           // There were more returns or obstacles than there is room for, in the last second.
  kStarting,           // Packets arrive, but the first turn is not yet in.
};
constexpr std::size_t kReasonCount = 9;

class Reasons {
 public:
  void Add(Reason reason) { bits_.set(static_cast<std::size_t>(reason)); }
  [[nodiscard]] bool Has(Reason reason) const { return bits_.test(static_cast<std::size_t>(reason)); }
  [[nodiscard]] bool empty() const { return bits_.none(); }
  void operator|=(const Reasons& other) { bits_ |= other.bits_; }
  bool operator==(const Reasons&) const = default;

 private:
  std::bitset<kReasonCount> bits_;
};

enum class Stage : std::uint8_t { kDecode, kGround, kCluster, kClassify, kTrack };
constexpr std::size_t kStageCount = 5;

// Indexed by Stage.
using StageTimes = std::array<Duration, kStageCount>;

// Datagrams that reached this host and were lost in it, since the start.
struct HostDrops {
  std::uint64_t socket = 0;  // The kernel's receive buffer was full.
  std::uint64_t queue = 0;   // Perception was too far behind.

  bool operator==(const HostDrops&) const = default;
};

struct LidarHealth {
  Status status = Status::kBlind;
  Reasons reasons;
  const LidarModel* model = nullptr;  // Null until it is known.
  double turn_rate_hz = 0;
  PacketCounts packets;
  HostDrops drops;
};

struct Health {
  Status status = Status::kBlind;
  Reasons reasons;
  Directions observed;
  boost::container::static_vector<LidarHealth, kMaxLidars> lidars;
  StageTimes stage_times{};  // Spent since the snapshot before.
};

}  // namespace lookout
