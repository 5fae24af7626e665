#include "sensors/ouster/decoder.hpp"

#include <optional>
#include <vector>

#include "sensors/common/packet_order.hpp"
#include "sensors/common/sensor_clock.hpp"
#include "sensors/ouster/imu_packet.hpp"
#include "sensors/ouster/metadata.hpp"
#include "sensors/ouster/unpacker.hpp"

namespace lookout::ouster {
namespace {

constexpr std::string_view kMakerName = "Ouster";

// None if too few columns are valid to tell: single stamps jitter by a tenth of a period.
std::optional<double> ColumnPeriodS(const LidarPacket& packet) {
  const std::size_t first = packet.first_valid();
  const std::size_t last = packet.last_valid();
  if (last - first < 4) return std::nullopt;
  return Seconds(StampGap(packet.StampNs(first), packet.StampNs(last))) / static_cast<double>(last - first);
}

class UncalibratedDecoder final : public LidarDecoder {
 public:
  std::span<const RayBatch> Decode(std::span<const std::byte> datagram, Instant /*arrival*/) override {
    if (LidarPacket::Parse(datagram)) {
      ++counts_.wrong_model;
    } else if (!IsImuPacket(datagram) && !IsZonePacket(datagram)) {
      ++counts_.malformed;
    }
    return {};
  }

  [[nodiscard]] const BeamLayout& beams() const override { return beams_; }

  [[nodiscard]] DecoderStatus Status(Instant /*now*/) const override {
    return {.packets = counts_, .refusal = {RefusedSender::Cause::kNoCalibration, kMakerName}};
  }

 private:
  BeamLayout beams_;
  PacketCounts counts_;
};

class UnitDecoder final : public LidarDecoder {
 public:
  explicit UnitDecoder(const Metadata& unit)
      : unit_(unit),
        unpacker_(unit),
        nominal_column_s_(1.0 / static_cast<double>(unit.columns_per_frame * unit.frames_per_s)),
        column_s_(nominal_column_s_),
        rays_(unpacker_.MakeBatch()) {
    imu_samples_.reserve(kMaxImuSamples);
  }

  std::span<const RayBatch> Decode(std::span<const std::byte> datagram, Instant arrival) override {
    imu_samples_.clear();
    const std::optional<LidarPacket> packet = LidarPacket::Parse(datagram);
    if (!packet) {
      if (IsImuPacket(datagram)) {
        ReadImuPacket(datagram, unit_, clock_, arrival, imu_samples_);
      } else if (!IsZonePacket(datagram)) {
        ++status_.packets.malformed;
      }
      return {};
    }
    if (const std::string_view misfit = Misfit(*packet); !misfit.empty()) {
      ++status_.packets.wrong_model;
      status_.refusal = {RefusedSender::Cause::kOtherCalibration, misfit, unit_.full_name};
      return {};
    }
    const std::uint64_t number = next_number_++;
    if (!Follow(*packet)) return {};
    Emit(*packet, number, arrival);
    return {&rays_, 1};
  }

  [[nodiscard]] std::span<const ImuSample> imu_samples() const override { return imu_samples_; }
  [[nodiscard]] const BeamLayout& beams() const override { return unpacker_.beams(); }
  [[nodiscard]] DecoderStatus Status(Instant /*now*/) const override { return status_; }

 private:
  struct Place {
    std::uint16_t frame = 0;
    std::int64_t packet = 0;  // Within the frame.
  };

