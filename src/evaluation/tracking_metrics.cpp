#include "evaluation/tracking_metrics.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "evaluation/pairing.hpp"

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

// The gain of each pair that is at all alike.
Eigen::MatrixXf GainsOf(const TrackedFrame& frame, const auto& gain) {
  Eigen::MatrixXf gains = frame.similarity;
  for (Eigen::Index row = 0; row < gains.rows(); ++row) {
    for (Eigen::Index column = 0; column < gains.cols(); ++column) {
      if (gains(row, column) <= 0) continue;
      gains(row, column) = gain(ObjectAndTrack{frame.objects[row], frame.tracks[column]}, row, column);
    }
  }
  return gains;
}

void ForEachPair(const TrackedFrame& frame, const Eigen::MatrixXf& gains, const auto& use) {
  const auto columns = BestPairs(gains);
  for (Eigen::Index row = 0; row < gains.rows(); ++row) {
    if (const auto column = columns[row]) {
      use(ObjectAndTrack{frame.objects[row], frame.tracks[*column]}, frame.similarity(row, *column));
    }
  }
}

void CountClear(std::span<const TrackedFrame> frames, TrackingCounts& counts) {
  constexpr float kKeepsItsTrack = 100;
  std::map<int, std::uint64_t> last_tracks;
  std::map<int, std::uint64_t> previous_frame;
  for (const TrackedFrame& frame : frames) {
    const auto gains = GainsOf(frame, [&](const ObjectAndTrack& pair, auto row, auto column) {
      const float similarity = frame.similarity(row, column);
      const auto before = previous_frame.find(pair.first);
      if (similarity < kMatchingSimilarity) return 0.0F;
      return similarity +
             (before != previous_frame.end() && before->second == pair.second ? kKeepsItsTrack : 0);
    });
    previous_frame.clear();
    ForEachPair(frame, gains, [&](const ObjectAndTrack& pair, float similarity) {
      ++counts.clear.right;
      counts.similarity_sum += similarity;
      if (std::exchange(last_tracks.insert(pair).first->second, pair.second) != pair.second)
        ++counts.switches;
      previous_frame.insert(pair);
    });
  }
}

double CountIdentityMatches(std::span<const TrackedFrame> frames, const Lifetimes& lifetimes) {
  PairCounts together;
  for (const TrackedFrame& frame : frames) {
    for (Eigen::Index row = 0; row < frame.similarity.rows(); ++row) {
      for (Eigen::Index column = 0; column < frame.similarity.cols(); ++column) {
        if (frame.similarity(row, column) >= kMatchingSimilarity) {
          ++together[{frame.objects[row], frame.tracks[column]}];
        }
      }
    }
  }
  std::map<int, Eigen::Index> rows;
  std::map<std::uint64_t, Eigen::Index> columns;
  for (const auto& [object, frame_count] : lifetimes.objects) rows.emplace(object, rows.size());
  for (const auto& [pair, count] : together) columns.emplace(pair.second, columns.size());
  Eigen::MatrixXf gains = Eigen::MatrixXf::Zero(std::ssize(rows), std::ssize(columns));
  for (const auto& [pair, count] : together) {
    gains(rows[pair.first], columns[pair.second]) = static_cast<float>(count);
  }
  double matches = 0;
  const auto chosen = BestPairs(gains);
  for (Eigen::Index row = 0; row < gains.rows(); ++row) {
    if (const auto column = chosen[row]) matches += gains(row, *column);
  }
  return matches;
}

void CountHota(std::span<const TrackedFrame> frames, const Lifetimes& lifetimes, TrackingCounts& counts) {
  PairCounts alignment;
  for (const TrackedFrame& frame : frames) {
    const Eigen::MatrixXf& similarity = frame.similarity;
    GainsOf(frame, [&](const ObjectAndTrack& pair, auto row, auto column) {
      const float own = similarity(row, column);
      alignment[pair] += own / (similarity.row(row).sum() + similarity.col(column).sum() - own);
      return own;
    });
  }
  std::array<PairCounts, TrackingCounts::kLevels> matches;
  for (const TrackedFrame& frame : frames) {
    const auto gains = GainsOf(frame, [&](const ObjectAndTrack& pair, auto row, auto column) {
      return static_cast<float>(lifetimes.Jaccard(pair, alignment[pair])) * frame.similarity(row, column);
    });
    ForEachPair(frame, gains, [&](const ObjectAndTrack& pair, float similarity) {
      for (std::size_t level = 0; level < matches.size(); ++level) {
        if (similarity >= TrackingCounts::Threshold(level)) ++matches[level][pair];
      }
    });
  }
  for (std::size_t level = 0; level < matches.size(); ++level) {
    for (const auto& [pair, count] : matches[level]) {
      counts.detection[level].right += count;
      counts.association_sum[level] += count * lifetimes.Jaccard(pair, count);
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
  counts.identity.right = CountIdentityMatches(frames, lifetimes);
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
