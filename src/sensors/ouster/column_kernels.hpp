#pragma once

#include <array>
#include <cstddef>

#include "core/rays/ray_batch.hpp"
#include "sensors/ouster/packet_format.hpp"

namespace lookout::ouster {

// The unit's beams by channel, with the head pointing along x.
struct BeamTable {
  std::size_t count = 0;  // A multiple of 16.
  std::array<float, kMaxBeamRows> x{}, y{}, z{};
  float lens_radius_m = 0;
  float lens_z_m = 0;
  float lens_range_m = 0;  // Ranges count from the lidar's origin, by way of the lens.
};

struct ColumnAim {
  const std::byte* pixels = nullptr;  // Null if the column is invalid.
  float cos_head = 0;
  float sin_head = 0;
  float before_s = 0;
};

// Fills the points and aims of all slots: column x beams + channel, and then the second echoes likewise.
// It reads up to 7 bytes past a column's pixels, and 4 with the legacy profile.
void DecodeColumns(const Profile& profile, const BeamTable& beams,
                   const std::array<ColumnAim, kColumnsPerPacket>& columns, Point* points, Aim* aims);

}  // namespace lookout::ouster
