#include "sensors/livox/decoder.hpp"

#include <fmt/format.h>
#include <string>

#include "sensors/common/imu_units.hpp"
#include "sensors/common/packet_order.hpp"
#include "sensors/common/sensor_clock.hpp"
#include "sensors/livox/model.hpp"
#include "sensors/livox/unpacker.hpp"

namespace lookout::livox {
namespace {

std::string_view KnownModels() {
  static const std::string names = fmt::to_string(fmt::join(ModelNames(), ", "));
  return names;
}

class StreamDecoder final : public LidarDecoder {
 public:
  explicit StreamDecoder(const DecoderOptions& options) : configured_(FindModel(options.model)) {
    rays_.Resize(kPointsPerPacket);
    rays_.turn_period = kTurnPeriod;
  }

  std::span<const RayBatch> Decode(std::span<const std::byte> datagram, Instant arrival) override {
    has_imu_sample_ = false;
    const std::optional<Packet> packet = Packet::Parse(datagram);
    if (!packet || !packet->PassesCrc()) {
      ++status_.packets.malformed;
      return {};
    }
    if (packet->type() == DataType::kImu) {
      ReadImu(*packet, arrival);
      return {};
    }
    if (!Recognise(*packet)) return {};
    const std::uint64_t number = next_number_++;
    if (!Follow(*packet)) return {};
    Emit(*packet, number, arrival);
    return {&rays_, 1};
  }

  [[nodiscard]] std::span<const ImuSample> imu_samples() const override {
    return {&imu_sample_, has_imu_sample_ ? 1U : 0U};
  }
  [[nodiscard]] const BeamLayout& beams() const override { return beams_; }
  [[nodiscard]] DecoderStatus Status(Instant /*now*/) const override { return status_; }

 private:
  void ReadImu(const Packet& packet, Instant arrival) {
    const auto values = LoadLittle<std::array<float, 6>>(packet.records(), 0);
    imu_sample_ = {clock_.MapAlongside(StampOfNanoseconds(packet.stamp_ns()), arrival), arrival,
                   Eigen::Vector3f(values[0], values[1], values[2]),
                   Eigen::Vector3f(values[3], values[4], values[5]) * kMps2PerG};
    has_imu_sample_ = imu_sample_.rate_radps.allFinite() && imu_sample_.acceleration_mps2.allFinite();
    if (!has_imu_sample_) ++status_.packets.malformed;
  }

  bool Recognise(const Packet& packet) {
    using enum RefusedSender::Cause;
    const Model* const sender = ModelWithSpan(packet.span());
    if (sender == nullptr || (configured_ != nullptr && sender != configured_)) {
      ++status_.packets.wrong_model;
      status_.refusal = sender == nullptr ? RefusedSender{kUnknownModel, "Livox", known_models_}
                                          : RefusedSender{kOtherModel, sender->name, configured_->name};
      return false;
    }
    if (sender == model_) return true;
    model_ = sender;
    status_.model = sender->name;
    beams_ = sender->Beams();
    for (std::size_t slot = 0; slot < kPointsPerPacket; ++slot) rays_.rings[slot] = slot % sender->lasers;
    last_stamp_ns_.reset();
    return true;
  }

  // Counts lost packets, and is false for a repeated one. It goes by the stamps, because the packet counter
  // is documented to restart with each frame and is reported not to.
  bool Follow(const Packet& packet) {
    if (last_stamp_ns_) {
      const PacketOrder order = PacketOrder::Of(StampGap(*last_stamp_ns_, packet.stamp_ns()),
                                                model_->point_period * std::int64_t{kPointsPerPacket});
      if (order.is_repeat) {
        ++status_.packets.repeated;
        return false;
      }
      status_.packets.lost += order.skipped;
    }
    last_stamp_ns_ = packet.stamp_ns();
    return true;
  }

  void CutTurns(const Packet& packet) {
    constexpr std::uint64_t kTurnNs = kTurnPeriod.count();
    const std::uint64_t span_ns = packet.span().count();
    const std::uint64_t first_slice = packet.stamp_ns() / kTurnNs;
    // Stamps jitter, so a packet may begin just before a cut that the last one has made.
    if (slice_ && *slice_ == first_slice + 1) {
      rays_.first_turn = rays_.turn;
      rays_.turn_start = 0;
      return;
    }
    if (slice_ && *slice_ != first_slice) ++rays_.turn;
    rays_.first_turn = rays_.turn;
    const std::uint64_t left_ns = kTurnNs - packet.stamp_ns() % kTurnNs;
    const bool is_cut = left_ns <= span_ns;
    rays_.turn_start = is_cut ? (left_ns * (kPointsPerPacket - 1) + span_ns - 1) / span_ns : 0;
    rays_.turn += is_cut ? 1 : 0;
    slice_ = first_slice + (is_cut ? 1 : 0);
  }

  void Emit(const Packet& packet, std::uint64_t number, Instant arrival) {
    Unpack(packet, rays_);
    CutTurns(packet);
    const std::uint32_t stamp_us = StampOfNanoseconds(packet.stamp_ns() + packet.span().count());
    rays_.number = number;
    rays_.first_index = number * kPointsPerPacket;
    rays_.time = clock_.Map(stamp_us, arrival);
    rays_.stamp = clock_.unwrapped_stamp();
    rays_.arrival = arrival;
    ++status_.packets.decoded;
    status_.clock_lead_s = 1e-6 * static_cast<double>(StampGapUs(StampOf(arrival), stamp_us));
  }

  const Model* configured_;
  std::string_view known_models_ = KnownModels();  // Made now, as decoding must not allocate.
  const Model* model_ = nullptr;
  BeamLayout beams_;
  SensorClock clock_;
  std::optional<std::uint64_t> last_stamp_ns_;
  std::optional<std::uint64_t> slice_;  // The open turn, counted on the sensor's clock.
  std::uint64_t next_number_ = 0;
  DecoderStatus status_;
  RayBatch rays_;
  ImuSample imu_sample_;
  bool has_imu_sample_ = false;
};

}  // namespace

std::unique_ptr<LidarDecoder> MakeDecoder(const DecoderOptions& options) {
  return std::make_unique<StreamDecoder>(options);
}

}  // namespace lookout::livox
