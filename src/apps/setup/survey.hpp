#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/perception/perception.hpp"
#include "core/rays/lidar_decoder.hpp"
#include "io/config/config.hpp"

namespace lookout {

// One turn's returns in the sensor's frame.
struct SampledTurn {
  std::vector<Point> points;
  Instant time;
  bool is_under_way = false;  // The vehicle was known to move.
};

// What one lidar was heard to send.
class LidarSurvey {
 public:
  static constexpr std::size_t kAzimuthBins = 360;

  explicit LidarSurvey(const DecoderOptions& options);

  // Its arrival is on the Unix clock.
  void Add(const Datagram& datagram);
  void Add(const Cloud& cloud);
  void Finish();

  // The configured one, unless it refused what the other could read.
  [[nodiscard]] const LidarDecoder& decoder() const {
    return fits_configuration() ? *configured_ : *automatic_;
  }
  [[nodiscard]] bool fits_configuration() const {
    return configured_->Status({}).packets.decoded > 0 || automatic_->Status({}).packets.decoded == 0;
  }

  bool is_under_way = false;
  std::uint64_t data_packets = 0;
  std::uint64_t side_packets = 0;
  std::uint64_t other_datagrams = 0;
  Duration turn_period{};
  std::bitset<kAzimuthBins> azimuths;  // That were sent, by degree.
  BeamLayout beams;
  std::vector<SampledTurn> turns;  // A few dozen at most, spread over the whole time.

 private:
  void Take(std::span<const RayBatch> packets);
  void MarkAzimuths(const RayBatch::Azimuths& sent);
  void Keep(SampledTurn turn);

  std::unique_ptr<LidarDecoder> configured_;
  std::unique_ptr<LidarDecoder> automatic_;
  SampledTurn open_turn_;
  std::uint64_t turn_count_ = 0;
  std::uint64_t stride_ = 1;
};

// What all the lidars were heard to send, and how the vehicle moved meanwhile.
class Survey : private PerceptionObserver {
 public:
  explicit Survey(const Config& config);

  void Add(const Datagram& datagram);
  void Add(const Cloud& cloud);
  void Finish();

  [[nodiscard]] const std::vector<LidarSurvey>& lidars() const { return lidars_; }

  // Far enough for all that stands still nearby to have shifted.
  [[nodiscard]] bool has_driven() const { return has_driven_; }
  [[nodiscard]] bool has_stirred() const { return has_stirred_; }

 private:
  void OnSnapshot(const Snapshot& snapshot) override;

  std::vector<LidarSurvey> lidars_;
  Perception perception_;
  bool has_driven_ = false;
  bool has_stirred_ = false;
};

}  // namespace lookout
