#include <algorithm>
#include <vector>

#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

// Follows one maker's packets, and another's only once those have stopped.
class AnyDecoder final : public LidarDecoder {
 public:
  explicit AnyDecoder(const DecoderOptions& options) : configured_(MakerFor(options)) {
    for (const Maker* maker : Makers()) {
      if (configured_ == nullptr || maker == configured_)
        candidates_.push_back({maker, maker->make_decoder(options)});
    }
    current_ = &candidates_.front();
    if (configured_ == nullptr) return;
    const auto model = std::ranges::find(configured_->models, options.model);
    if (model != configured_->models.end()) configured_model_ = *model;
  }

  std::span<const RayBatch> Decode(std::span<const std::byte> datagram, Instant arrival) override {
    const ClassifiedPacket packet = ClassifyPacket(datagram);
    const bool has_rays = packet.kind == PacketTraits::Kind::kRays;
    side_packets_ += packet.kind == PacketTraits::Kind::kSide ? 1 : 0;
    if (has_rays && packet.maker != current_->maker && configured_ == nullptr && arrival >= current_until_)
      current_ = &*std::ranges::find(candidates_, packet.maker, &Candidate::maker);

    is_skipped_ = packet.maker != nullptr && packet.maker != current_->maker;
    if (has_rays) refused_ = is_skipped_ ? packet.maker : nullptr;
    if (is_skipped_) {
      other_makers_packets_ += has_rays ? 1 : 0;
      return {};
    }
    if (has_rays) current_until_ = arrival + kPatience;
    return current_->decoder->Decode(datagram, arrival);
  }

  std::span<const RayBatch> Finish() override { return current_->decoder->Finish(); }

  [[nodiscard]] std::span<const ImuSample> imu_samples() const override {
    return is_skipped_ ? std::span<const ImuSample>() : current_->decoder->imu_samples();
  }

  [[nodiscard]] const BeamLayout& beams() const override { return current_->decoder->beams(); }

  [[nodiscard]] DecoderStatus Status(Instant now) const override {
    DecoderStatus status = current_->decoder->Status(now);
    for (const Candidate& other : candidates_) {
      if (&other != current_) status.packets += other.decoder->Status(now).packets;
    }
    status.packets.wrong_model += other_makers_packets_;
    status.packets.side = side_packets_;
    if (refused_ != nullptr) status.refusal = Refusal();
    return status;
  }

 private:
  static constexpr Duration kPatience = std::chrono::seconds(1);

  struct Candidate {
    const Maker* maker;
    std::unique_ptr<LidarDecoder> decoder;
  };

  [[nodiscard]] RefusedSender Refusal() const {
    using enum RefusedSender::Cause;
    if (configured_ == nullptr) return {kNone, refused_->name};
    if (configured_model_.empty()) return {kOtherCalibration, refused_->name, configured_->name};
    return {kOtherModel, refused_->name, configured_model_};
  }

  const Maker* configured_;
  std::string_view configured_model_;
  std::vector<Candidate> candidates_;
  Candidate* current_ = nullptr;
  Instant current_until_ = Instant::min();
  bool is_skipped_ = false;         // The last datagram.
  const Maker* refused_ = nullptr;  // Of the last packet with rays, if that was skipped.
  std::uint64_t other_makers_packets_ = 0;
  std::uint64_t side_packets_ = 0;
};

}  // namespace

std::unique_ptr<LidarDecoder> MakeLidarDecoder(const DecoderOptions& options) {
  return std::make_unique<AnyDecoder>(options);
}

}  // namespace lookout
