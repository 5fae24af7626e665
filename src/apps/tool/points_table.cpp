#include "apps/tool/points_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

#include "apps/tool/standard_output.hpp"

namespace lookout {
namespace {

using Batch = LabelledReturns::Batch;
using Row = LabelledReturns::Row;

constexpr std::size_t kMostCellBytes = 24;
constexpr std::size_t kMostRowBytes = 10 * kMostCellBytes;
constexpr int kStepsPerUnit = 10'000;

// A twentieth of the finest step in a lidar's ranges.
float ToTenthMillimetre(float metres) {
  const auto steps = static_cast<int>(metres * kStepsPerUnit + std::copysign(0.5F, metres));
  return static_cast<float>(steps * (1.0 / kStepsPerUnit));
}

// Both return the end of the cell, after its comma.
template <typename Number>
char* WriteCell(char* at, Number number) {
  at = std::to_chars(at, at + kMostCellBytes - 1, number).ptr;
  *at = ',';
  return at + 1;
}

// With the fewest digits that read back as the same value. Most have four decimals or fewer, and those take a
// fraction of the general method's time.
char* WriteFloatCell(char* at, float value) {
  constexpr float kFinerThanAStepBelow = 512;
  const float size = std::abs(value);
  const auto steps =
      static_cast<unsigned>(size < kFinerThanAStepBelow ? size * double{kStepsPerUnit} + 0.5 : 0);
  if (static_cast<float>(steps * (1.0 / kStepsPerUnit)) != size) return WriteCell(at, value);

  *at = '-';
  at += value < 0 ? 1 : 0;
  at = WriteCell(at, steps / kStepsPerUnit);
  const unsigned decimals = steps % kStepsPerUnit;
  if (decimals == 0) return at;
  at[-1] = '.';
  for (const unsigned place : {1000U, 100U, 10U, 1U}) *at++ = static_cast<char>('0' + decimals / place % 10);
  while (at[-1] == '0') --at;
  *at = ',';
  return at + 1;
}

std::string_view LabelWord(PointLabel label) {
  switch (label) {
    case PointLabel::kGround:
      return "ground";
    case PointLabel::kObstacle:
      return "obstacle";
    case PointLabel::kAirborne:
      return "airborne";
    case PointLabel::kIgnored:
      break;
  }
  return "ignored";
}

}  // namespace

void PointsTable::Finish() {
  for (std::size_t lidar = 0; lidar < waiting_.size(); ++lidar) {
    while (!waiting_[lidar].batches.empty()) PrintOldest(lidar);
  }
  WriteOutput(text_);
  text_.clear();
}

void PointsTable::OnCloud(const Cloud& cloud) {
  std::deque<Batch>& batches = waiting_.at(cloud.lidar).batches;
  while (!batches.empty()) PrintOldest(cloud.lidar);
  auto& [beams, count] = clouds_[cloud.lidar];
  if (!beams && std::ranges::any_of(cloud.points, IsReturn)) beams = EstimateBeamLayout(cloud.points);
  waiting_[cloud.lidar].Add(cloud);
  for (Row& row : batches.back().rows) {
    row.scan = count;
    if (IsReturn(row.point)) row.ring = NearestRing(*beams, row.point);
  }
  ++count;
}

void PointsTable::OnRays(std::size_t lidar, const RayBatch& packet) {
  std::deque<Batch>& batches = waiting_.at(lidar).batches;
  // Searched from the end, where a packet's last labels are due.
  const auto is_settled = [](const Row& row) { return row.label || !IsReturn(row.point); };
  while (!batches.empty() &&
         std::all_of(batches.front().rows.rbegin(), batches.front().rows.rend(), is_settled)) {
    PrintOldest(lidar);
  }
  waiting_[lidar].Add(packet);
  for (Row& row : batches.back().rows) {
    if (!IsReturn(row.point)) continue;
    for (float* const metres : {&row.point.x_m, &row.point.y_m, &row.point.z_m})
      *metres = ToTenthMillimetre(*metres);
  }
}

void PointsTable::PrintOldest(std::size_t lidar) {
  std::deque<Batch>& batches = waiting_[lidar].batches;
  constexpr std::size_t kChunkBytes = 1 << 16;
  const Batch& batch = batches.front();
  for (std::size_t position = 0; position < batch.rows.size(); ++position) {
    const Row& row = batch.rows[position];
    if (!IsReturn(row.point)) continue;
    std::array<char, kMostRowBytes> line;
    char* at = WriteCell(line.data(), row.scan);
    at = WriteCell(at, batch.first_index + position);
    for (const float value : {row.point.x_m, row.point.y_m, row.point.z_m, row.point.intensity})
      at = WriteFloatCell(at, value);
    at = WriteCell(at, row.ring);
    at = std::ranges::copy(LabelWord(row.label.value_or(PointLabel::kIgnored)), at).out;
    *at++ = ',';
    if (row.cluster) {
      at = WriteCell(at, *row.cluster);
    } else {
      *at++ = ',';
    }
    at = WriteCell(at, lidar);
    at[-1] = '\n';
    text_.append(line.data(), at - line.data());
    if (text_.size() >= kChunkBytes) {
      WriteOutput(text_);
      text_.clear();
    }
  }
  batches.pop_front();
}

}  // namespace lookout
