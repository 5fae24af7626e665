#include "sensors/ouster/unpacker.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/geometry/angles.hpp"

namespace lookout::ouster {
namespace {

BeamTable TableOf(const Metadata& unit) {
  BeamTable table{.count = unit.beam_count(),
                  .lens_radius_m = static_cast<float>(unit.lens_radius_m),
                  .lens_z_m = static_cast<float>(unit.lens_height_m + unit.height_m),
                  .lens_range_m = static_cast<float>(std::hypot(unit.lens_radius_m, unit.lens_height_m))};
  for (std::size_t channel = 0; channel < table.count; ++channel) {
    const double level = std::cos(unit.altitudes_rad[channel]);
    table.x[channel] = level * std::cos(unit.azimuths_rad[channel]);
    table.y[channel] = -level * std::sin(unit.azimuths_rad[channel]);
    table.z[channel] = std::sin(unit.altitudes_rad[channel]);
  }
  return table;
}

}  // namespace

Unpacker::Unpacker(const Metadata& unit)
    : profile_(unit.profile),
      table_(TableOf(unit)),
      rings_(unit.beam_count()),
      heads_(unit.columns_per_frame) {
  constexpr float kLeastStepRad = 1e-5F;  // Keeps the rows rising where two beams are equally high.
  constexpr double kSteepestSlope = 2;    // A dome's upper beams would cross the axis far below the sensor.
  std::vector<std::size_t> channels(unit.beam_count());
  std::iota(channels.begin(), channels.end(), 0);
  std::ranges::sort(channels, {}, [&](std::size_t channel) { return unit.altitudes_rad[channel]; });
  for (const std::size_t channel : channels) {
    BeamLayout::Rows& rows = beams_.elevations_rad;
    const double altitude_rad = unit.altitudes_rad[channel];
    const double azimuth_rad = unit.azimuths_rad[channel];
    rings_[channel] = rows.size();
    rows.push_back(rows.empty() ? altitude_rad : std::max<double>(altitude_rad, rows.back() + kLeastStepRad));
    const double slope = std::clamp(std::tan(altitude_rad), -kSteepestSlope, kSteepestSlope);
    beams_.origin_heights_m.push_back(table_.lens_z_m - unit.lens_radius_m * std::cos(azimuth_rad) * slope);
    beams_.azimuth_spread_rad = std::max<float>(beams_.azimuth_spread_rad, std::abs(azimuth_rad));
  }

  for (std::size_t column = 0; column < heads_.size(); ++column) {
    const double turns = static_cast<double>(column) / heads_.size() - unit.yaw_rad / kFullTurn<double>;
    const double azimuth_rad = kFullTurn<double> * (turns - std::floor(turns));
    const auto rounded_rad = static_cast<float>(azimuth_rad);
    heads_[column] = {static_cast<float>(std::cos(azimuth_rad)), static_cast<float>(-std::sin(azimuth_rad)),
                      rounded_rad < kFullTurn<float> ? rounded_rad : 0};
  }
}

RayBatch Unpacker::MakeBatch() const {
  RayBatch rays;
  rays.Resize(profile_->echoes * kColumnsPerPacket * rings_.size());
  for (std::size_t slot = 0; slot < rays.size(); ++slot) rays.rings[slot] = rings_[slot % rings_.size()];
  return rays;
}

void Unpacker::Unpack(const LidarPacket& packet, float column_period_s, RayBatch& rays) const {
  const Head* const heads = &heads_[packet.first_index()];
  const std::size_t last = packet.last_valid();
  std::array<ColumnAim, kColumnsPerPacket> columns;
  for (std::size_t column = 0; column <= last; ++column) {
    if (!packet.is_valid(column)) continue;
    columns[column] = {packet.Pixels(column), heads[column].cos, heads[column].sin,
                       static_cast<float>(last - column) * column_period_s};
  }
  DecodeColumns(*profile_, table_, columns, rays.points.data(), rays.aims.data());
  rays.azimuths = {heads[packet.first_valid()].azimuth_rad, heads[last].azimuth_rad};
}

}  // namespace lookout::ouster
