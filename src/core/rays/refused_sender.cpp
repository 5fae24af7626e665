#include "core/rays/refused_sender.hpp"

#include <fmt/format.h>

namespace lookout {

std::string RefusedSender::InWords() const {
  switch (cause) {
    case Cause::kUnknownModel:
      return fmt::format(
          "not those of a known model ({}), going by their product byte ({:#04x}) and their spacing",
          expected, product);
    case Cause::kOtherModel:
      return fmt::format("those of the {}{}, not of the configured model ({}): check the 'model' setting",
                         seen, product != 0 ? fmt::format(" (product byte {:#04x})", product) : "", expected);
    case Cause::kOtherCalibration:
      return fmt::format(
          "those of the {}, but the calibration file is for the {}: check the 'calibration' setting", seen,
          expected);
    case Cause::kNoCalibration:
      return fmt::format(
          "those of the {}, which needs the calibration file of that very unit: name it in the 'calibration' "
          "setting",
          seen);
    case Cause::kNone:
      break;
  }
  return "those of a second sensor, or damaged";
}

}  // namespace lookout
