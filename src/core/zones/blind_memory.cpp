#include "core/zones/blind_memory.hpp"

#include <algorithm>

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr float kFarthestMemoryM = 10;

// What was known for less may have been a speck.
constexpr Duration kLeastAcquaintance = 400ms;

constexpr float kLowestMemoryM = 0.06F;

// Somebody who crouches was last seen no higher than this above the lowest beam.
constexpr float kSinkingM = 0.3F;

// A new track within this of a memory, or of its height at the rim of its cone, is taken to be it.
constexpr float kSamePlaceM = 0.35F;
constexpr float kSameHeightM = 0.25F;

bool IsLost(const Moment& moment, const TrackReport& track) {
  return track.unseen > moment.turn_period * 5 / 4;
}

float HeightOf(const Moment& moment, const TrackReport& track) {
  return track.top_m - moment.sights.front().FloorAt(track.box.centre_m);
}

// So near, too little of somebody may be in sight to tell their kind.
bool MayBePerson(const TrackReport& track, float shown_height_m) {
  constexpr std::uint32_t kFewestReturns = 50;
  return track.kind == Kind::kPedestrian ||
         (track.box.length_m > 0.15F && track.box.length_m < 1 && track.age > 1s &&
          shown_height_m > kSinkingM / 2 && track.point_count >= kFewestReturns);
}

bool IsSeen(const Moment& moment, const Eigen::Vector2f& place_m, float height_m) {
  return std::ranges::any_of(moment.sights,
                             [&](const LidarSight& sight) { return sight.Sees(place_m, 0, height_m); });
}

// Otherwise they are hidden by somebody, or have been mixed up with them. Who vanishes from full height must
// be alone at that very moment, and well apart.
bool HasFallen(const Moment& moment, const TrackReport& lost, float beam_m,
               const std::vector<TrackReport>& tracks) {
  const bool has_sunk = HeightOf(moment, lost) < beam_m + kSinkingM;
  const float elbow_room_m = has_sunk ? 0.8F : 1.5F;
  const auto is_beside = [&](const TrackReport& other) {
    return !IsLost(moment, other) && HeightOf(moment, other) > beam_m + kSinkingM && other.box.length_m < 3 &&
           (other.box.centre_m - lost.box.centre_m).norm() < elbow_room_m;
  };
  return (has_sunk || lost.unseen < 2 * moment.turn_period) &&
         IsSeen(moment, lost.box.centre_m, beam_m + kSinkingM) && std::ranges::none_of(tracks, is_beside);
}

}  // namespace

TrackReport BlindMemory::AsSeenAt(const Moment& moment, const Memory& memory) {
  const PlanarPose then = moment.pose.Inverse() * memory.pose;
  const Eigen::Isometry2f since = then.Transform().cast<float>();
  TrackReport track = memory.track;
  track.box.centre_m = since * track.box.centre_m;
  track.box.heading_rad = WrapAngle(track.box.heading_rad + static_cast<float>(then.heading_rad));
  for (Eigen::Vector2f& corner_m : track.footprint) corner_m = since * corner_m;
  track.age += moment.time - memory.time;
  track.unseen += moment.time - memory.time;
  return track;
}

bool BlindMemory::IsDisproved(const Moment& moment, const std::vector<TrackReport>& tracks, Memory& memory) {
  const TrackReport own = AsSeenAt(moment, memory);
  const auto is_it = [&](const TrackReport& track) {
    return !IsLost(moment, track) &&
           (track.id == own.id || (track.id > memory.newest_id && track.age >= kLeastAcquaintance &&
                                   (track.box.centre_m - own.box.centre_m).norm() < kSamePlaceM));
  };
  if (own.box.centre_m.norm() > 2 * kFarthestMemoryM || std::ranges::any_of(tracks, is_it)) return true;

  // If it is there still, it has a new track by the time that its place has been in sight for a while.
  if (moment.LowestBeamOver(own.box.centre_m) > memory.height_m - kGrazingM ||
      !IsSeen(moment, own.box.centre_m, memory.height_m + kSameHeightM)) {
    memory.in_sight_since.reset();
    return false;
  }
  return moment.time - memory.in_sight_since.emplace(memory.in_sight_since.value_or(moment.time)) >
         TurnAndAHalf(moment.turn_period);
}

