#include "core/tracking/tracker.hpp"

#include <algorithm>
#include <utility>

#include "core/tracking/association.hpp"
#include "core/tracking/depth_history.hpp"
#include "core/tracking/sharing.hpp"
#include "core/tracking/track.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// Two people's middles come no closer than this, and the two halves of one are no further apart.
constexpr double kLeastSharerDistanceM = 0.3;
constexpr double kPersonReachM = 0.45;

// A share of a wall looks the same whether or not someone still stands there.
constexpr Duration kLongestShareOfLarge = 2s;

// Bounds the work. The trailers of any others must prove their own motion.
constexpr std::size_t kMostTowingVehicles = 64;

// Keeps the `count` nearest items, in no order, and tells how many it dropped.
template <typename Item, typename Distance>
std::size_t KeepNearest(std::vector<Item>& items, std::size_t count, Distance distance) {
  if (items.size() <= count) return 0;
  const std::size_t dropped = items.size() - count;
  std::ranges::nth_element(items, items.begin() + count, {}, distance);
  items.erase(items.begin() + count, items.end());
  return dropped;
}

// No share, no fragment, and no two things run together.
bool IsClean(const Sighting& sighting, const Track& track) {
  const auto count = static_cast<float>(sighting.point_count);
  return track.is_established() && !sighting.is_share && !track.WasSeenInTurnOf(sighting) &&
         static_cast<float>(sighting.points.size()) > 0.8F * count &&
         !track.IsFragment(sighting.point_count) && count < 1.6F * track.usual_point_count();
}

const OrientedBox& BoxOf(const Detection& detection) { return detection.cluster->box; }
const OrientedBox& BoxOf(const BoxDetection& detection) { return detection.box; }

}  // namespace

class Tracker::State {
 public:
  State(std::size_t lidar_count, AssociationMethod method)
      : histories_(lidar_count), association_(kMaxTracks, method) {
    detections_.reserve(2 * kMaxTracks);
    boxes_.reserve(2 * kMaxTracks);
    sightings_.reserve(kMaxTracks);
    matches_.reserve(kMaxTracks);
    newcomers_.reserve(kMaxTracks);
    clean_matches_.reserve(kMaxTracks);
    tracks_.reserve(2 * kMaxTracks);
  }

  void Update(const Sweep& sweep) {
    DepthHistory& history = histories_[sweep.lidar];
    history.Add(sweep);
    RemoveEnded(sweep.time);
    GatherSightings(sweep, detections_);
    FindTowed(sweep.sensor_pose.position_m);
    Distribute(association_.Associate(tracks_, sightings_), history);

    // A wide cluster comes only when the beam has left it, so absence is judged a little later.
    const Instant until = sweep.is_whole_turn() ? sweep.time : sweep.time - sweep.turn_period / 2;
    for (Track& track : tracks_) track.NoticeAbsence(history, until);
    StartTracks(sweep.time, sweep.sensor_pose.position_m);
  }

  void Update(const BoxFrame& frame) {
    RemoveEnded(frame.time);
    GatherSightings(frame, boxes_);
    const std::span<const Claims> claims = association_.Associate(tracks_, sightings_);
    newcomers_.clear();
    for (std::size_t i = 0; i < sightings_.size(); ++i) {
      if (const auto owner = claims[i].owner) {
        tracks_[*owner].UpdateByBox(sightings_[i], association_.DoubtOf(*owner));
      } else {
        newcomers_.push_back(&sightings_[i]);
      }
    }
    for (Track& track : tracks_) track.NoticeUndetected(frame.time);
    StartTracks(frame.time, frame.vehicle_pose.position_m);
  }

  void ForgetMotion() {
    for (DepthHistory& history : histories_) history.Forget();
    for (Track& track : tracks_) track.ForgetMotion();
  }

  [[nodiscard]] std::span<const Track> tracks() const { return tracks_; }
  [[nodiscard]] std::span<const CleanMatch> clean_matches() const { return clean_matches_; }
  std::uint64_t TakeId() { return next_id_++; }
  [[nodiscard]] std::uint64_t overflow_count() const { return overflow_count_; }

