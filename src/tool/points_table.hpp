#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "lidar/beam_layout.hpp"
#include "segmentation/point_label.hpp"
#include "tool/playback.hpp"

namespace lookout {

// Prints every return as a row of CSV, each lidar's in the order of the input. A return waits only until
// those before it have their labels, so memory does not grow with the recording.
class PointsTable : public Playback {
 public:
  // After the run: prints what is left.
  void Finish();

 private:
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
    std::vector<Row> rows;
  };

  // One lidar's.
  struct Waiting : PointLabelSink {
    void OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> cluster) override;

    std::deque<Batch> batches;
  };

  void OnCloud(const Cloud& cloud) override;
  void OnPacket(std::size_t lidar, const DecodedPacket& packet) override;
  PointLabelSink* LabelSink(std::size_t lidar) override { return &waiting_.at(lidar); }

  void PrintOldest(std::size_t lidar);

  std::array<Waiting, kMaxLidars> waiting_;
  std::optional<BeamLayout> cloud_beams_;
  std::uint32_t cloud_count_ = 0;
  std::string text_ = "scan,index,x,y,z,intensity,ring,label,cluster,lidar\n";  // Not yet written.
};

}  // namespace lookout
