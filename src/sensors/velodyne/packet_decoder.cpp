#include "sensors/velodyne/packet_decoder.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "sensors/common/sensor_clock.hpp"
#include "sensors/velodyne/arrived_packet.hpp"
#include "sensors/velodyne/calibration.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "sensors/velodyne/loss_counter.hpp"
#include "sensors/velodyne/model_recognition.hpp"
#include "sensors/velodyne/packet_unpacker.hpp"
#include "sensors/velodyne/spin_meter.hpp"

namespace lookout {

class VelodyneDecoder::Stream {
 public:
  explicit Stream(const DecoderOptions& options) : configured_(FindLidarModel(options.model)) {
    if (const auto* const given = std::any_cast<Calibration>(&options.calibration)) calibration_ = *given;
    for (RayBatch& batch : ready_) batch.Resize(kSlotsPerPacket);
    Refuse(nullptr, 0);
    for (const LidarModel& each : LidarModels()) {
      if (Admits(each)) admitted_.push_back(&each);
    }
  }

  std::span<const RayBatch> Decode(std::span<const std::byte> datagram, Instant arrival) {
    ready_count_ = 0;
    if (IsDataPacket(datagram)) {
      ArrivedPacket packet(datagram.first<kPacketBytes>(), arrival);
      Judge(packet);
    } else if (IsPositionPacket(datagram)) {
      pps_ = static_cast<PpsState>(std::to_integer<int>(datagram[kPpsOffset]) + 1);
      pps_arrival_ = arrival;
    } else {
      ++counts_.malformed;
    }
    return std::span(ready_).first(ready_count_);
  }

  std::span<const RayBatch> Finish() {
    ready_count_ = 0;
    // Several that are still held have had their chance to show a model's spacing.
    if (held_.size() == 1) {
      const ArrivedPacket& packet = held_.front();
      // What has been seen, decoded or refused, counts for more than a guess.
      const LidarModel* sender = LooksLikeTheLast(packet)    ? model_
                                 : refused_model_ != nullptr ? refused_model_
                                                             : GuessModel(packet);
      if (sender != nullptr && CouldHaveSent(*sender, packet)) ReleaseHeld(*sender);
    }
    RefuseHeld();
    counts_.lost += losses_.Settle();
    return std::span(ready_).first(ready_count_);
  }

  [[nodiscard]] DecoderStatus Status(Instant now) const {
    constexpr Duration kPpsLife = std::chrono::seconds(2);  // Position packets come many times a second.
    return {.model = model_ != nullptr ? model_->name : "",
            .packets = counts_,
            .refusal = refusal_,
            .pps = now - pps_arrival_ < kPpsLife ? pps_ : PpsState::kUnknown,
            .return_mode = return_mode_,
            .clock_lead_s = clock_lead_s_};
  }

  [[nodiscard]] const BeamLayout& beams() const { return beams_; }

 private:
  static constexpr std::size_t kMaxHeld = 4;

  void Judge(ArrivedPacket& packet) {
    // A field of view has one edge to jump from.
    if (packet.layout.framing != Framing::kUnknown && packet.jump_count > 1) {
      ++counts_.malformed;
      return;
    }
    packet.number = next_number_++;
    if (std::ranges::none_of(admitted_,
                             [&](const LidarModel* each) { return CouldHaveSent(*each, packet); })) {
      RefuseAtOnce(packet);
    } else if (held_.empty() ? last_ && IsRepeated(*last_, packet)
                             : IsRepeated(PacketMark(held_.back()), packet)) {
      ++counts_.repeated;
    } else if (last_ && Follows(*model_, *last_, packet)) {
      RefuseHeld();  // The stream has gone on without them, so they were not part of it.
      Emit(packet);
    } else {
      Recognise(packet);
    }
  }

  [[nodiscard]] RefusedSender RefusalOf(const LidarModel* sender, std::uint8_t product) const {
    using enum RefusedSender::Cause;
    static const std::string known = fmt::to_string(fmt::join(LidarModelNames(), ", "));
    if (sender == nullptr) return {kUnknownModel, "", known, product};
    if (configured_ != nullptr && configured_->family() != sender->family())
      return {kOtherModel, sender->name, configured_->name,
              product == sender->product ? product : std::uint8_t{0}};
    if (calibration_ && calibration_->model->family() != sender->family())
      return {kOtherCalibration, sender->name, calibration_->model->name};
    return {!calibration_ && sender->needs_calibration() ? kNoCalibration : kNone, sender->name};
  }

  [[nodiscard]] bool Admits(const LidarModel& sender) const {
    return RefusalOf(&sender, 0).cause == RefusedSender::Cause::kNone;
  }

  void Refuse(const LidarModel* sender, std::uint8_t product) {
    refused_model_ = sender;
    refusal_ = RefusalOf(sender, product);
  }

  // Apart from the stream, which it must not disturb. Its model is sought only to name it.
  void RefuseAtOnce(const ArrivedPacket& packet) {
    ++counts_.wrong_model;
    const LidarModel* sender = last_refused_ ? RecogniseModel(*last_refused_, packet) : nullptr;
    if (sender == nullptr) {
      sender = refused_model_ != nullptr && CouldHaveSent(*refused_model_, packet) ? refused_model_
                                                                                   : GuessModel(packet);
    }
    Refuse(sender, packet.product);
    last_refused_.emplace(packet);
  }

