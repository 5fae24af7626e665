#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/input_error.hpp"
#include "lab/evaluation/detection_metrics.hpp"
#include "lab/evaluation/evaluations.hpp"
#include "lab/evaluation/pairing.hpp"
#include "lab/evaluation/worst_cases.hpp"

namespace lookout {
namespace {

constexpr std::array kRoadUsers{Kind::kPedestrian, Kind::kCyclist, Kind::kVehicle};

// 0 unless the track's position is in the box grown by half a metre; else the nearer, the more, up to 1.
float Closeness(const KnownObject& object, const TrackReport& track) {
  const UprightBox& box = object.label.box;
  if (!box.HoldsFromAbove(track.box.centre_m, 0.5F)) return 0;
  return 1 / (1 + (box.centre_m.head<2>() - track.box.centre_m).norm());
}

// 0 below KITTI's thresholds.
float Overlap(const KnownObject& object, const TrackReport& track) {
  const float overlap = IntersectionOverUnion(object.label.box, BoxOf(track));
  return overlap >= (object.label.kind == Kind::kVehicle ? 0.7F : 0.5F) ? overlap : 0;
}

class ObjectScorer {
 public:
  explicit ObjectScorer(const Scope& scope) : scope_(scope) {}

  void Add(const Frame& frame) {
    std::vector<KnownObject> scored;
    std::ranges::copy_if(frame.objects, std::back_inserter(scored), &KnownObject::is_scored);
    Confuse(frame, scored);
    for (std::size_t i = 0; i < kRoadUsers.size(); ++i) {
      Rank(frame, scored, kRoadUsers[i], Closeness, by_place_[i]);
      Rank(frame, scored, kRoadUsers[i], Overlap, by_overlap_[i]);
    }
  }

  [[nodiscard]] Report Finish() const {
    ScoreTable scores{
        .key = "objects",
        .title = "Objects, in %",
        .columns = {{"boxes", 0}, {"found"}, {"precision"}, {"recall"}, {"f1"}, {"ap_place"}, {"ap_iou"}},
        .charted = "f1"};
    Plot by_place{"Matched by place", "recall", "precision"};
    Plot by_overlap{"Matched by 3D IoU", "recall", "precision"};
    std::vector<Tally> tallies;
    std::vector<double> place_aps;
    std::vector<double> overlap_aps;
    Tally pooled;
    double all_found = 0;
    for (std::size_t i = 0; i < kRoadUsers.size(); ++i) {
      const std::string name(KindName(kRoadUsers[i]));
      const auto kind = static_cast<Eigen::Index>(kRoadUsers[i]);
      const double boxes = confusion_.row(kind).sum();
      const double right = confusion_(kind, kind);
      const double found = boxes - confusion_(kind, kNoTrack);
      const auto count = static_cast<std::size_t>(boxes);
      const Tally& tally =
          tallies.emplace_back(Tally{right, confusion_.col(kind).sum() - right, boxes - right});
      pooled += tally;
      all_found += found;
      scores.rows.push_back({name,
                             {boxes, Percent(found, boxes), tally.Precision(), tally.Recall(), tally.F1(),
                              place_aps.emplace_back(AveragePrecision(by_place_[i], count)),
                              overlap_aps.emplace_back(AveragePrecision(by_overlap_[i], count))}});
      by_place.curves.push_back({name, PrecisionByRecall(by_place_[i], count)});
      by_overlap.curves.push_back({name, PrecisionByRecall(by_overlap_[i], count)});
    }
    const double boxes = pooled.right + pooled.missed;
    ExpectScoredObjects(boxes);
    scores.rows.push_back(
        {"micro",
         {boxes, Percent(all_found, boxes), pooled.Precision(), pooled.Recall(), pooled.F1(), NAN, NAN}});
    scores.rows.push_back(
        {"macro", {boxes, NAN, NAN, NAN, MacroF1(tallies), Mean(place_aps), Mean(overlap_aps)}});
    return {"Objects", {scores, ConfusionTable()}, {by_place, by_overlap}, worst_.Pictures()};
  }

 private:
  static constexpr Eigen::Index kNoTrack = kKindCount;

