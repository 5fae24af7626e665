#pragma once

#include <cstdint>
#include <string>

namespace lookout {

struct LidarModel;

// A sender of sound packets, beside what the configuration expects.
struct RefusedSender {
  const LidarModel* seen = nullptr;  // Null if the packets fit no model.
  std::uint8_t product = 0;          // Their product byte.
  const LidarModel* configured = nullptr;
  const LidarModel* calibrated = nullptr;  // The model that the calibration file is for.

  enum class Cause : std::uint8_t { kNone, kUnknownModel, kOtherModel, kOtherCalibration, kNoCalibration };
  [[nodiscard]] Cause cause() const;

  [[nodiscard]] bool is_for_calibration() const {
    return cause() == Cause::kOtherCalibration || cause() == Cause::kNoCalibration;
  }

  // Completes "the packets are ...", and names the setting to check.
  [[nodiscard]] std::string InWords() const;

  bool operator==(const RefusedSender&) const = default;
};

}  // namespace lookout
