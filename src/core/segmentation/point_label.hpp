#pragma once

#include <cstdint>
#include <optional>

namespace lookout {

enum class PointLabel : std::uint8_t { kIgnored, kGround, kObstacle, kAirborne };

// Hears what became of each return, exactly once and in no particular order.
class PointLabelSink {
 public:
  virtual ~PointLabelSink() = default;

  // `index` is the point's position in its cloud, or its batch's first index plus its slot.
  virtual void OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> cluster) = 0;
};

}  // namespace lookout
