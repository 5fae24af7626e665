#include "sensors/livox/unpacker.hpp"

#include <cmath>
#include <limits>

#include "core/geometry/angles.hpp"

namespace lookout::livox {
namespace {

// The records, a field an array, so that the arithmetic on them vectorises.
struct Fields {
  // A point is `scale_m` times (x, y, z). The scale is NaN without an echo, and the vector 0 if it is
  // unknown.
  std::array<float, kPointsPerPacket> x, y, z, scale_m, reflectivity;
};

constexpr float kNoScale = std::numeric_limits<float>::quiet_NaN();

template <typename Coordinate>
void ReadCartesian(std::span<const std::byte> records, float unit_m, Fields& fields) {
  constexpr std::size_t kBytes = 3 * sizeof(Coordinate) + 2;
  for (std::size_t i = 0; i < kPointsPerPacket; ++i) {
    const auto coordinate = [&](std::size_t axis) {
      return LoadLittle<Coordinate>(records, i * kBytes + axis * sizeof(Coordinate));
    };
    fields.x[i] = coordinate(0);
    fields.y[i] = coordinate(1);
    fields.z[i] = coordinate(2);
    fields.scale_m[i] = (coordinate(0) | coordinate(1) | coordinate(2)) != 0 ? unit_m : kNoScale;
    fields.reflectivity[i] = LoadLittle<std::uint8_t>(records, (i + 1) * kBytes - 2);
  }
}

void ReadSpherical(std::span<const std::byte> records, Fields& fields) {
  constexpr float kUnitRad = Radians(0.01F);
  for (std::size_t i = 0; i < kPointsPerPacket; ++i) {
    const auto record = records.subspan(i * RecordBytes(DataType::kSpherical));
    const auto range_mm = LoadLittle<std::uint32_t>(record, 0);
    const float zenith_rad = kUnitRad * LoadLittle<std::uint16_t>(record, 4);
    const float azimuth_rad = kUnitRad * LoadLittle<std::uint16_t>(record, 6);
    fields.x[i] = std::sin(zenith_rad) * std::cos(azimuth_rad);
    fields.y[i] = std::sin(zenith_rad) * std::sin(azimuth_rad);
    // An empty record is no ray that went straight up.
    fields.z[i] = range_mm == 0 && zenith_rad == 0 ? 0 : std::cos(zenith_rad);
    fields.scale_m[i] = range_mm != 0 ? 0.001F * range_mm : kNoScale;
    fields.reflectivity[i] = LoadLittle<std::uint8_t>(record, 8);
  }
}

}  // namespace

void Unpack(const Packet& packet, RayBatch& rays) {
  Fields fields;
  if (packet.type() == DataType::kMillimetres) {
    ReadCartesian<std::int32_t>(packet.records(), 0.001F, fields);
  } else if (packet.type() == DataType::kCentimetres) {
    ReadCartesian<std::int16_t>(packet.records(), 0.01F, fields);
  } else {
    ReadSpherical(packet.records(), fields);
  }

  constexpr int kLast = kPointsPerPacket - 1;
  const auto point_period_s = static_cast<float>(Seconds(packet.span()) / kLast);
  Point* const points = rays.points.data();
  Aim* const aims = rays.aims.data();
  for (int i = 0; i <= kLast; ++i) {
    const float x = fields.x[i];
    const float y = fields.y[i];
    const float z = fields.z[i];
    const float scale_m = fields.scale_m[i];
    // The tiny term leaves a zero vector zero, without a branch.
    const float shrink = 1 / std::sqrt(x * x + y * y + z * z + std::numeric_limits<float>::min());
    points[i] = {x * scale_m, y * scale_m, z * scale_m, fields.reflectivity[i]};
    aims[i] = {x * shrink, y * shrink, z * shrink, static_cast<float>(kLast - i) * point_period_s};
  }
}

}  // namespace lookout::livox
