#include "tool/points_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

#include "tool/standard_output.hpp"

namespace lookout {
namespace {

using Batch = LabelledReturns::Batch;
using Row = LabelledReturns::Row;

// Floats get the fewest digits that read back as the same value.
template <typename Number>
void AppendNumber(std::string& text, Number number, char separator = ',') {
  std::array<char, 32> digits;
  char* const end = std::to_chars(digits.data(), &digits.back(), number).ptr;
  *end = separator;
  text.append(digits.data(), end - digits.data() + 1);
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
  std::deque<Batch>& batches = waiting_.front().batches;
  while (!batches.empty()) PrintOldest(0);
  if (!cloud_beams_ && std::ranges::any_of(cloud.points, IsReturn))
    cloud_beams_ = EstimateBeamLayout(cloud.points);
  waiting_.front().Add(cloud);
  for (Row& row : batches.back().rows) {
    row.scan = cloud_count_;
    if (IsReturn(row.point)) row.ring = NearestRing(*cloud_beams_, row.point);
  }
  ++cloud_count_;
}

void PointsTable::OnPacket(std::size_t lidar, const DecodedPacket& packet) {
  std::deque<Batch>& batches = waiting_.at(lidar).batches;
  // Searched from the end, where a packet's last labels are due.
  const auto is_settled = [](const Row& row) { return row.label || !IsReturn(row.point); };
  while (!batches.empty() &&
         std::all_of(batches.front().rows.rbegin(), batches.front().rows.rend(), is_settled)) {
    PrintOldest(lidar);
  }
  waiting_[lidar].Add(packet);
}

void PointsTable::PrintOldest(std::size_t lidar) {
  std::deque<Batch>& batches = waiting_[lidar].batches;
  constexpr std::size_t kChunkBytes = 1 << 16;
  const Batch& batch = batches.front();
  for (std::size_t position = 0; position < batch.rows.size(); ++position) {
    const Row& row = batch.rows[position];
    if (!IsReturn(row.point)) continue;
    AppendNumber(text_, row.scan);
    AppendNumber(text_, batch.first_index + position);
    for (const float value : {row.point.x_m, row.point.y_m, row.point.z_m, row.point.intensity}) {
      AppendNumber(text_, value);
    }
    AppendNumber(text_, row.ring);
    text_ += LabelWord(row.label.value_or(PointLabel::kIgnored));
    text_ += ',';
    if (row.cluster) {
      AppendNumber(text_, *row.cluster);
    } else {
      text_ += ',';
    }
    AppendNumber(text_, lidar, '\n');
    if (text_.size() >= kChunkBytes) {
      WriteOutput(text_);
      text_.clear();
    }
  }
  batches.pop_front();
}

}  // namespace lookout
