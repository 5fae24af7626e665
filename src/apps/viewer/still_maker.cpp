#include "apps/viewer/still_maker.hpp"

#include <deque>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/play.hpp"
#include "io/recordings/capture/recording.hpp"
#include "io/wire/snapshot_encoder.hpp"
#include "lookout/v1/snapshot.pb.h"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

// With no turns to go by.
constexpr Duration kLongestStill = std::chrono::milliseconds(200);

std::optional<Instant> TimeOfSensing(const Input& input) {
  if (const auto* datagram = std::get_if<Datagram>(&input)) return datagram->arrival;
  if (const auto* cloud = std::get_if<Cloud>(&input)) return cloud->time;
  if (const auto* tick = std::get_if<ClockTick>(&input)) return tick->now;
  return std::nullopt;
}

}  // namespace

class StillMaker::Run : public SceneryMaker {
 public:
  Run(const std::filesystem::path& input, const Config& config, double from_s)
      : SceneryMaker(config),
        input_(input),
        from_s_(from_s),
        recording_(OpenRecording(input, config)),
        perception_(config.perception, MakeLidarDecoder, *this),
        player_(*recording_, perception_) {}

  std::optional<Still> Next(double wanted_from_s) {
    wanted_from_s_ = wanted_from_s;
    while (stills_.empty() && !has_ended_) Advance();
    if (stills_.empty()) return std::nullopt;
    Still still = std::move(stills_.front());
    stills_.pop_front();
    return still;
  }

  [[nodiscard]] double length_s() const {
    const double fraction = recording_->FractionRead();
    return has_ended_ || fraction <= 0 ? read_s_ : read_s_ / fraction;
  }

  [[nodiscard]] std::vector<std::string> Warnings() const {
    return has_ended_ ? recording_->Warnings() : std::vector<std::string>();
  }

 private:
  void Advance() {
    const std::optional<Input> input = recording_->Next();
    if (!input) return Finish();
    if (const std::optional<Instant> time = TimeOfSensing(*input)) {
      start_ = start_.value_or(*time);
      read_s_ = Seconds(*time - *start_);
    }
    const auto* outlines = std::get_if<ZonesUpdate>(&*input);
    const bool lasts = outlines != nullptr || std::holds_alternative<LearningUpdate>(*input);
    if (read_s_ < from_s_ && !lasts) return;
    if (outlines != nullptr) SetBody(outlines->settings->body);
    if (const auto* cloud = std::get_if<Cloud>(&*input)) Add(*cloud);
    if (const auto* frame = std::get_if<CameraFrame>(&*input))
      Add(frame->camera, *frame->picture, *frame->options);
    player_.Give(*input);
  }

  void Finish() {
    has_ended_ = true;
    perception_.Finish();
    if (refusal_) throw InputError("the packets in " + input_.string() + " are " + *refusal_);
  }

  void OnSnapshot(const Snapshot& snapshot) override {
    const LidarHealth& lidar = snapshot.health.lidars.front();
    refusal_.reset();
    if (lidar.packets.decoded == 0 && lidar.packets.wrong_model > 0) refusal_ = lidar.refusal.InWords();

    // The first still is of a whole turn, and no other has a turn's seam in view.
    const bool is_starting = lidar.reasons.Has(Reason::kStarting) || lidar.reasons.Has(Reason::kNoData);
    const Duration period =
        lidar.turn_rate_hz > 0 && !is_starting ? FromSeconds(0.95 / lidar.turn_rate_hz) : kLongestStill;
    const bool is_cloud = lidar.packets.decoded == 0 && snapshot.received.has_value();
    last_still_ = last_still_.value_or(snapshot.time);
    if (!is_cloud && !has_ended_ && snapshot.time - *last_still_ < std::min(period, kLongestStill)) return;
    last_still_ = snapshot.time;

    Still& still = stills_.emplace_back();
    still.time_s = std::max(0.0, Seconds(snapshot.time - start_.value_or(snapshot.time)));
    if (still.time_s < wanted_from_s_ && !has_ended_) return;
    const std::span<const std::byte> bytes = encoder_.Encode(snapshot);
    v1::Snapshot message;
    message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    still.scenery = Make(message);
  }

  Instant StopwatchTime() override { return std::chrono::steady_clock::now(); }

  const std::filesystem::path& input_;
  double from_s_;
  double wanted_from_s_ = 0;
  std::unique_ptr<Recording> recording_;
  Perception perception_;
  Player player_;
  SnapshotEncoder encoder_{1};
  std::optional<Instant> start_;
  std::optional<Instant> last_still_;
  std::optional<std::string> refusal_;
  double read_s_ = 0;
  std::deque<Still> stills_;
  bool has_ended_ = false;
};

StillMaker::StillMaker(const std::filesystem::path& input, const Config& config, double from_s)
    : run_(std::make_unique<Run>(input, config, from_s)) {}
StillMaker& StillMaker::operator=(StillMaker&&) noexcept = default;
StillMaker::~StillMaker() = default;

std::optional<StillMaker::Still> StillMaker::Next(double wanted_from_s) { return run_->Next(wanted_from_s); }
std::vector<std::string> StillMaker::Warnings() const { return run_->Warnings(); }
double StillMaker::length_s() const { return run_->length_s(); }

}  // namespace lookout