  void Confuse(const Frame& frame, const std::vector<KnownObject>& scored) {
    Eigen::MatrixXf gains(scored.size(), frame.tracks.size());
    for (Eigen::Index row = 0; row < gains.rows(); ++row) {
      for (Eigen::Index column = 0; column < gains.cols(); ++column) {
        const float closeness = Closeness(scored[row], frame.tracks[column]);
        const bool agrees = scored[row].label.kind == frame.tracks[column].kind;
        gains(row, column) = closeness > 0 ? closeness + (agrees ? 3.0F : 2.0F) : 0;
      }
    }
    const auto columns = BestPairs(gains);
    for (std::size_t row = 0; row < scored.size(); ++row) {
      const auto column = columns[row];
      Count(frame, scored[row], column ? &frame.tracks[*column] : nullptr);
    }
    for (Eigen::Index column = 0; column < gains.cols(); ++column) {
      const TrackReport& track = frame.tracks[column];
      if (track.kind == Kind::kUnknown || std::ranges::count(columns, std::optional(column)) > 0 ||
          !scope_.Blames(frame, track)) {
        continue;
      }
      ++confusion_(0, static_cast<Eigen::Index>(track.kind));
      worst_.Offer(fmt::format("{} track {}", frame.sequence, track.id), track.point_count, [&] {
        return PictureOfTracks(frame, BoxOf(track), fmt::format("A false {}", KindName(track.kind)));
      });
    }
  }

  void Count(const Frame& frame, const KnownObject& object, const TrackReport* track) {
    const Kind kind = object.label.kind.value_or(Kind::kUnknown);
    ++confusion_(static_cast<Eigen::Index>(kind),
                 track != nullptr ? static_cast<Eigen::Index>(track->kind) : kNoTrack);
    if (track != nullptr && track->kind == kind) return;
    // The more returns there were to go by, the worse.
    worst_.Offer(fmt::format("{} object {}", frame.sequence, object.label.track),
                 static_cast<double>(object.point_count), [&] {
                   return PictureOfTracks(frame, object.label.box,
                                          fmt::format("A {} called {}", KindName(kind),
                                                      track != nullptr ? KindName(track->kind) : "nothing"));
                 });
  }

  // The surest track chooses first.
  void Rank(const Frame& frame, std::vector<KnownObject> free, Kind kind,
            float (*fit)(const KnownObject&, const TrackReport&),
            std::vector<RankedDetection>& ranked) const {
    const auto score = [&](const TrackReport& track) {
      return track.existence * track.kind_probabilities[static_cast<std::size_t>(kind)];
    };
    std::erase_if(free, [&](const KnownObject& object) { return object.label.kind != kind; });
    std::vector<TrackReport> tracks = frame.tracks;
    std::erase_if(tracks, [&](const TrackReport& track) { return track.kind != kind; });
    std::ranges::sort(tracks, {},
                      [&](const TrackReport& track) { return std::pair(-score(track), track.id); });
    for (const TrackReport& track : tracks) {
      const auto best =
          std::ranges::max_element(free, {}, [&](const auto& object) { return fit(object, track); });
      const bool is_right = best != free.end() && fit(*best, track) > 0;
      if (is_right) free.erase(best);
      if (is_right || scope_.Blames(frame, track)) ranked.push_back({score(track), is_right});
    }
  }

  [[nodiscard]] ScoreTable ConfusionTable() const {
    ScoreTable table{"confusion",
                     "What each was taken for: rows are the truth",
                     {{"pedestrian", 0}, {"cyclist", 0}, {"vehicle", 0}, {"unknown", 0}, {"no_track", 0}}};
    for (const int row : {1, 2, 3}) {
      const auto counts = confusion_.row(row);
      table.rows.push_back(
          {table.columns[row - 1].key, {counts[1], counts[2], counts[3], counts[0], counts[kNoTrack]}});
    }
    table.rows.push_back({"background", {confusion_(0, 1), confusion_(0, 2), confusion_(0, 3), NAN, NAN}});
    return table;
  }

  const Scope& scope_;
  // By Kind. The row of kUnknown is the background.
  Eigen::Matrix<double, kKindCount, kKindCount + 1> confusion_ = decltype(confusion_)::Zero();
  std::array<std::vector<RankedDetection>, kRoadUsers.size()> by_place_;
  std::array<std::vector<RankedDetection>, kRoadUsers.size()> by_overlap_;
  WorstCases worst_;
};

}  // namespace

void ExpectScoredObjects(double count) {
  if (count == 0) {
    throw InputError(
        "nothing to score: no pedestrian, cyclist or vehicle is within --range and has --min-points");
  }
}

Report EvaluateObjects(const FrameSource& frames, const Scope& scope) {
  ObjectScorer scorer(scope);
  frames([&](const Frame& frame) { scorer.Add(frame); });
  return scorer.Finish();
}

}  // namespace lookout