// Each track that begins at the rim and moves away accounts for one that went in.
void BlindMemory::ForgetThoseThatCameOut(const Moment& moment, const std::vector<TrackReport>& tracks) {
  for (const TrackReport& track : tracks) {
    if (!track.moving || IsLost(moment, track)) continue;
    const Eigen::Vector2f closing_mps = track.velocity_mps - moment.twist.head<2>().cast<float>();
    const Eigen::Vector2f start_m = track.box.centre_m - closing_mps * static_cast<float>(Seconds(track.age));
    const auto is_it = [&](const Memory& memory) {
      return memory.roams && track.id > memory.newest_id && closing_mps.dot(start_m) > 0 &&
             std::abs(HeightOf(moment, track) - memory.height_m) < kSameHeightM &&
             moment.LowestBeamOver(start_m) > memory.height_m - kSameHeightM;
    };
    const auto found = std::ranges::find_if(memories_, is_it);
    if (found == memories_.end()) continue;
    memories_.erase(found);
    for (Memory& other : memories_) other.newest_id = std::max(other.newest_id, track.id);
  }
}

void BlindMemory::TakeIn(const Moment& moment, const TrackReport& track,
                         const std::vector<TrackReport>& tracks) {
  if (track.carried || track.age - track.unseen < kLeastAcquaintance ||
      track.box.centre_m.norm() > kFarthestMemoryM)
    return;
  const float height_m = HeightOf(moment, track);
  const float beam_m = moment.LowestBeamOver(track.box.centre_m);
  // Where no lidar watches at all there is no cone, and nothing is claimed.
  if (std::isinf(beam_m) || beam_m < kLowestMemoryM) return;
  // If neither it nor the vehicle has moved, the same beams have found it gone.
  const bool has_neared = track.moving || moment.last_driven >= moment.time - track.unseen;
  const bool is_person = MayBePerson(track, height_m - beam_m);
  if (is_person ? !HasFallen(moment, track, beam_m, tracks) : height_m > beam_m + kGrazingM || !has_neared)
    return;

  Memory memory{.track = track,
                .pose = moment.pose,
                .time = moment.time,
                .height_m = std::min(height_m, beam_m),
                .roams = track.moving || is_person,
                .newest_id = newest_id_};
  memory.track.remembered = true;
  memory.track.moving = false;
  memory.track.path.reset();
  memory.track.velocity_mps.setZero();
  if (memories_.size() < memories_.capacity()) return memories_.push_back(memory);
  const auto distance = [&](const Memory& one) { return AsSeenAt(moment, one).box.centre_m.norm(); };
  Memory& farthest = *std::ranges::max_element(memories_, {}, distance);
  if (distance(memory) < distance(farthest)) farthest = memory;
}

void BlindMemory::Update(const Moment& moment, std::vector<TrackReport>& tracks) {
  const auto is_remembered = [&](const TrackReport& track) {
    return std::ranges::any_of(memories_, [&](const Memory& memory) { return memory.track.id == track.id; });
  };
  for (auto memory = memories_.begin(); memory != memories_.end();)
    memory = IsDisproved(moment, tracks, *memory) ? memories_.erase(memory) : memory + 1;
  if (!moment.sights.empty()) {
    if (!memories_.empty()) ForgetThoseThatCameOut(moment, tracks);
    for (const TrackReport& track : tracks) newest_id_ = std::max(newest_id_, track.id);
    for (const TrackReport& track : tracks) {
      if (IsLost(moment, track) && !is_remembered(track)) TakeIn(moment, track, tracks);
    }
  }
  if (memories_.empty()) return;
  // Most who walk in walk on, so the tracker's guess stands for as long as it has one.
  std::erase_if(tracks, [&](const TrackReport& track) { return !track.moving && is_remembered(track); });
  for (const Memory& memory : memories_) {
    const bool coasts = std::ranges::count(tracks, memory.track.id, &TrackReport::id) > 0;
    if (!coasts && tracks.size() < kMaxTracks) tracks.push_back(AsSeenAt(moment, memory));
  }
}

std::optional<float> BlindMemory::LowestRoamer() const {
  std::optional<float> lowest_m;
  for (const Memory& memory : memories_) {
    if (memory.roams) lowest_m = std::min(lowest_m.value_or(memory.height_m), memory.height_m);
  }
  return lowest_m;
}

}  // namespace lookout
