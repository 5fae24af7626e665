#include "lidar/packet_decoder.hpp"

#include <algorithm>
#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>

#include "lidar/arrived_packet.hpp"
#include "lidar/lidar_model.hpp"
#include "lidar/loss_counter.hpp"
#include "lidar/model_recognition.hpp"
#include "lidar/packet_unpacker.hpp"
#include "lidar/sensor_clock.hpp"

namespace lookout {

class PacketDecoder::Stream {
 public:
  explicit Stream(const DecoderOptions& options)
      : candidates_(options.model != nullptr ? std::span(options.model, 1) : LidarModels()) {}

  std::span<const DecodedPacket> Decode(std::span<const std::byte> datagram, Instant arrival) {
    ready_count_ = 0;
    if (IsDataPacket(datagram)) {
      ArrivedPacket packet(datagram.first<kPacketBytes>(), arrival);
      Judge(packet);
    } else {
      ++counts.malformed;
    }
    return std::span(ready_).first(ready_count_);
  }

  std::span<const DecodedPacket> Finish() {
    ready_count_ = 0;
    // Several that are still held have had their chance to show a model's spacing.
    if (held_.size() == 1) {
      const ArrivedPacket& packet = held_.front();
      const bool same_sensor = last_ && last_->product == packet.raw.product();
      if (const LidarModel* sender = same_sensor ? model : GuessModel(candidates_, packet)) {
        ReleaseHeld(*sender, packet.raw.product());
      }
    }
    RefuseHeld();
    counts.lost += losses_.Settle();
    return std::span(ready_).first(ready_count_);
  }

  const LidarModel* model = nullptr;
  BeamLayout beams;
  PacketCounts counts;

 private:
  static constexpr std::size_t kMaxHeld = 4;

  void Judge(ArrivedPacket& packet) {
    // A field of view has one edge to jump from.
    if (packet.one_bank && packet.jump_count > 1) {
      ++counts.malformed;
      return;
    }
    packet.number = next_number_++;
    if (std::ranges::none_of(candidates_,
                             [&](const LidarModel& each) { return CouldHaveSent(each, packet); })) {
      ++counts.wrong_model;
    } else if (held_.empty() ? last_ && IsRepeated(*last_, packet)
                             : IsRepeated(PacketMark(held_.back()), packet)) {
      ++counts.repeated;
    } else if (last_ && Follows(*model, *last_, packet)) {
      RefuseHeld();  // The stream has gone on without them, so they were not part of it.
      Emit(packet);
    } else {
      Recognise(packet);
    }
  }

  void Recognise(const ArrivedPacket& packet) {
    if (!held_.empty()) {
      if (const LidarModel* sender = RecogniseModel(candidates_, PacketMark(held_.back()), packet)) {
        ReleaseHeld(*sender, packet.raw.product());
        Emit(packet);
        return;
      }
    }
    if (held_.size() == kMaxHeld) {
      held_.erase(held_.begin());
      ++counts.wrong_model;
    }
    held_.push_back(packet);
  }

  void ReleaseHeld(const LidarModel& sender, std::uint8_t product) {
    if (model != &sender) {
      model = &sender;
      beams = sender.Beams();
      unpacker_.SetModel(sender);
      losses_ = {};
      units_per_us_.reset();
    }
    for (const ArrivedPacket& packet : held_) {
      if (packet.raw.product() == product) {
        Emit(packet);
      } else {
        ++counts.wrong_model;
      }
    }
    held_.clear();
  }

  void RefuseHeld() {
    counts.wrong_model += held_.size();
    held_.clear();
  }

  void Emit(const ArrivedPacket& packet) {
    DecodedPacket& decoded = ready_[ready_count_++];
    unpacker_.Unpack(packet, decoded);
    CountTurns(packet, decoded);
    const double units_per_us = MeasureSpin(packet);
    decoded.number = packet.number;
    decoded.arrival = packet.arrival;
    decoded.time = clock_.Map(LastFiringStampUs(packet, units_per_us), packet.arrival);
    decoded.turn_period = FromSeconds(1e-6 * kAzimuthUnitsPerTurn / units_per_us);
    counts.lost += losses_.Add(packet, model->PacketPeriodUs(packet.dual_return), units_per_us, turn_);
    ++counts.decoded;
    last_.emplace(packet);
  }

  void CountTurns(const ArrivedPacket& packet, DecodedPacket& decoded) {
    for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
      const int azimuth = UnitsAhead(0, packet.raw.azimuth(block));
      if (azimuth < last_azimuth_ - kMaxStepUnits) ++turn_;
      last_azimuth_ = azimuth;
      decoded.turns[block] = turn_;
    }
  }

  // In azimuth units a microsecond. A head that has stalled is taken to turn once a second.
  double MeasureSpin(const ArrivedPacket& packet) {
    constexpr double kSlowest = 1e-6 * kAzimuthUnitsPerTurn;
    constexpr double kWeight = 1.0 / 32;
    const double measured = std::max(packet.usual_step_units / model->block_period_us, kSlowest);
    units_per_us_ = units_per_us_ ? *units_per_us_ + kWeight * (measured - *units_per_us_) : measured;
    return *units_per_us_;
  }

  [[nodiscard]] std::uint32_t LastFiringStampUs(const ArrivedPacket& packet, double units_per_us) const {
    const auto steps = static_cast<double>(packet.step_count() - 1 - packet.jump_count);
    const double after_first_us =
        steps * model->block_period_us + packet.jump_units / units_per_us + model->firing_times_us.back();
    return (packet.raw.stamp_us() + static_cast<std::int64_t>(after_first_us)) % kStampsPerHour;
  }

  std::span<const LidarModel> candidates_;
  boost::container::static_vector<ArrivedPacket, kMaxHeld> held_;  // Until their model is known.
  std::optional<PacketMark> last_;                                 // The last that was decoded.
  std::uint64_t next_number_ = 0;

  PacketUnpacker unpacker_;
  SensorClock clock_;
  LossCounter losses_;
  std::optional<double> units_per_us_;
  int last_azimuth_ = 0;
  std::uint32_t turn_ = 0;

  std::array<DecodedPacket, kMaxHeld + 1> ready_;
  std::size_t ready_count_ = 0;
};

PacketDecoder::PacketDecoder(const DecoderOptions& options) : stream_(std::make_unique<Stream>(options)) {}
PacketDecoder::PacketDecoder(PacketDecoder&&) noexcept = default;
PacketDecoder& PacketDecoder::operator=(PacketDecoder&&) noexcept = default;
PacketDecoder::~PacketDecoder() = default;

std::span<const DecodedPacket> PacketDecoder::Decode(std::span<const std::byte> datagram, Instant arrival) {
  return stream_->Decode(datagram, arrival);
}

std::span<const DecodedPacket> PacketDecoder::Finish() { return stream_->Finish(); }

const LidarModel* PacketDecoder::model() const { return stream_->model; }
const BeamLayout& PacketDecoder::beams() const { return stream_->beams; }
const PacketCounts& PacketDecoder::counts() const { return stream_->counts; }

}  // namespace lookout
