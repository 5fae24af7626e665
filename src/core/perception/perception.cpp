#include "core/perception/perception.hpp"

#include <algorithm>

#include "core/learning/learned_state.hpp"
#include "core/perception/ego_effects.hpp"
#include "core/perception/lidar_channel.hpp"
#include "core/perception/observations.hpp"
#include "core/perception/surroundings.hpp"

namespace lookout {
namespace {

// Work is done while the head turns, so that little is left when a snapshot falls due.
constexpr float kSweepRad = Radians(30.0F);

// A snapshot may be acted on until two more should have come, and this long after for a busy host.
constexpr Duration kValidityMargin = std::chrono::milliseconds(60);

constexpr int kMotionFitsPerTurn = 6;

std::vector<OdometryLidar> OdometryLidarsOf(const PerceptionOptions& options) {
  std::vector<OdometryLidar> lidars;
  lidars.reserve(options.lidars.size());
  for (const LidarOptions& lidar : options.lidars)
    lidars.push_back({lidar.segmenter.mount, lidar.segmenter.min_range_m, lidar.segmenter.max_range_m});
  return lidars;
}

Duration SlowestTurn(std::span<const std::unique_ptr<LidarChannel>> lidars) {
  return (*std::ranges::max_element(lidars, {}, &LidarChannel::turn_period))->turn_period();
}

}  // namespace

Perception::Perception(const PerceptionOptions& options, DecoderFactory make_decoder,
                       PerceptionObserver& observer)
    : observer_(observer),
      snapshot_period_(options.snapshot_period),
      learns_(options.learns),
      stopwatch_(observer),
      cameras_(options.camera_count),
      classifier_(options.model),
      motion_(options.motion_source, OdometryLidarsOf(options)),
      tracker_(options.lidars.size(), options.association),
      box_inboxes_(options.camera_count),
      path_weights_(PathWeightsOf(options.model.get())),
      zone_shaper_(options.zones),
      surroundings_(std::make_unique<Surroundings>(options.zones, options.lidars.size(), options.step_m,
                                                   options.starts_clear)) {
  surroundings_->map().SetBody(options.lidars.front().segmenter.body);
  for (std::size_t index = 0; index < options.lidars.size(); ++index) {
    lidars_.push_back(std::make_unique<LidarChannel>(index, options, make_decoder, observer, motion_,
                                                     surroundings_->map(), stopwatch_));
  }
  motion_.SetBody(options.lidars.front().segmenter.body);
  detections_.reserve(kUsualMostClusters);
  snapshot_.learning = options.learning;
  snapshot_.tracks.reserve(kMaxTracks);
  snapshot_.valid_for = 2 * snapshot_period_ + kValidityMargin;
}

Perception::~Perception() = default;

void Perception::Process(const Datagram& datagram) {
  LidarChannel& lidar = *lidars_.at(datagram.lidar);
  if (!lidar.Add(datagram)) return Tick(datagram.arrival);
  snapshot_.received = datagram.arrival;
  unpublished_input_ = true;
  if (datagram.arrival >= snapshot_due_) {
    Publish(lidar.newest_time());
    ScheduleAfter(datagram.arrival);
  } else if (lidar.uncollected_rad() >= kSweepRad) {
    Detect(lidar);
    Track();
  }
  FitMotionIfDue(lidar.newest_time());
  ReviewMap(lidar.newest_time());
}

void Perception::Process(const CameraReport& report) {
  cameras_.at(report.camera).Add(report);
  PassOnVeils(report.arrival);
}

void Perception::Process(const LearningUpdate& update) {
  classifier_.Swap(update.model);
  path_weights_ = PathWeightsOf(update.model.get());
  snapshot_.learning = update.status;
}

void Perception::Process(const ZonesUpdate& update) {
  zone_shaper_.SetZones(update.settings->zones);
  surroundings_->SetZones(update.settings->zones);
  motion_.SetBody(update.settings->body);
  surroundings_->map().SetBody(update.settings->body);
  for (const auto& lidar : lidars_) lidar->SetBody(update.settings->body);
}

void Perception::Process(const Confirmation& confirmation) { surroundings_->Confirm(confirmation.time); }

void Perception::Process(const SavedMap& saved) { surroundings_->Restore(saved.bytes); }

void Perception::SaveMap(std::vector<std::byte>& bytes) const {
  static_assert(kMostSavedMapBytes == WorldMap::kMostSavedBytes);
  surroundings_->map().Save(bytes);
}

void Perception::DrawGrid(PlannerGrid& grid) const {
  surroundings_->Draw(grid);
  grid.corner = motion_.InOdometryFrame(grid.corner);
}

void Perception::Process(const Cloud& cloud) {
  PassOnVeils(cloud.time);
  LidarChannel& lidar = *lidars_.at(cloud.lidar);
  lidar.Sample(cloud);
  if (cloud.time > motion_fitted_) FitMotion(cloud.time);
  lidar.Segment(cloud);
  ReviewMap(cloud.time);
  Detect(lidar);
  Track();
  snapshot_.received = cloud.time;
  snapshot_.valid_for = 2 * lidar.turn_period() + kValidityMargin;
  Publish(cloud.time);
}

void Perception::Tick(Instant now) {
  if (now < deadline()) return;
  Publish(now);
  ScheduleAfter(now);
  FitMotionIfDue(now);
}

void Perception::Finish() {
  Instant end = snapshot_.time;
  for (const auto& lidar : lidars_) {
    lidar->Finish();
    unpublished_input_ |= lidar->uncollected_rad() > 0;
    end = std::max(end, lidar->newest_time());
  }
  if (unpublished_input_) Publish(end);
}

void Perception::PassOnVeils(Instant now) {
  Directions veiled;
  for (const CameraMonitor& camera : cameras_) veiled |= camera.ViewAt(now).veiled;
  for (const auto& lidar : lidars_) lidar->SetVeiled(veiled);
}

void Perception::Detect(LidarChannel& lidar) {
  stopwatch_.Start();
  const std::span<const Cluster> clusters = lidar.Collect(motion_.estimate().twist, sweep_);
  stopwatch_.Lap(Stage::kCluster);

  detections_.clear();
  for (const Cluster& cluster : clusters)
    detections_.push_back({&cluster, classifier_.Classify(cluster), {}});
  sweep_.detections = detections_;
  stopwatch_.Lap(Stage::kClassify);
}

void Perception::Track() {
  stopwatch_.Start();
  const PlanarPose sensor{.position_m = sweep_.mount.position_m.head<2>().cast<double>()};
  sweep_.sensor_pose = motion_.estimate().PoseAt(sweep_.time) * sensor;
  for (Detection& found : detections_)
    found.sensor_pose = motion_.estimate().PoseAt(found.cluster->time) * sensor;
  // A cloud is fitted before it is tracked, so none of its poses is a guess ahead.
  sweep_.heading_doubt_rad =
      sweep_.time == motion_fitted_ && sweep_.is_whole_turn() ? 0 : motion_.heading_doubt_rad();
  tracker_.Update(sweep_);
  stopwatch_.Lap(Stage::kTrack);
  observer_.OnSweep(sweep_);
  if (learns_ && motion_.is_known() && IsFitToLearnFrom(snapshot_.health)) GiveObservations();
}

void Perception::GiveObservations() {
  for (const CleanMatch& match : tracker_.clean_matches()) {
    if (!IsDueAnObservation(match)) continue;
    observer_.OnObservation(ObservationOf(match, tracker_, motion_.steady_reset_count()));
  }
}

void Perception::TakeTeacherLabels() {
  const bool is_fit = learns_ && motion_.is_known() && IsFitToLearnFrom(snapshot_.health);
  for (const Walk& walk : is_fit ? predictor_.walks() : std::span<const Walk>()) observer_.OnWalk(walk);
  for (std::size_t camera = 0; camera < cameras_.size(); ++camera) {
    const ImageBoxes* const found = box_inboxes_[camera].Take(snapshot_.time);
    if (found == nullptr) continue;
    for (const TeacherLabel& label :
         box_matcher_.Match(*found, snapshot_, snapshot_.health.cameras[camera].view)) {
      taught_kinds_.Add(label);
      if (is_fit) observer_.OnTeacherLabel(label);
    }
  }
}

void Perception::FitMotion(Instant time) {
  stopwatch_.Start();
  const auto unfitted_s =
      static_cast<float>(motion_fitted_ == Instant::min() ? 0 : Seconds(time - motion_fitted_));
  motion_fitted_ = time;
  const std::uint32_t reset_count = motion_.steady_reset_count();
  if (motion_.Update(time, SlowestTurn(lidars_))) {
    tracker_.ForgetMotion();
    predictor_.Forget();
  }
  const MotionEstimate& estimate = motion_.estimate();
  if (motion_.steady_reset_count() != reset_count) {
    surroundings_->map().LoseTrack();
  } else if (!motion_.is_known()) {
    const Eigen::Matrix2f turn =
        Eigen::Rotation2Df(static_cast<float>(estimate.pose.heading_rad)).toRotationMatrix() * unfitted_s;
    surroundings_->map().Slip(turn * estimate.twist_covariance.topLeftCorner<2, 2>().cast<float>() *
                              turn.transpose());
  }
  stopwatch_.Lap(Stage::kOdometry);
}

void Perception::ShapeZones(Instant time) {
  if (zone_shaper_.Reshape(motion_.estimate().twist, time)) surroundings_->SetZones(zone_shaper_.zones());
}

void Perception::ReviewMap(Instant time) {
  if (!surroundings_->IsReviewDue(time)) return;
  stopwatch_.Start();
  ShapeZones(time);  // As they are now, whenever the last snapshot was.
  surroundings_->Review(time);
  stopwatch_.Lap(Stage::kMap);
}

// Only ever called once a snapshot is on its way or is not yet due, so that it delays none.
void Perception::FitMotionIfDue(Instant time) {
  if (!snapshot_.received) return;
  if (time >= motion_fitted_ + SlowestTurn(lidars_) / kMotionFitsPerTurn) FitMotion(time);
}

void Perception::Describe(std::span<const LidarChannel* const> trusted) {
  const MotionEstimate& motion = motion_.estimate();
  const PlanarPose steady_pose = motion.PoseAt(snapshot_.time);
  snapshot_.ego = {motion_.InOdometryFrame(steady_pose), motion.twist.head<2>(), motion.twist.z()};
  snapshot_.space = motion_.SpaceAt(snapshot_.time);
  tracker_.Report(snapshot_.time, {steady_pose, motion.twist.head<2>(), motion.twist.z()}, snapshot_.tracks);
  snapshot_.motion = {motion_.in_use(), motion_.is_known(), motion.twist_covariance, motion_.reset_count()};
  for (std::size_t i = 0; i < lidars_.size(); ++i) {
    if (const auto& floor = snapshot_.health.lidars[i].floor)
      MarkCarried(lidars_[i]->mount(), floor->sensor_height_m, snapshot_);
  }
  AddEgoDoubt(snapshot_);
  if (snapshot_.learning.progress.trusts_teacher) taught_kinds_.Sharpen(snapshot_);
  predictor_.Predict(path_weights_, snapshot_.time, steady_pose, snapshot_.tracks);
  stopwatch_.Lap(Stage::kTrack);
  ShapeZones(snapshot_.time);
  surroundings_->Describe(
      {snapshot_.time, steady_pose, motion.twist, !trusted.empty()}, trusted,
      [this] { return tracker_.TakeId(); }, snapshot_);
  stopwatch_.Lap(Stage::kMap);
}

void Perception::Publish(Instant time) {
  snapshot_.time = std::max(snapshot_.time, time);
  Health& health = snapshot_.health = {};
  boost::container::static_vector<const LidarChannel*, kMaxLidars> trusted;
  for (const auto& lidar : lidars_) {
    lidar->FinishIfSilent(snapshot_.time);
    if (lidar->uncollected_rad() > 0) {
      Detect(*lidar);
      Track();
    }
    if (lidar->Assess(snapshot_.time, health)) trusted.push_back(lidar.get());
  }
  for (CameraMonitor& camera : cameras_) camera.Assess(snapshot_.time, health);
  PassOnVeils(snapshot_.time);
  if (tracker_overflows_.Update(tracker_.overflow_count(), snapshot_.time) > 0)
    health.reasons.Add(Reason::kCapacity);
  const bool any_sees = health.observed.any();  // A blind lidar needs no second reason.
  if (any_sees && !motion_.is_known()) health.reasons.Add(Reason::kMotionUncertain);
  if (motion_.in_use() != motion_.wanted()) health.reasons.Add(Reason::kOdometryStale);
  health.odometry = motion_.health();
  health.commands = zone_shaper_.counts();
  SumUp(health);
  // After the status is settled: whatever the model, no track is missing.
  if (snapshot_.learning.is_fallback) health.reasons.Add(Reason::kModelRefused);

  stopwatch_.Start();
  Describe({trusted.data(), trusted.size()});
  health.stage_times = stopwatch_.Take();
  snapshot_.scan_index = lidars_.front()->scan_index();
  observer_.OnSnapshot(snapshot_);
  TakeTeacherLabels();
  ++snapshot_.sequence;
  unpublished_input_ = false;
}

// Keeps to the beat, but never catches up on snapshots that were missed.
void Perception::ScheduleAfter(Instant now) {
  snapshot_due_ += snapshot_period_;
  if (snapshot_due_ <= now) snapshot_due_ = now + snapshot_period_;
}

}  // namespace lookout
