#include <fmt/core.h>

#include "core/base/input_error.hpp"
#include "lab/evaluation/detection_metrics.hpp"
#include "lab/evaluation/evaluations.hpp"
#include "lab/evaluation/worst_cases.hpp"

namespace lookout {
namespace {

class GroundFlags : public PointLabelSink {
 public:
  GroundFlags(const Frame& frame, SegmenterOptions options) : is_ground_(frame.points.size()) {
    options.mount = frame.mount;
    Segmenter segmenter(options, EstimateBeamLayout(frame.points), this);
    segmenter.AddCloud(frame.points, {});
    segmenter.Collect();
  }

  void OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> /*cluster*/) override {
    is_ground_.at(index) = label == PointLabel::kGround;
  }

  bool operator[](std::size_t index) const { return is_ground_[index]; }

 private:
  std::vector<bool> is_ground_;
};

Picture PictureOfGround(const Frame& frame, const GroundFlags& said, double f1) {
  Picture picture{.caption = fmt::format("F1 {:.1f} %, in {}", f1, frame.name),
                  .side_m = 60,
                  .layers = {{.ink = Picture::Ink::kContext, .legend = "right"},
                             {.ink = Picture::Ink::kResult, .legend = "ground missed"},
                             {.ink = Picture::Ink::kWrong, .legend = "taken for ground"}}};
  const auto places_m = frame.Places();
  for (std::size_t i = 0; i < places_m.size(); ++i) {
    if (frame.point_truth[i] == PointTruth::kUnscored) continue;
    const std::size_t fault = said[i] ? 2 : 1;
    picture.layers[said[i] == (frame.point_truth[i] == PointTruth::kGround) ? 0 : fault].dots_m.push_back(
        {places_m[i].x(), places_m[i].y()});
  }
  return picture;
}

struct GroundCounts {
  Tally ground;
  double road_user_points = 0;
  double road_user_points_as_ground = 0;

  void Add(PointTruth truth, bool said_ground) {
    if (truth == PointTruth::kUnscored) return;
    if (truth == PointTruth::kGround) {
      ++(said_ground ? ground.right : ground.missed);
    } else if (said_ground) {
      ++ground.wrong;
    }
    if (truth != PointTruth::kRoadUser) return;
    ++road_user_points;
    if (said_ground) ++road_user_points_as_ground;
  }

  [[nodiscard]] ScoreTable::Row Row(std::string key) const {
    return {std::move(key),
            {ground.right + ground.missed, ground.Precision(), ground.Recall(), ground.F1(),
             Percent(road_user_points_as_ground, road_user_points)}};
  }
};

}  // namespace

Report EvaluateGround(const FrameSource& frames, const SegmenterOptions& options) {
  constexpr std::array kBands{"to_10_m", "to_20_m", "to_30_m", "to_40_m", "beyond"};
  GroundCounts all;
  std::array<GroundCounts, kBands.size()> by_range;
  WorstCases worst;
  frames([&](const Frame& frame) {
    const GroundFlags said(frame, options);
    GroundCounts own;
    for (std::size_t i = 0; i < frame.points.size(); ++i) {
      const Point& point = frame.points[i];
      if (!IsReturn(point)) continue;
      const auto band = static_cast<std::size_t>(std::min(std::hypot(point.x_m, point.y_m) / 10, 4.0F));
      for (GroundCounts* counts : {&own, &all, &by_range[band]}) counts->Add(frame.point_truth[i], said[i]);
    }
    if (const double f1 = own.ground.F1(); f1 < 100) {
      worst.Offer(frame.name, -f1, [&] { return PictureOfGround(frame, said, f1); });
    }
  });
  if (all.ground.right + all.ground.missed == 0) {
    throw InputError("no point is labelled as ground; --classes says whose numbers the labels use");
  }
  ScoreTable table{
      .key = "ground",
      .title = "Ground, in % of points",
      .columns = {{"ground_points", 0}, {"precision", 2}, {"recall", 2}, {"f1", 2}, {"objects_as_ground", 2}},
      .rows = {all.Row("all")},
      .charted = "f1"};
  for (std::size_t band = 0; band < kBands.size(); ++band)
    table.rows.push_back(by_range[band].Row(kBands[band]));
  return {.title = "Ground", .tables = {table}, .pictures = worst.Pictures()};
}

}  // namespace lookout
