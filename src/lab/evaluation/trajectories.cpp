#include "lab/evaluation/trajectories.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <random>

#include "core/base/input_error.hpp"
#include "io/text/text_lines.hpp"

namespace lookout {
namespace {

constexpr std::size_t kMostTrajectoryBytes = 64 << 20;
constexpr std::size_t kMostPeopleAtOnce = 2000;

// By frame and then by id.
using Sightings = std::map<std::int64_t, std::map<std::int64_t, Eigen::Vector2d>>;

Sightings ReadSightings(const std::filesystem::path& file) {
  constexpr double kLargestNumber = 1e9;
  Sightings sightings;
  TextLines lines(file, kMostTrajectoryBytes);
  while (lines.Next()) {
    lines.ExpectWords(4);
    Eigen::Array4d row;
    std::ranges::transform(lines.words(), row.begin(),
                           [&](std::string_view word) { return lines.Number(word); });
    if (!(row.abs() < kLargestNumber).all() || (row.head<2>() != row.head<2>().rint()).any())
      lines.Refuse("expected a whole frame, a whole id, and x and y in metres");
    auto& frame = sightings[std::llround(row[0])];
    if (!frame.emplace(std::llround(row[1]), row.tail<2>()).second)
      lines.Refuse("this id is in this frame already");
    if (frame.size() > kMostPeopleAtOnce)
      lines.Refuse(fmt::format("a frame has over {} people", kMostPeopleAtOnce));
  }
  return sightings;
}

// The sets count 10, 6 or 1 frames to a step, so it is the commonest gap between one person's rows.
std::int64_t FramesPerStep(const Sightings& sightings) {
  std::map<std::int64_t, std::int64_t> last_frames;
  std::map<std::int64_t, int> gap_counts{{1, 0}};
  for (const auto& [frame, people] : sightings) {
    for (const auto& [id, place_m] : people) {
      const auto [last, is_new] = last_frames.emplace(id, frame);
      if (!is_new) ++gap_counts[frame - std::exchange(last->second, frame)];
    }
  }
  return std::ranges::max_element(gap_counts, {}, [](const auto& gap) { return gap.second; })->first;
}

// Fills the columns with their places from `first_frame` on. False if one is missing.
bool FindWay(const Sightings& sightings, std::int64_t id, std::int64_t first_frame, std::int64_t step,
             Eigen::Ref<Eigen::Matrix2Xd> places_m) {
  for (Eigen::Index i = 0; i < places_m.cols(); ++i) {
    const auto frame = sightings.find(first_frame + i * step);
    if (frame == sightings.end() || !frame->second.contains(id)) return false;
    places_m.col(i) = frame->second.at(id);
  }
  return true;
}

// As in the daemon, it is only from what lies in the past.
void TreadUpTo(std::int64_t frame, std::int64_t step, const Sightings& sightings, Footpaths& footpaths) {
  Eigen::Matrix<double, 2, Footpaths::kSteps + 2> way_m;
  for (const auto& [id, place_m] : sightings.at(frame)) {
    if (!FindWay(sightings, id, frame - (Footpaths::kSteps + 1) * step, step, way_m)) continue;
    const Eigen::Vector2d stride_m = way_m.col(1) - way_m.col(0);
    footpaths.Add(way_m.col(1), stride_m.cast<float>(),
                  (place_m - way_m.col(1) - Footpaths::kSteps * stride_m).cast<float>());
  }
}

ScoreTable::Row ErrorRow(const char* name, const PathWeights& weights, std::span<const Walk> walks) {
  double final_m = 0;
  for (const Walk& walk : walks) final_m += ErrorsOf(weights, walk)[kPathSteps - 1];
  const auto count = static_cast<double>(walks.size());
  return {name, {MeanError(weights, walks), final_m / count, count}};
}

}  // namespace

std::vector<Walk> ReadWalks(const std::filesystem::path& file, float noise_m) {
  const Sightings sightings = ReadSightings(file);
  const std::int64_t step = FramesPerStep(sightings);
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  std::vector<Walk> walks;
  Footpaths footpaths;
  for (const auto& [frame, people] : sightings) {
    TreadUpTo(frame, step, sightings, footpaths);
    const Eigen::Vector2d origin_m = people.begin()->second;
    std::vector<Walker> crowd;
    Eigen::Matrix<double, 2, kPastStrides + 1 + kPathSteps> way_m;
    for (const auto& [id, place_m] : people) {
      if (!FindWay(sightings, id, frame - step, step, way_m.leftCols<1>())) continue;
      crowd.push_back({(place_m - origin_m).cast<float>()});
      crowd.back().strides_m.rightCols<1>() = (place_m - way_m.col(0)).cast<float>();
    }
    for (const auto& [id, place_m] : people) {
      if (!FindWay(sightings, id, frame - kPastStrides * step, step, way_m)) continue;
      for (double& value_m : way_m.leftCols<kPastStrides + 1>().reshaped())
        value_m += noise_m * normal(random);
      Walker walker{(place_m - origin_m).cast<float>(),
                    (way_m.middleCols<kPastStrides>(1) - way_m.leftCols<kPastStrides>()).cast<float>()};
      walker.custom = footpaths.At(place_m, walker.stride_m());
      const Pulls pulls = PullsOn(walker, crowd);
      const PathOffsets straight_m =
          walker.stride_m() * Eigen::Matrix<float, 1, kPathSteps>::LinSpaced(1, kPathSteps);
      const PathOffsets true_m =
          (way_m.rightCols<kPathSteps>().colwise() - way_m.col(kPastStrides)).cast<float>();
      walks.push_back(
          {static_cast<std::uint64_t>(id), pulls, pulls.into_world.transpose() * (true_m - straight_m)});
    }
  }
  if (walks.empty())
    throw InputError(
        fmt::format("{}: nobody has 20 steps running, in rows of frame, id, x and y", file.string()));
  return walks;
}

Report EvaluatePrediction(const std::vector<std::filesystem::path>& files, const PathWeights& weights) {
  std::vector<Walk> walks;
  for (const std::filesystem::path& file : files)
    std::ranges::copy(ReadWalks(file), std::back_inserter(walks));
  const ScoreTable::Row own = ErrorRow("lookout", weights, walks);
  const ScoreTable table{
      .key = "errors",
      .title = "Metres off over the next 4.8 s (ade) and at their end (fde), after 3.2 s of observation",
      .columns = {{"ade", 3}, {"fde", 3}, {"windows", 0}},
      .rows = {own, ErrorRow("constant_velocity", PathWeights::Zero(), walks)}};
  return {.title = "Predicted paths",
          .tables = {table},
          .headlines = {{"ade", own.values[0]}, {"fde", own.values[1]}}};
}

}  // namespace lookout
