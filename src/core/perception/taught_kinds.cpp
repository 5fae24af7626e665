#include "core/perception/taught_kinds.hpp"

#include <algorithm>
#include <cmath>

#include "core/perception/box_matcher.hpp"

namespace lookout {
namespace {

using KindArray = Eigen::Array<float, kKindCount, 1>;

// It bridges a few frames that are missed, but not the time in which a track may pass to something else.
KindArray FadedVotes(const KindProbabilities& votes, Duration age) {
  constexpr double kFadingS = 2;
  return KindArray(votes.data()) * static_cast<float>(std::exp(-std::max(0.0, Seconds(age)) / kFadingS));
}

}  // namespace

void TaughtKinds::Add(const TeacherLabel& label) {
  if (label.kind == Kind::kUnknown) return;
  if (!std::ranges::binary_search(votes_, label.track, {}, &Votes::track)) {
    if (votes_.size() == kMostTracks) votes_.erase(std::ranges::min_element(votes_, {}, &Votes::time));
    votes_.push_back({label.track, label.time});
    std::ranges::sort(votes_, {}, &Votes::track);
  }
  Votes& votes = *std::ranges::lower_bound(votes_, label.track, {}, &Votes::track);
  KindArray::Map(votes.by_kind.data()) = FadedVotes(votes.by_kind, label.time - votes.time);
  votes.by_kind[static_cast<std::size_t>(label.kind)] += label.probability;
  votes.time = std::max(votes.time, label.time);
}

void TaughtKinds::Sharpen(Snapshot& snapshot) const {
  for (TrackReport& track : snapshot.tracks) {
    const auto votes = std::ranges::lower_bound(votes_, track.id, {}, &Votes::track);
    if (votes == votes_.end() || votes->track != track.id || track.carried) continue;
    KindArray shares = FadedVotes(votes->by_kind, snapshot.time - votes->time);
    shares *= kMostWeight / std::max(1.0F, shares.sum());
    for (const Kind kind : {Kind::kPedestrian, Kind::kCyclist, Kind::kVehicle}) {
      if (!FitsKind(track, kind)) shares[static_cast<int>(kind)] = 0;
    }
    auto probabilities = KindArray::Map(track.kind_probabilities.data());
    probabilities = (1 - shares.sum()) * probabilities + shares;
    track.kind = Likeliest(track.kind_probabilities);
  }
}

}  // namespace lookout