 private:
  void RemoveEnded(Instant time) {
    for (std::size_t i = tracks_.size(); i-- > 0;) {
      if (tracks_[i].IsAliveAt(time)) continue;
      tracks_[i] = tracks_.back();
      tracks_.pop_back();
    }
  }

  template <typename Frame, typename Item>
  void GatherSightings(const Frame& frame, std::vector<const Item*>& kept) {
    const auto keep_nearest = [&] {
      overflow_count_ += KeepNearest(kept, kMaxTracks, [](const Item* detection) {
        const OrientedBox& box = BoxOf(*detection);
        return box.centre_m.norm() - box.length_m / 2;
      });
    };
    kept.clear();
    for (const Item& detection : frame.detections) {
      if (kept.size() == kept.capacity()) keep_nearest();
      kept.push_back(&detection);
    }
    keep_nearest();
    sightings_.clear();
    for (const Item* detection : kept) sightings_.emplace_back(frame, *detection);
  }

  void FindTowed(const Eigen::Vector2d& sensor_m) {
    boost::container::static_vector<const Track*, kMostTowingVehicles> vehicles;
    for (const Track& track : tracks_) {
      if (track.is_moving() && track.is_vehicle() && vehicles.size() < vehicles.capacity())
        vehicles.push_back(&track);
    }
    if (vehicles.empty()) return;
    for (Track& track : tracks_) {
      if (!track.MayBeTowed()) continue;
      for (const Track* vehicle : vehicles) track.KeepUpWith(*vehicle, sensor_m);
    }
  }

  // Whatever its kind and however briefly seen: an obstacle that cannot be named is still an obstacle.
  void StartTracks(Instant time, const Eigen::Vector2d& sensor_m) {
    for (const Sighting* sighting : newcomers_) tracks_.emplace_back(next_id_++, *sighting);
    if (tracks_.size() > kMaxTracks) RemoveEnded(time);
    overflow_count_ += KeepNearest(tracks_, kMaxTracks, [&](const Track& track) {
      return (track.position_m() - sensor_m).norm() - track.length_m() / 2;
    });
  }

