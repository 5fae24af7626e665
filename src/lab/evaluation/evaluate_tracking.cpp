#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/input_error.hpp"
#include "lab/evaluation/evaluations.hpp"
#include "lab/evaluation/pairing.hpp"
#include "lab/evaluation/tracking_metrics.hpp"
#include "lab/evaluation/worst_cases.hpp"

namespace lookout {
namespace {

// A person is matched within 1 m, and a vehicle within half its length.
float Similarity(const KnownObject& object, const TrackReport& track) {
  const UprightBox& box = object.label.box;
  if (object.label.kind == Kind::kUnknown) return 0;
  return std::max(0.0F,
                  1 - (box.centre_m.head<2>() - track.box.centre_m).norm() / std::max(2.0F, box.size_m.x()));
}

struct VelocityErrors {
  std::vector<double> errors_mps;
  double called_moving = 0;

  [[nodiscard]] ScoreTable::Row Row(std::string key) const {
    const auto count = static_cast<double>(errors_mps.size());
    return {std::move(key),
            {count, Quantile(errors_mps, 0.5), Quantile(errors_mps, 0.9), Percent(called_moving, count)}};
  }
};

class TrackScorer {
 public:
  explicit TrackScorer(const Scope& scope) : scope_(scope) {}

  void Add(const Frame& frame) {
    Eigen::MatrixXf similarity(frame.objects.size(), frame.tracks.size());
    for (Eigen::Index row = 0; row < similarity.rows(); ++row) {
      for (Eigen::Index column = 0; column < similarity.cols(); ++column) {
        similarity(row, column) = Similarity(frame.objects[row], frame.tracks[column]);
      }
    }
    const auto partners = BestPairs((similarity.array() >= kMatchingSimilarity).select(similarity, 0));

    TrackedFrame& tracked = sequences_[frame.sequence].emplace_back();
    std::vector<Eigen::Index> rows;
    std::vector<const KnownObject*> object_of_track(frame.tracks.size());
    for (Eigen::Index row = 0; row < similarity.rows(); ++row) {
      const KnownObject& object = frame.objects[row];
      const auto column = partners[row];
      if (column) object_of_track[*column] = &object;
      if (!object.is_scored) continue;
      rows.push_back(row);
      tracked.objects.push_back(object.label.track);
      if (column) Follow(frame, object, frame.tracks[*column]);
    }
    // Everything solid is published, so a spare track is false only if it claims a kind or claims to move.
    std::vector<Eigen::Index> columns;
    for (Eigen::Index column = 0; column < similarity.cols(); ++column) {
      const TrackReport& track = frame.tracks[column];
      const KnownObject* const object = object_of_track[column];
      if (object != nullptr ? object->is_scored
                            : (track.kind != Kind::kUnknown || track.moving) && scope_.Blames(frame, track)) {
        columns.push_back(column);
        tracked.tracks.push_back(track.id);
      }
    }
    tracked.alike = PairsWithGain(similarity(rows, columns));
  }

  [[nodiscard]] Report Finish() const {
    ScoreTable table{.key = "tracking",
                     .title = "Tracking, in %",
                     .columns = {{"objects", 0},
                                 {"boxes", 0},
                                 {"missed", 0},
                                 {"false", 0},
                                 {"switches", 0},
                                 {"mota"},
                                 {"motp"},
                                 {"idf1"},
                                 {"hota"},
                                 {"deta"},
                                 {"assa"}},
                     .charted = "idf1"};
    TrackingCounts all;
    for (const auto& [number, frames] : sequences_) {
      const TrackingCounts counts = CountTracking(frames);
      all += counts;
      if (sequences_.size() > 1) table.rows.push_back(Row(fmt::format("run_{}", number), counts));
    }
    ExpectScoredObjects(all.objects);
    if (std::ranges::all_of(sequences_, [](const auto& each) { return each.second.size() == 1; })) {
      throw InputError("these are single scans, and tracking needs a sequence");
    }
    table.rows.insert(table.rows.begin(), Row("all", all));

    const ScoreTable velocity{"velocity",
                              "Velocity error, from an object's fifth match on",
                              {{"boxes", 0}, {"median_mps", 2}, {"p90_mps", 2}, {"called_moving"}},
                              {moving_.Row("moving"), still_.Row("still")}};
    Plot plot{"HOTA and its parts", "least similarity", "score", {{"HOTA", {}}, {"DetA", {}}, {"AssA", {}}}};
    for (std::size_t level = 0; level < TrackingCounts::kLevels; ++level) {
      const std::array scores{all.Hota(level), all.DetA(level), all.AssA(level)};
      for (std::size_t i = 0; i < scores.size(); ++i) {
        plot.curves[i].points.push_back(
            {TrackingCounts::Threshold(level), static_cast<float>(scores[i] / 100)});
      }
    }
    return {"Tracking", {table, velocity}, {plot}, worst_.Pictures()};
  }

 private:
  struct History {
    std::uint64_t track = 0;
    int matches = 0;
    int changes = 0;
  };

  static ScoreTable::Row Row(std::string key, const TrackingCounts& counts) {
    return {
        std::move(key),
        {counts.objects, counts.clear.right + counts.clear.missed, counts.clear.missed, counts.clear.wrong,
         counts.switches, counts.Mota(), counts.Motp(), counts.Idf1(), counts.MeanOf(&TrackingCounts::Hota),
         counts.MeanOf(&TrackingCounts::DetA), counts.MeanOf(&TrackingCounts::AssA)}};
  }

  void Follow(const Frame& frame, const KnownObject& object, const TrackReport& track) {
    constexpr int kSettledMatches = 5;
    constexpr float kStillMps = 0.5F;
    constexpr float kMovingMps = 1;
    const std::string subject = fmt::format("{} {}", frame.sequence, object.label.track);
    History& history = histories_[subject];
    const std::uint64_t before = std::exchange(history.track, track.id);
    if (history.matches++ > 0 && before != track.id) {
      worst_.Offer(subject, ++history.changes, [&] {
        return PictureOfTracks(frame, object.label.box,
                               fmt::format("Change {} of object {}'s nearest track, from {} to {}",
                                           history.changes, object.label.track, before, track.id));
      });
    }
    if (history.matches < kSettledMatches || !object.velocity_mps) return;
    const float speed_mps = object.velocity_mps->norm();
    if (speed_mps >= kStillMps && speed_mps <= kMovingMps) return;
    VelocityErrors& errors = speed_mps < kStillMps ? still_ : moving_;
    errors.errors_mps.push_back((track.velocity_mps - *object.velocity_mps).norm());
    if (track.moving) ++errors.called_moving;
  }

  const Scope& scope_;
  std::map<std::size_t, std::vector<TrackedFrame>> sequences_;
  std::map<std::string, History> histories_;
  VelocityErrors moving_;
  VelocityErrors still_;
  WorstCases worst_;
};

}  // namespace

Report EvaluateTracking(const FrameSource& frames, const Scope& scope) {
  TrackScorer scorer(scope);
  frames([&](const Frame& frame) { scorer.Add(frame); });
  return scorer.Finish();
}

}  // namespace lookout
