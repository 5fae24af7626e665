#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lookout {

// A sender of sound packets, beside what the configuration expects. Its texts last as long as the program.
struct RefusedSender {
  enum class Cause : std::uint8_t { kNone, kUnknownModel, kOtherModel, kOtherCalibration, kNoCalibration };

  Cause cause = Cause::kNone;
  std::string_view seen{};      // The model, or failing that the maker.
  std::string_view expected{};  // By cause: the known models, the configured one, or the calibration's.
  std::uint8_t product = 0;     // The byte by which the packets name their model, if it is of help.

  [[nodiscard]] bool is_for_calibration() const {
    return cause == Cause::kOtherCalibration || cause == Cause::kNoCalibration;
  }

  // Completes "the packets are ...", and names the setting to check.
  [[nodiscard]] std::string InWords() const;

  bool operator==(const RefusedSender&) const = default;
};

}  // namespace lookout