  // Every sighting ends up in a track or among the newcomers.
  void Distribute(std::span<const Claims> all_claims, const DepthHistory& history) {
    matches_.assign(tracks_.size(), nullptr);
    clean_matches_.clear();
    newcomers_.clear();
    for (std::size_t i = 0; i < sightings_.size(); ++i) {
      const Claims& claims = all_claims[i];
      Sighting& sighting = sightings_[i];
      if (claims.bulk) {
        std::size_t bulk = *claims.bulk;
        while (all_claims[bulk].bulk) bulk = *all_claims[bulk].bulk;
        sightings_[bulk].Absorb(sighting);
        continue;
      }
      if (!claims.guests.empty()) ServeGuests(claims, sighting, history);
      if (sighting.point_count == 0) continue;

      const auto taker = claims.host ? claims.host : claims.owner;
      if (!taker) {
        newcomers_.push_back(&sighting);
      } else if (Sighting*& match = matches_[*taker]; match != nullptr) {
        match->Absorb(sighting);
      } else {
        match = &sighting;
      }
      if (claims.host && claims.owner) tracks_[*claims.owner].End();
    }
    // A track that was ended as a fragment is revived by any fragments of its own.
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
      if (matches_[i] == nullptr) continue;
      Track& track = tracks_[i];
      const bool is_clean = IsClean(*matches_[i], track);
      track.Update(*matches_[i], history, association_.DoubtOf(i));
      if (is_clean) {
        clean_matches_.push_back({track.id(), matches_[i]->cluster, track.position_m(), track.travel_mps(),
                                  track.has_travelled()});
      }
    }
  }

  // Updates the guests with their shares of a sighting, and leaves the remainder in it.
  void ServeGuests(const Claims& claims, Sighting& sighting, const DepthHistory& history) {
    const Track* owner = claims.owner ? &tracks_[*claims.owner] : nullptr;
    const bool among_compact = owner != nullptr ? owner->is_compact() : claims.guests.size() > 1;
    const bool owner_shares = owner != nullptr && among_compact;

    boost::container::static_vector<Eigen::Vector2d, kMaxSharers> places_m;
    boost::container::static_vector<Track*, kMaxSharers> guests;
    if (owner_shares) places_m.push_back(owner->ExpectedAt(sighting.time).box.centre_m);
    for (const std::uint32_t index : claims.guests) {
      Track& guest = tracks_[index];
      const Eigen::Vector2d place_m = guest.ExpectedAt(sighting.time).box.centre_m;
      const bool has_room = std::ranges::all_of(places_m, [&](const Eigen::Vector2d& other_m) {
        return (other_m - place_m).norm() > kLeastSharerDistanceM;
      });
      if (!has_room || !(guest.may_be_person() || (owner_shares && owner->may_be_person()))) continue;
      if (!among_compact && sighting.time - guest.seen_alone() > kLongestShareOfLarge) continue;
      places_m.push_back(place_m);
      guests.push_back(&guest);
    }
    if (guests.empty()) return;

    Shares shares =
        Share(sighting, {places_m.data(), places_m.size()}, among_compact ? 2 * kPersonReachM : kPersonReachM,
              !among_compact && std::ranges::all_of(guests, &Track::is_moving) ? &history : nullptr);
    for (std::size_t i = 0; i < guests.size(); ++i) {
      Sighting& share = shares[i + (owner_shares ? 1 : 0)];
      if (share.point_count > 0) guests[i]->Update(share, history);
    }
    sighting = shares.back();
    if (!owner_shares || shares.front().point_count == 0) return;
    if (sighting.point_count > 0) shares.front().Absorb(sighting);
    sighting = shares.front();
  }

  std::vector<DepthHistory> histories_;  // By lidar.
  std::vector<Track> tracks_;
  Association association_;
  std::uint64_t next_id_ = 1;
  std::uint64_t overflow_count_ = 0;

  // Of the sweep at hand.
  std::vector<const Detection*> detections_;
  std::vector<const BoxDetection*> boxes_;
  std::vector<Sighting> sightings_;
  std::vector<Sighting*> matches_;  // By track.
  std::vector<const Sighting*> newcomers_;
  std::vector<CleanMatch> clean_matches_;
};

Tracker::Tracker(std::size_t lidar_count, AssociationMethod method)
    : state_(std::make_unique<State>(lidar_count, method)) {}
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

void Tracker::Update(const Sweep& sweep) { state_->Update(sweep); }
void Tracker::Update(const BoxFrame& frame) { state_->Update(frame); }

std::span<const CleanMatch> Tracker::clean_matches() const { return state_->clean_matches(); }

bool Tracker::HasCompany(const CleanMatch& match) const {
  constexpr double kArmsReachM = 1.6;
  constexpr double kSamePaceMps = 0.5;
  return std::ranges::any_of(state_->tracks(), [&](const Track& other) {
    return other.is_moving() && other.id() != match.track &&
           (other.position_m() - match.position_m).norm() < kArmsReachM &&
           (other.travel_mps() - match.travel_mps).norm() < kSamePaceMps;
  });
}

void Tracker::ForgetMotion() { state_->ForgetMotion(); }

void Tracker::Report(Instant time, const EgoState& ego, std::vector<TrackReport>& reports) const {
  const Viewpoint vehicle(ego.pose, Mount{});
  reports.clear();
  for (const Track& track : state_->tracks()) {
    if (track.IsAliveAt(time) && track.is_reported())
      track.Report(time, vehicle, ego.pose.heading_rad, reports.emplace_back());
  }
}

std::uint64_t Tracker::TakeId() { return state_->TakeId(); }

std::uint64_t Tracker::overflow_count() const { return state_->overflow_count(); }

}  // namespace lookout