  // Names the sender, if the metadata is not its own.
  [[nodiscard]] std::string_view Misfit(const LidarPacket& packet) const {
    constexpr std::string_view kOtherMode = "Ouster in another lidar mode";
    if (packet.bytes().size() != unit_.packet_bytes()) return "Ouster with another profile or beam count";
    if (unit_.profile->is_legacy) {
      if (!packet.EncoderFits(unit_.columns_per_frame)) return kOtherMode;
    } else {
      const Identity sender = Identity::Of(packet.bytes(), unit_.header);
      if (sender.serial != unit_.identity.serial) return "Ouster with another serial number";
      if (sender.initialization_id != unit_.identity.initialization_id)
        return "Ouster after a restart or a change of settings";
    }
    // Modes differ by factors of two.
    const double pace = ColumnPeriodS(packet).value_or(nominal_column_s_) / nominal_column_s_;
    return packet.first_index() >= unit_.columns_per_frame || pace < 0.7 || pace > 1.4 ? kOtherMode : "";
  }

  // Counts turns and lost packets. False for a repeated one.
  bool Follow(const LidarPacket& packet) {
    const Place place{packet.Frame(unit_.header),
                      static_cast<std::int64_t>(packet.first_index() / kColumnsPerPacket)};
    if (last_) {
      const std::int64_t per_frame = unit_.columns_per_frame / kColumnsPerPacket;
      const std::int64_t steps =
          static_cast<std::int16_t>(place.frame - last_->frame) * per_frame + place.packet - last_->packet;
      const Duration period = FromSeconds(kColumnsPerPacket * nominal_column_s_);
      const PacketOrder order = PacketOrder::Of(steps * period, period);
      if (order.is_repeat) {
        ++status_.packets.repeated;
        return false;
      }
      for (std::int64_t step = 1; step <= order.skipped; ++step)
        status_.packets.lost += IsInWindow((last_->packet + step) % per_frame) ? 1 : 0;
      if (place.frame != last_->frame) ++rays_.turn;
    }
    last_ = place;
    return true;
  }

  // Packets wholly outside the azimuth window are never sent.
  [[nodiscard]] bool IsInWindow(std::size_t packet) const {
    const auto [first, last] = unit_.column_window;
    const bool is_from_first = packet >= first / kColumnsPerPacket;
    const bool is_up_to_last = packet <= last / kColumnsPerPacket;
    return first <= last ? is_from_first && is_up_to_last : is_from_first || is_up_to_last;
  }

  void Emit(const LidarPacket& packet, std::uint64_t number, Instant arrival) {
    constexpr double kSmoothing = 1.0 / 32;
    column_s_ += kSmoothing * (ColumnPeriodS(packet).value_or(column_s_) - column_s_);
    unpacker_.Unpack(packet, static_cast<float>(column_s_), rays_);
    const std::uint32_t stamp_us = StampOfNanoseconds(packet.StampNs(packet.last_valid()));
    rays_.number = number;
    rays_.first_index = number * rays_.size();
    rays_.first_turn = rays_.turn;
    rays_.turn_period = FromSeconds(column_s_ * static_cast<double>(unit_.columns_per_frame));
    rays_.time = clock_.Map(stamp_us, arrival);
    rays_.stamp = clock_.unwrapped_stamp();
    rays_.arrival = arrival;

    ++status_.packets.decoded;
    status_.model = unit_.full_name;
    status_.return_mode = unit_.profile->echoes > 1 ? ReturnMode::kDual : ReturnMode::kStrongest;
    status_.clock_lead_s = 1e-6 * static_cast<double>(StampGapUs(StampOf(arrival), stamp_us));
  }

  Metadata unit_;
  Unpacker unpacker_;
  double nominal_column_s_;
  double column_s_;  // As measured lately.
  SensorClock clock_;
  std::optional<Place> last_;
  std::uint64_t next_number_ = 0;
  DecoderStatus status_;
  RayBatch rays_;
  std::vector<ImuSample> imu_samples_;
};

}  // namespace

std::unique_ptr<LidarDecoder> MakeDecoder(const DecoderOptions& options) {
  if (const auto* const unit = std::any_cast<Metadata>(&options.calibration))
    return std::make_unique<UnitDecoder>(*unit);
  return std::make_unique<UncalibratedDecoder>();
}

}  // namespace lookout::ouster