  [[nodiscard]] bool LooksLikeTheLast(const ArrivedPacket& packet) const {
    return last_ && last_->product == packet.product && last_->layout.framing == packet.layout.framing;
  }

  // Heavy loss, or a host that is starved, leaves lone packets. They are no sign of another sensor.
  [[nodiscard]] const LidarModel* SenderOf(const PacketMark& earlier, const ArrivedPacket& packet) const {
    if (const LidarModel* sender = RecogniseModel(earlier, packet)) return sender;
    return LooksLikeTheLast(packet) && AreTooFarApartToTell(*model_, earlier, packet) ? model_ : nullptr;
  }

  void Recognise(const ArrivedPacket& packet) {
    const LidarModel* sender = held_.empty() ? nullptr : SenderOf(PacketMark(held_.back()), packet);
    if (sender == nullptr && held_.size() == kMaxHeld) {
      Refuse(nullptr, held_.front().product);
      held_.erase(held_.begin());
      ++counts_.wrong_model;
    }
    held_.push_back(packet);
    if (sender != nullptr) ReleaseHeld(*sender);
  }

  // The last of them is from `sender`.
  void ReleaseHeld(const LidarModel& sender) {
    const PacketMark newest(held_.back());
    if (!Admits(sender)) {
      Refuse(&sender, newest.product);
      RefuseHeld();
      return;
    }
    const bool is_twin = configured_ != nullptr && configured_->twin == sender.name;
    SetModel(is_twin ? *configured_ : sender);
    for (ArrivedPacket& packet : held_) {
      if (packet.product == newest.product && packet.layout.framing == newest.layout.framing) {
        Emit(packet);
      } else {
        ++counts_.wrong_model;
      }
    }
    held_.clear();
  }

  void SetModel(const LidarModel& sender) {
    if (std::exchange(model_, &sender) == &sender) return;
    const LidarModel unit = calibration_ ? Calibrated(sender, calibration_->lasers) : sender;
    beams_ = unit.Beams();
    unpacker_.SetModel(unit);
    losses_ = {};
    spin_ = SpinMeter(sender);
  }

  void RefuseHeld() {
    counts_.wrong_model += held_.size();
    held_.clear();
  }

  void Emit(ArrivedPacket& packet) {
    RayBatch& decoded = ready_[ready_count_++];
    spin_.Add(last_, packet);
    unpacker_.Unpack(packet, spin_, decoded);
    CountTurns(packet, decoded);
    decoded.number = packet.number;
    decoded.first_index = packet.number * kSlotsPerPacket;
    decoded.arrival = packet.arrival;
    decoded.time = clock_.Map(spin_.LastFiringStampUs(packet), packet.arrival);
    decoded.stamp = packet.layout.has_stamp() ? std::optional(clock_.unwrapped_stamp()) : std::nullopt;
    decoded.turn_period = FromSeconds(1e-6 * kAzimuthUnitsPerTurn / spin_.units_per_us());
    counts_.lost += losses_.Add(packet, spin_.PacketPeriodUs(packet.layout), spin_.units_per_us(), turn_);
    ++counts_.decoded;
    last_.emplace(packet);
    if (!packet.layout.has_product()) return;
    return_mode_ = packet.raw.return_mode();
    clock_lead_s_ = 1e-6 * static_cast<double>(StampGapUs(StampOf(packet.arrival), packet.stamp_us));
  }

  void CountTurns(const ArrivedPacket& packet, RayBatch& decoded) {
    for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
      const int azimuth = packet.azimuth(block);
      const bool wraps = azimuth < last_azimuth_ - kMaxStepUnits;
      last_azimuth_ = azimuth;
      if (wraps) ++turn_;
      if (wraps || block == 0) decoded.turn_start = block * kChannelsPerBlock;
      if (block == 0) decoded.first_turn = turn_;
    }
    decoded.turn = turn_;
  }

  const LidarModel* configured_;
  std::optional<Calibration> calibration_;
  const LidarModel* model_ = nullptr;
  const LidarModel* refused_model_ = nullptr;
  BeamLayout beams_;
  PacketCounts counts_;
  RefusedSender refusal_;
  std::optional<ReturnMode> return_mode_;
  std::optional<double> clock_lead_s_;

  std::vector<const LidarModel*> admitted_;
  boost::container::static_vector<ArrivedPacket, kMaxHeld + 1> held_;  // Until their model_ is known.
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

  std::array<RayBatch, kMaxHeld + 1> ready_;
  std::size_t ready_count_ = 0;
};

VelodyneDecoder::VelodyneDecoder(const DecoderOptions& options)
    : stream_(std::make_unique<Stream>(options)) {}
VelodyneDecoder::VelodyneDecoder(VelodyneDecoder&&) noexcept = default;
VelodyneDecoder& VelodyneDecoder::operator=(VelodyneDecoder&&) noexcept = default;
VelodyneDecoder::~VelodyneDecoder() = default;

std::span<const RayBatch> VelodyneDecoder::Decode(std::span<const std::byte> datagram, Instant arrival) {
  return stream_->Decode(datagram, arrival);
}

std::span<const RayBatch> VelodyneDecoder::Finish() { return stream_->Finish(); }

const BeamLayout& VelodyneDecoder::beams() const { return stream_->beams(); }
DecoderStatus VelodyneDecoder::Status(Instant now) const { return stream_->Status(now); }

}  // namespace lookout
