#include "sensors/velodyne/packet_decoder.hpp"

#include <algorithm>
#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "sensors/velodyne/arrived_packet.hpp"
#include "sensors/velodyne/calibration.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "sensors/velodyne/loss_counter.hpp"
#include "sensors/velodyne/model_recognition.hpp"
#include "sensors/velodyne/packet_unpacker.hpp"
#include "sensors/velodyne/sensor_clock.hpp"
#include "sensors/velodyne/spin_meter.hpp"

namespace lookout {

class PacketDecoder::Stream {
 public:
  explicit Stream(DecoderOptions options) : options_(std::move(options)) {
    refusal = RefusalOf(nullptr, 0);
    for (const LidarModel& each : LidarModels()) {
      if (Admits(each)) admitted_.push_back(&each);
    }
  }

  std::span<const DecodedPacket> Decode(std::span<const std::byte> datagram, Instant arrival) {
    ready_count_ = 0;
    if (IsDataPacket(datagram)) {
      ArrivedPacket packet(datagram.first<kPacketBytes>(), arrival);
      Judge(packet);
    } else if (IsPositionPacket(datagram)) {
      pps_ = static_cast<PpsState>(std::to_integer<int>(datagram[kPpsOffset]) + 1);
      pps_arrival_ = arrival;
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
      // What has been seen, decoded or refused, counts for more than a guess.
      const LidarModel* sender = LooksLikeTheLast(packet)  ? model
                                 : refusal.seen != nullptr ? refusal.seen
                                                           : GuessModel(packet);
      if (sender != nullptr && CouldHaveSent(*sender, packet)) ReleaseHeld(*sender);
    }
    RefuseHeld();
    counts.lost += losses_.Settle();
    return std::span(ready_).first(ready_count_);
  }

  [[nodiscard]] PpsState Pps(Instant now) const {
    constexpr Duration kLife = std::chrono::seconds(2);  // They come many times a second.
    return now - pps_arrival_ < kLife ? pps_ : PpsState::kUnknown;
  }

  const LidarModel* model = nullptr;
  BeamLayout beams;
  PacketCounts counts;
  RefusedSender refusal;

 private:
  static constexpr std::size_t kMaxHeld = 4;

  void Judge(ArrivedPacket& packet) {
    // A field of view has one edge to jump from.
    if (packet.layout.framing != Framing::kUnknown && packet.jump_count > 1) {
      ++counts.malformed;
      return;
    }
    packet.number = next_number_++;
    if (std::ranges::none_of(admitted_,
                             [&](const LidarModel* each) { return CouldHaveSent(*each, packet); })) {
      RefuseAtOnce(packet);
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

  [[nodiscard]] RefusedSender RefusalOf(const LidarModel* sender, std::uint8_t product) const {
    return {sender, product, options_.model, options_.calibration ? options_.calibration->model : nullptr};
  }

  [[nodiscard]] bool Admits(const LidarModel& sender) const {
    return RefusalOf(&sender, 0).cause() == RefusedSender::Cause::kNone;
  }

  // Apart from the stream, which it must not disturb. Its model is sought only to name it.
  void RefuseAtOnce(const ArrivedPacket& packet) {
    ++counts.wrong_model;
    const LidarModel* sender = last_refused_ ? RecogniseModel(*last_refused_, packet) : nullptr;
    if (sender == nullptr) {
      sender =
          refusal.seen != nullptr && CouldHaveSent(*refusal.seen, packet) ? refusal.seen : GuessModel(packet);
    }
    refusal = RefusalOf(sender, packet.product);
    last_refused_.emplace(packet);
  }

  [[nodiscard]] bool LooksLikeTheLast(const ArrivedPacket& packet) const {
    return last_ && last_->product == packet.product && last_->layout.framing == packet.layout.framing;
  }

  // Heavy loss, or a host that is starved, leaves lone packets. They are no sign of another sensor.
  [[nodiscard]] const LidarModel* SenderOf(const PacketMark& earlier, const ArrivedPacket& packet) const {
    if (const LidarModel* sender = RecogniseModel(earlier, packet)) return sender;
    return LooksLikeTheLast(packet) && AreTooFarApartToTell(*model, earlier, packet) ? model : nullptr;
  }

  void Recognise(const ArrivedPacket& packet) {
    const LidarModel* sender = held_.empty() ? nullptr : SenderOf(PacketMark(held_.back()), packet);
    if (sender == nullptr && held_.size() == kMaxHeld) {
      refusal = RefusalOf(nullptr, held_.front().product);
      held_.erase(held_.begin());
      ++counts.wrong_model;
    }
    held_.push_back(packet);
    if (sender != nullptr) ReleaseHeld(*sender);
  }

  // The last of them is from `sender`.
  void ReleaseHeld(const LidarModel& sender) {
    const PacketMark newest(held_.back());
    if (!Admits(sender)) {
      refusal = RefusalOf(&sender, newest.product);
      RefuseHeld();
      return;
    }
    const bool is_twin = options_.model != nullptr && options_.model->twin == sender.name;
    SetModel(is_twin ? *options_.model : sender);
    for (ArrivedPacket& packet : held_) {
      if (packet.product == newest.product && packet.layout.framing == newest.layout.framing) {
        Emit(packet);
      } else {
        ++counts.wrong_model;
      }
    }
    held_.clear();
  }

  void SetModel(const LidarModel& sender) {
    if (std::exchange(model, &sender) == &sender) return;
    const LidarModel unit = options_.calibration ? Calibrated(sender, options_.calibration->lasers) : sender;
    beams = unit.Beams();
    unpacker_.SetModel(unit);
    losses_ = {};
    spin_ = SpinMeter(sender);
  }

  void RefuseHeld() {
    counts.wrong_model += held_.size();
    held_.clear();
  }

  void Emit(ArrivedPacket& packet) {
    DecodedPacket& decoded = ready_[ready_count_++];
    spin_.Add(last_, packet);
    unpacker_.Unpack(packet, decoded);
    CountTurns(packet, decoded);
    decoded.number = packet.number;
    decoded.arrival = packet.arrival;
    decoded.time = clock_.Map(spin_.LastFiringStampUs(packet), packet.arrival);
    decoded.turn_period = FromSeconds(1e-6 * kAzimuthUnitsPerTurn / spin_.units_per_us());
    counts.lost += losses_.Add(packet, spin_.PacketPeriodUs(packet.layout), spin_.units_per_us(), turn_);
    ++counts.decoded;
    last_.emplace(packet);
  }

  void CountTurns(const ArrivedPacket& packet, DecodedPacket& decoded) {
    for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
      const int azimuth = packet.azimuth(block);
      if (azimuth < last_azimuth_ - kMaxStepUnits) ++turn_;
      last_azimuth_ = azimuth;
      decoded.turns[block] = turn_;
    }
  }

  DecoderOptions options_;
  std::vector<const LidarModel*> admitted_;
  boost::container::static_vector<ArrivedPacket, kMaxHeld + 1> held_;  // Until their model is known.
  std::optional<PacketMark> last_;                                     // The last that was decoded.
  std::optional<PacketMark> last_refused_;
  std::uint64_t next_number_ = 0;

  PpsState pps_ = PpsState::kUnknown;
  Instant pps_arrival_;

  PacketUnpacker unpacker_;
  SensorClock clock_;
  LossCounter losses_;
  SpinMeter spin_;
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
const RefusedSender& PacketDecoder::refusal() const { return stream_->refusal; }
PpsState PacketDecoder::Pps(Instant now) const { return stream_->Pps(now); }

}  // namespace lookout
