#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "core/perception/inputs.hpp"
#include "core/rays/ray_batch.hpp"
#include "core/segmentation/point_label.hpp"

namespace lookout {

// Joins one lidar's returns with their labels, which come later and in no order. For desks: it allocates.
struct LabelledReturns : PointLabelSink {
  struct Row {
    Point point;
    std::uint32_t scan = 0;
    std::uint8_t ring = 0;
    std::optional<PointLabel> label;
    std::optional<std::uint32_t> cluster;
  };

  // A packet or a cloud.
  struct Batch {
    std::uint64_t first_index = 0;
    Instant time;
    std::vector<Row> rows;
  };

  void Add(const RayBatch& packet);

  // It takes the place of all before it.
  void Add(const Cloud& cloud);

  void OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> cluster) override;

  std::deque<Batch> batches;  // Its user removes the oldest.
};

}  // namespace lookout
