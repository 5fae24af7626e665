#include "core/perception/labelled_returns.hpp"

#include <algorithm>

namespace lookout {

void LabelledReturns::Add(const RayBatch& packet) {
  Batch& batch =
      batches.emplace_back(Batch{packet.first_index, packet.time, std::vector<Row>(packet.size())});
  for (std::size_t slot = 0; slot < packet.size(); ++slot) {
    Row& row = batch.rows[slot];
    row.point = packet.points[slot];
    row.scan = packet.TurnOf(slot);
    row.ring = packet.rings[slot];
  }
}

void LabelledReturns::Add(const Cloud& cloud) {
  batches.clear();
  Batch& batch = batches.emplace_back(Batch{0, cloud.time, std::vector<Row>(cloud.points.size())});
  for (std::size_t index = 0; index < batch.rows.size(); ++index)
    batch.rows[index].point = cloud.points[index];
}

void LabelledReturns::OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> cluster) {
  if (batches.empty() || index < batches.front().first_index) return;
  Batch& batch = *std::prev(std::ranges::upper_bound(batches, index, {}, &Batch::first_index));
  Row& row = batch.rows.at(index - batch.first_index);
  row.label = label;
  row.cluster = cluster;
}

}  // namespace lookout
