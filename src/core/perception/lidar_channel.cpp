#include "core/perception/lidar_channel.hpp"

#include <algorithm>

#include "core/zones/direction_vectors.hpp"

namespace lookout {
namespace {

// A turn and a little: a cropped field of view is silent for nearly a turn, and the rate wanders.
// A head that turns slower than any lidar should is given no more time.
Duration LongestWait(Duration turn_period) {
  using std::chrono::milliseconds;
  return std::min<Duration>(turn_period, milliseconds(200)) * 11 / 10 + milliseconds(10);
}

// At a crest or a dip the plane that fits the rings misses the wheels, so a configured height is the better
// unless it is plainly wrong.
constexpr float kPlainlyWrongM = 0.16F;

// By default the vehicle frame is the first lidar's own, and heights in it say nothing of the floor.
bool HasOriginOnTheGround(const PerceptionOptions& options) {
  return options.lidars.front().segmenter.mount.position_m.z() > 0;
}

}  // namespace

LidarChannel::LidarChannel(std::size_t index, const PerceptionOptions& options, DecoderFactory make_decoder,
                           PerceptionObserver& observer, EgoMotion& motion, WorldMap& map,
                           Stopwatch& stopwatch)
    : index_(index),
      options_(options.lidars[index]),
      observer_(observer),
      motion_(motion),
      map_(map),
      stopwatch_(stopwatch),
      labels_(observer.LabelSink(index)),
      decoder_(make_decoder(options_.decoder)),
      configured_height_m_(HasOriginOnTheGround(options) ? mount().position_m.z() : 0),
      mount_check_(configured_height_m_) {
  options_.segmenter.body.reserve(kMaxBodyBoxes);
}

bool LidarChannel::Add(const Datagram& datagram) {
  drops_ = datagram.drops;
  strangers_ = datagram.strangers;
  stopwatch_.Start();
  const std::span<const RayBatch> packets = decoder_->Decode(datagram.payload, datagram.arrival);
  stopwatch_.Lap(Stage::kDecode);
  for (const ImuSample& sample : decoder_->imu_samples()) motion_.Add(sample, index_);
  Segment(packets);
  return !packets.empty();
}

void LidarChannel::Segment(std::span<const RayBatch> packets) {
  if (packets.empty()) return;
  for (const RayBatch& packet : packets) stream_watch_.Add(packet);
  const std::string_view model = decoder_->Status(packets.back().arrival).model;
  if (std::exchange(model_, model) != model) StartSegmenter(decoder_->beams());
  if (!is_stream_faulty()) {
    for (const RayBatch& packet : packets)
      motion_.Add(index_, {packet.points, packet.aims, packet.time}, packet.turn_period);
  }
  Level(packets.back().time);
  stopwatch_.Lap(Stage::kOdometry);
  for (const RayBatch& packet : packets) {
    observer_.OnRays(index_, packet);
    segmenter_->Add(packet);
  }
  const RayBatch& newest = packets.back();
  scan_index_ = newest.turn;
  newest_time_ = newest.time;
  newest_arrival_ = newest.arrival;
  turn_period_ = newest.turn_period;
  in_mid_turn_ = true;
  stopwatch_.Lap(Stage::kGround);
}

void LidarChannel::Level(Instant time) {
  // It jumps when the floor is first found. The rays that are on their way to the map do not fit it then.
  constexpr float kJumpRad = Radians(1.5F);
  const Eigen::Matrix3f before = std::exchange(tilt_, motion_.TiltAt(time));
  if (in_mid_turn_ && !has_settled() && (tilt_.row(2) - before.row(2)).norm() > kJumpRad)
    tilt_fits_from_ = time + turn_period_ / 16;
  segmenter_->SetTilt(tilt_);
}

// In the levelled frame.
Floor LidarChannel::BestFloor() const {
  const std::optional<Floor>& found = segmenter_->floor();
  if (configured_height_m_ == 0) return segmenter_->floor_finder().Assumed();
  const Eigen::Vector3f up = tilt_.col(2);
  return {configured_height_m_ / up.z(),
          found && std::abs(found->sensor_height_m - configured_height_m_) < kPlainlyWrongM / 4
              ? found->gradient
              : Eigen::Vector2f(-up.head<2>() / up.z())};
}

float LidarChannel::BlindRange(std::size_t direction) const {
  const Floor floor = BestFloor().Untilted(tilt_);
  const float descent = reach_->Descent(direction);
  const float closing = descent + floor.gradient.dot(MiddleOf(direction));
  return descent > 0 && closing > 0 ? std::max(floor.sensor_height_m, 0.0F) / closing : INFINITY;
}

void LidarChannel::OnWedge(WedgeNumber number, const Wedge& wedge, const Facts& facts) {
  if (number % kWedgeCount == 0) {
    turns_to_settle_ = std::max(turns_to_settle_ - 1, 0);
    TellMotionTheFloor();
    mount_is_wrong_ = mount_check_.Update(segmenter_->floor_finder(), tilt_, motion_.driven_m(), facts.time);
  }
  if (mount_is_wrong_ || is_stream_faulty() || facts.time < tilt_fits_from_) return;
  stopwatch_.Lap(Stage::kGround);
  if (facts.has_airborne) hazy_until_ = number + kWedgeCount / 16;
  const Visibility& visibility = segmenter_->VisibilityIn(number);
  const bool has_lost_beams = visibility.is_in_doubt && visibility.density == 0 && visibility.range_m == 0;
  const Floor floor = BestFloor();
  map_.Add(index_, number, wedge,
           {.time = facts.time,
            .turn_period = turn_period_,
            .lag_turns = segmenter_->SweepSense() == 0 && cloud_count_ == 0 ? 0.5F : 0,
            .sees = facts.sees,
            .has_lost_beams = has_lost_beams,
            .has_settled = has_settled(),
            .is_hazy = number < hazy_until_ || !visibility.is_clear() || visibility.density > 0,
            .has_flakes = hazy_until_ > 0 && number < hazy_until_ + kWedgeCount,
            .veil_m =
                visibility.is_clear() || has_lost_beams ? options_.segmenter.max_range_m : visibility.range_m,
            .lidar_height_m = floor.sensor_height_m,
            .floor_slope = floor.gradient.dot(wedge.along),
            .headroom_m = segmenter_->headroom_m()},
           {motion_.estimate().PoseAt(facts.time), static_cast<float>(motion_.HeightAt(facts.time)), tilt_});
  stopwatch_.Lap(Stage::kMap);
}

void LidarChannel::TellMotionTheFloor() {
  if (!segmenter_->floor_finder().is_in_sight()) return;
  const float floor_m = (tilt_ * mount().position_m).z() - segmenter_->floor()->sensor_height_m;
  motion_.SetFloor(configured_height_m_ > 0 && std::abs(floor_m) < kPlainlyWrongM ? 0 : floor_m);
}

void LidarChannel::Sample(const Cloud& cloud) {
  stopwatch_.Start();
  if (cloud_count_ > 0 && cloud.time > newest_time_) turn_period_ = cloud.time - newest_time_;
  motion_.Add(index_, {cloud.points, {}, cloud.time}, turn_period_);
  stopwatch_.Lap(Stage::kOdometry);
}

void LidarChannel::Segment(const Cloud& cloud) {
  stopwatch_.Start();
  // A first cloud that was cut short shows the beams badly.
  if (!segmenter_ || cloud.points.size() > 2 * beams_evidence_) {
    beams_evidence_ = cloud.points.size();
    StartSegmenter(EstimateBeamLayout(cloud.points));
  }
  stopwatch_.Lap(Stage::kDecode);
  Level(cloud.time);
  scan_index_ = cloud_count_++;
  newest_time_ = newest_arrival_ = cloud.time;
  segmenter_->AddCloud(cloud.points, cloud.time);
  stopwatch_.Lap(Stage::kGround);
}

void LidarChannel::StartSegmenter(const BeamLayout& beams) {
  if (segmenter_) segmenter_->Finish();  // So that its last returns get their labels.
  beams_ = beams;
  reach_.emplace(options_.segmenter, options_.field_of_view, beams_);
  segmenter_ =
      std::make_unique<Segmenter>(options_.segmenter, beams_, labels_, static_cast<WedgeSink*>(this));
  map_.StartLidar(index_, beams_, mount());
  segmenter_->SetVeiled(veiled_);
}

void LidarChannel::SetVeiled(const Directions& veiled) {
  if (std::exchange(veiled_, veiled) != veiled && segmenter_) segmenter_->SetVeiled(veiled);
}

void LidarChannel::SetBody(std::span<const Eigen::AlignedBox3f> body) {
  std::vector<Eigen::AlignedBox3f>& own = options_.segmenter.body;
  const auto is_same = [](const Eigen::AlignedBox3f& a, const Eigen::AlignedBox3f& b) {
    return a.isApprox(b, 0);
  };
  if (std::ranges::equal(own, body, is_same)) return;
  own.assign(body.begin(), body.end());
  if (!segmenter_) return;
  segmenter_->SetBody(options_.segmenter);
  reach_.emplace(options_.segmenter, options_.field_of_view, beams_);
}

void LidarChannel::Finish() {
  stopwatch_.Start();
  Segment(decoder_->Finish());
  if (!std::exchange(in_mid_turn_, false)) return;
  segmenter_->Finish();
  just_finished_ = true;
  stopwatch_.Lap(Stage::kGround);
}

void LidarChannel::FinishIfSilent(Instant now) {
  if (in_mid_turn_ && IsSilent(now)) Finish();
}

bool LidarChannel::IsSilent(Instant now) const { return now - newest_arrival_ > LongestWait(turn_period_); }

float LidarChannel::uncollected_rad() const {
  if (just_finished_) return kFullTurn<float>;
  return segmenter_ ? segmenter_->uncollected().span_rad : 0;
}

std::span<const Cluster> LidarChannel::Collect(const Twist& vehicle_twist, Sweep& sweep) {
  sweep.mount = Tilted(mount(), tilt_);
  const Eigen::Vector2d sensor_mps =
      VelocityAt(vehicle_twist, sweep.mount.position_m.head<2>().cast<double>());
  sweep.twist = {sensor_mps.x(), sensor_mps.y(), vehicle_twist.z()};
  segmenter_->SetTwist(sweep.twist);
  const Arc arc = segmenter_->uncollected();
  sweep.lidar = index_;
  sweep.beams = &beams_;
  sweep.turn_period = turn_period_;
  sweep.time = newest_time_;
  sweep.seconds_per_rad =
      cloud_count_ > 0 ? 0 : segmenter_->SweepSense() * Seconds(turn_period_) / kFullTurn<double>;
  sweep.from_rad = arc.from_rad;
  sweep.span_rad = arc.span_rad;
  for (std::size_t i = 0; i < kDirectionCount; ++i) {
    const Visibility& visibility = segmenter_->VisibilityAt(MiddleBearingRad(i));
    sweep.veils_m[i] = visibility.is_clear() ? kNoVeil : visibility.range_m;
  }
  just_finished_ = false;
  return segmenter_->Collect();
}

bool LidarChannel::Assess(Instant now, Health& health) {
  const DecoderStatus decoder = decoder_->Status(now);
  LidarFacts facts;
  facts.packets = decoder.packets;
  facts.refusal = decoder.refusal;
  facts.drops = drops_;
  facts.stream_fault = stream_watch_.fault();
  if (reach_) facts.expected = reach_->watched();
  if (segmenter_) {
    facts.flowing = !IsSilent(now);
    facts.started = segmenter_->started();
    facts.overflows = segmenter_->overflow_count();
  }
  // Unless the wedges fill in order, a turn is taken whole and dated to its middle, so it is half a turn old
  // from the start.
  const Duration lag = segmenter_ && segmenter_->SweepSense() == 0 ? turn_period_ / 2 : Duration::zero();
  // A cloud stands alone; what the one before it showed is no longer known.
  const Instant since = cloud_count_ > 0 ? newest_time_ : now - LongestWait(turn_period_) - lag;
  if (facts.flowing) facts.view = ViewOf(*segmenter_, since);
  facts.mount_is_wrong = facts.flowing && mount_is_wrong_;

  LidarHealth& own = health.lidars.emplace_back(monitor_.Judge(facts, now));
  own.model = model_;
  own.pps = decoder.pps;
  own.strangers = strangers_;
  if (facts.view.observed.any() && segmenter_->floor_finder().is_in_sight())
    own.floor = segmenter_->floor()->Untilted(tilt_);
  own.turn_rate_hz = facts.flowing ? 1 / Seconds(turn_period_) : 0;
  if (own.status == Status::kBlind) {
    facts.view.observed.reset();
    for (DirectionSight& sight : facts.view.visibility) sight.range_m = 0;
  }
  AddView(facts.view, health);
  return reach_ && own.status != Status::kBlind && !facts.mount_is_wrong &&
         !own.reasons.Has(Reason::kCapacity);
}

}  // namespace lookout
