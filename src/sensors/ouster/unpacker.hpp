#pragma once

#include <cstdint>
#include <vector>

#include "core/rays/ray_batch.hpp"
#include "sensors/ouster/column_kernels.hpp"
#include "sensors/ouster/metadata.hpp"

namespace lookout::ouster {

// The geometry of one unit: it turns pixels into rays.
class Unpacker {
 public:
  explicit Unpacker(const Metadata& unit);

  [[nodiscard]] const BeamLayout& beams() const { return beams_; }

  // Of the right size, and with its rings, which are the same in every packet.
  [[nodiscard]] RayBatch MakeBatch() const;

  // Sets the points, aims and azimuths of such a batch. The packet must fit the metadata.
  void Unpack(const LidarPacket& packet, float column_period_s, RayBatch& rays) const;

 private:
  struct Head {
    float cos = 0;
    float sin = 0;
    float azimuth_rad = 0;
  };

  const Profile* profile_;
  BeamTable table_;
  BeamLayout beams_;
  std::vector<std::uint8_t> rings_;  // By channel.
  std::vector<Head> heads_;          // By column of the frame.
};

}  // namespace lookout::ouster
