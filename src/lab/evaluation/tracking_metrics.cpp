#include "lab/evaluation/tracking_metrics.hpp"

#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace lookout {
namespace {

using ObjectAndTrack = std::pair<int, std::uint64_t>;
using PairCounts = std::map<ObjectAndTrack, double>;

// For how many frames each was there.
struct Lifetimes {
  std::map<int, double> objects;
  std::map<std::uint64_t, double> tracks;

  [[nodiscard]] double Jaccard(const ObjectAndTrack& pair, double shared) const {
    return shared / (objects.at(pair.first) + tracks.at(pair.second) - shared);
  }
};

ObjectAndTrack IdsOf(const TrackedFrame& frame, const Pairing& pair) {
  return {frame.objects[pair.row], frame.tracks[pair.column]};
}

// The pairs, with their similarity, whose gains add up to the most.
std::vector<Pairing> MatchesOf(const TrackedFrame& frame, const auto& gain_of) {
  std::vector<Pairing> offers = frame.alike;
  for (Pairing& offer : offers) offer.gain = gain_of(IdsOf(frame, offer), offer.gain);
  const auto columns = BestPairs(frame.objects.size(), frame.tracks.size(), offers);
  std::vector<Pairing> matches = frame.alike;
  std::erase_if(matches, [&](const Pairing& pair) { return columns[pair.row] != pair.column; });
  return matches;
}

void CountClear(std::span<const TrackedFrame> frames, TrackingCounts& counts) {
  constexpr float kKeepsItsTrack = 100;
  std::map<int, std::uint64_t> last_tracks;
  std::set<ObjectAndTrack> previous_frame;
  for (const TrackedFrame& frame : frames) {
    const auto matches = MatchesOf(frame, [&](const ObjectAndTrack& ids, float similarity) {
      if (similarity < kMatchingSimilarity) return 0.0F;
      return similarity + (previous_frame.contains(ids) ? kKeepsItsTrack : 0);
    });
    previous_frame.clear();
    for (const Pairing& match : matches) {
      const ObjectAndTrack ids = IdsOf(frame, match);
      ++counts.clear.right;
      counts.similarity_sum += match.gain;
      if (std::exchange(last_tracks.insert(ids).first->second, ids.second) != ids.second) ++counts.switches;
      previous_frame.insert(ids);
    }
  }
}

double CountIdentityMatches(std::span<const TrackedFrame> frames) {
  PairCounts together;
  for (const TrackedFrame& frame : frames) {
    for (const Pairing& pair : frame.alike) {
      if (pair.gain >= kMatchingSimilarity) ++together[IdsOf(frame, pair)];
    }
  }
  std::map<int, Eigen::Index> rows;
  std::map<std::uint64_t, Eigen::Index> columns;
  std::vector<Pairing> offers;
  for (const auto& [ids, count] : together) {
    offers.push_back({rows.emplace(ids.first, rows.size()).first->second,
                      columns.emplace(ids.second, columns.size()).first->second, static_cast<float>(count)});
  }
  const auto chosen = BestPairs(rows.size(), columns.size(), offers);
  double matches = 0;
  for (const Pairing& offer : offers) matches += chosen[offer.row] == offer.column ? offer.gain : 0;
  return matches;
}

// For how many frames each pair went together, where rivals share a frame by their similarity.
PairCounts Alignments(std::span<const TrackedFrame> frames) {
  PairCounts alignments;
  for (const TrackedFrame& frame : frames) {
    std::vector<float> row_sums(frame.objects.size());
    std::vector<float> column_sums(frame.tracks.size());
    for (const Pairing& pair : frame.alike) {
      row_sums[pair.row] += pair.gain;
      column_sums[pair.column] += pair.gain;
    }
    for (const Pairing& pair : frame.alike)
      alignments[IdsOf(frame, pair)] +=
          pair.gain / (row_sums[pair.row] + column_sums[pair.column] - pair.gain);
  }
  return alignments;
}

void CountHota(std::span<const TrackedFrame> frames, const Lifetimes& lifetimes, TrackingCounts& counts) {
  const PairCounts alignments = Alignments(frames);
  const auto gain_of = [&](const ObjectAndTrack& ids, float similarity) {
    return static_cast<float>(lifetimes.Jaccard(ids, alignments.at(ids))) * similarity;
  };
  std::map<ObjectAndTrack, std::array<double, TrackingCounts::kLevels>> matches;
  for (const TrackedFrame& frame : frames) {
    for (const Pairing& match : MatchesOf(frame, gain_of)) {
      auto& by_level = matches[IdsOf(frame, match)];
      for (std::size_t level = 0; level < by_level.size(); ++level)
        by_level[level] += match.gain >= TrackingCounts::Threshold(level) ? 1 : 0;
    }
  }
  for (const auto& [ids, by_level] : matches) {
    for (std::size_t level = 0; level < by_level.size(); ++level) {
      counts.detection[level].right += by_level[level];
      counts.association_sum[level] += by_level[level] * lifetimes.Jaccard(ids, by_level[level]);
    }
  }
}

}  // namespace

TrackingCounts& TrackingCounts::operator+=(const TrackingCounts& other) {
  objects += other.objects;
  clear += other.clear;
  switches += other.switches;
  similarity_sum += other.similarity_sum;
  identity += other.identity;
  for (std::size_t level = 0; level < kLevels; ++level) {
    detection[level] += other.detection[level];
    association_sum[level] += other.association_sum[level];
  }
  return *this;
}

double TrackingCounts::Mota() const {
  return Percent(clear.right - clear.wrong - switches, clear.right + clear.missed);
}

double TrackingCounts::DetA(std::size_t level) const {
  const Tally& tally = detection[level];
  return Percent(tally.right, tally.right + tally.wrong + tally.missed);
}

double TrackingCounts::AssA(std::size_t level) const {
  return Percent(association_sum[level], std::max(1.0, detection[level].right));
}

double TrackingCounts::Hota(std::size_t level) const { return std::sqrt(DetA(level) * AssA(level)); }

double TrackingCounts::MeanOf(double (TrackingCounts::*score)(std::size_t) const) const {
  std::array<double, kLevels> scores{};
  for (std::size_t level = 0; level < kLevels; ++level) scores[level] = (this->*score)(level);
  return Mean(scores);
}

TrackingCounts CountTracking(std::span<const TrackedFrame> frames) {
  Lifetimes lifetimes;
  double object_boxes = 0;
  double track_boxes = 0;
  for (const TrackedFrame& frame : frames) {
    for (const int object : frame.objects) ++lifetimes.objects[object];
    for (const std::uint64_t track : frame.tracks) ++lifetimes.tracks[track];
    object_boxes += static_cast<double>(frame.objects.size());
    track_boxes += static_cast<double>(frame.tracks.size());
  }
  TrackingCounts counts;
  counts.objects = static_cast<double>(lifetimes.objects.size());
  CountClear(frames, counts);
  counts.identity.right = CountIdentityMatches(frames);
  CountHota(frames, lifetimes, counts);

  const auto complete = [&](Tally& tally) {
    tally = {.right = tally.right, .wrong = track_boxes - tally.right, .missed = object_boxes - tally.right};
  };
  complete(counts.clear);
  complete(counts.identity);
  for (Tally& tally : counts.detection) complete(tally);
  return counts;
}

}  // namespace lookout
