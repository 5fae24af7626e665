#include "lab/evaluation/kitti_mot.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "lab/evaluation/detection_metrics.hpp"
#include "lab/evaluation/pairing.hpp"

namespace lookout {
namespace {

constexpr int kRecallLevels = 40;

struct MotFrame {
  std::vector<const KittiLabel*> truth;
  std::vector<const KittiLabel*> dont_care;
  std::vector<const KittiLabel*> results;
  Eigen::ArrayXf track_scores;  // By result.
  Eigen::MatrixXf overlaps;
};

using MotFrames = std::map<int, MotFrame>;

bool IsNeighbourType(const KittiLabel& label, std::string_view type) {
  return (type == "Car" && label.type == "Van") || (type == "Pedestrian" && label.type == "Person_sitting");
}

bool IsIgnoredTruth(const KittiLabel& label, std::string_view type) {
  return label.type != type || label.truncation >= 1 || label.occlusion > 2;
}

bool IsIgnoredResult(const KittiLabel& result, const MotFrame& frame) {
  constexpr double kLeastHeightPx = 25;
  return result.picture_px.sizes().y() <= kLeastHeightPx ||
         std::ranges::any_of(frame.dont_care, [&](const KittiLabel* area) {
           const auto shared = result.picture_px.intersection(area->picture_px);
           return !shared.isEmpty() && shared.volume() > result.picture_px.volume() / 2;
         });
}

MotFrames ByFrame(const MotSequence& sequence, std::string_view type) {
  MotFrames frames;
  std::map<int, std::vector<double>> scores;
  for (const KittiLabel& label : sequence.truth) {
    if (label.IsDontCare()) frames[label.frame].dont_care.push_back(&label);
    if (label.type == type || IsNeighbourType(label, type)) frames[label.frame].truth.push_back(&label);
  }
  for (const KittiLabel& result : sequence.results) {
    frames[result.frame].results.push_back(&result);
    scores[result.track].push_back(result.score);
  }
  for (auto& [track, each] : scores) each = {Mean(each)};
  for (auto& [number, frame] : frames) {
    frame.overlaps.resize(std::ssize(frame.truth), std::ssize(frame.results));
    frame.track_scores.resize(std::ssize(frame.results));
    for (Eigen::Index column = 0; column < frame.overlaps.cols(); ++column) {
      frame.track_scores[column] = static_cast<float>(scores[frame.results[column]->track].front());
      for (Eigen::Index row = 0; row < frame.overlaps.rows(); ++row) {
        frame.overlaps(row, column) =
            IntersectionOverUnion(frame.truth[row]->box, frame.results[column]->box);
      }
    }
  }
  return frames;
}

struct MotRun {
  std::string_view type;
  float least_score = -INFINITY;
  MotCounts counts{};
  std::vector<float> matched_scores{};

  // A switch counts only from one frame of an object to its next.
  void Add(const MotFrame& frame, std::map<int, int>& last_tracks) {
    constexpr float kLeastOverlap = 0.25F;
    constexpr float kAnyMatch = 100;  // More matches beat better ones.
    Eigen::MatrixXf gains =
        (frame.overlaps.array() >= kLeastOverlap).select(frame.overlaps.array() + kAnyMatch, 0);
    for (Eigen::Index column = 0; column < gains.cols(); ++column) {
      if (frame.track_scores[column] < least_score) gains.col(column).setZero();
    }
    const auto columns = BestPairs(gains);
    for (Eigen::Index row = 0; row < gains.rows(); ++row) {
      const KittiLabel& truth = *frame.truth[row];
      const auto column = columns[row];
      const auto last = last_tracks.extract(truth.track);
      if (column) {
        ++counts.matches;
        counts.overlap_sum += frame.overlaps(row, *column);
        matched_scores.push_back(frame.track_scores[*column]);
      }
      if (IsIgnoredTruth(truth, type)) continue;
      ++counts.boxes;
      if (!column) {
        ++counts.missed;
        continue;
      }
      const int track = last_tracks[truth.track] = frame.results[*column]->track;
      if (last && last.mapped() != track) ++counts.switches;
    }
    for (Eigen::Index column = 0; column < gains.cols(); ++column) {
      if (frame.track_scores[column] >= least_score &&
          std::ranges::count(columns, std::optional(column)) == 0 &&
          !IsIgnoredResult(*frame.results[column], frame)) {
        ++counts.wrong;
      }
    }
  }
};

MotRun RunMot(std::span<const MotFrames> sequences, std::string_view type, float least_score) {
  MotRun run{type, least_score};
  for (const MotFrames& frames : sequences) {
    std::map<int, int> last_tracks;
    for (const auto& [number, frame] : frames) run.Add(frame, last_tracks);
  }
  return run;
}

// The scores at which recall is nearest to 0, 1/40, 2/40 and so on, and last the lowest.
std::vector<float> ThresholdsOf(MotRun run) {
  std::ranges::sort(run.matched_scores, std::greater{});
  std::vector<float> thresholds;
  for (std::size_t i = 0; i < run.matched_scores.size(); ++i) {
    const double midway = (static_cast<double>(i) + 1.5) / (run.counts.matches + run.counts.missed);
    if (midway >= static_cast<double>(thresholds.size()) / kRecallLevels ||
        i + 1 == run.matched_scores.size()) {
      thresholds.push_back(run.matched_scores[i]);
    }
  }
  return thresholds;
}

}  // namespace

MotScores ScoreKittiMot(std::span<const MotSequence> sequences, std::string_view type) {
  std::vector<MotFrames> framed;
  for (const MotSequence& sequence : sequences) framed.push_back(ByFrame(sequence, type));
  const MotRun unfiltered = RunMot(framed, type, -INFINITY);
  MotScores scores{.unfiltered = unfiltered.counts, .best = unfiltered.counts, .mota_by_recall = {}};
  if (scores.best.boxes == 0) scores.samota = NAN;
  const std::vector<float> thresholds = ThresholdsOf(unfiltered);
  for (std::size_t level = 1; level < thresholds.size() && scores.best.boxes > 0; ++level) {
    const MotCounts counts = RunMot(framed, type, thresholds[level]).counts;
    const double recall = static_cast<double>(level) / kRecallLevels;
    scores.samota += std::clamp(counts.Mota() / recall, 0.0, 100.0) / kRecallLevels;
    scores.mota_by_recall.push_back({static_cast<float>(recall), static_cast<float>(counts.Mota() / 100)});
    if (counts.Mota() > scores.best.Mota()) scores.best = counts;
  }
  return scores;
}

}  // namespace lookout
