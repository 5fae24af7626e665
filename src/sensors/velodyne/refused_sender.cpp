#include "sensors/velodyne/refused_sender.hpp"

#include <fmt/format.h>

#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {

RefusedSender::Cause RefusedSender::cause() const {
  if (seen == nullptr) return Cause::kUnknownModel;
  if (configured != nullptr && configured->family() != seen->family()) return Cause::kOtherModel;
  if (calibrated != nullptr)
    return calibrated->family() == seen->family() ? Cause::kNone : Cause::kOtherCalibration;
  return seen->needs_calibration() ? Cause::kNoCalibration : Cause::kNone;
}

std::string RefusedSender::InWords() const {
  switch (cause()) {
    case Cause::kUnknownModel:
      return fmt::format(
          "not those of a known model ({}), going by their product byte ({:#04x}) and their spacing",
          fmt::join(LidarModelNames(), ", "), product);
    case Cause::kOtherModel:
      return fmt::format(
          "those of the {}{}, not of the configured model ({}): check the 'model' setting", seen->name,
          product == seen->product && product != 0 ? fmt::format(" (product byte {:#04x})", product) : "",
          configured->name);
    case Cause::kOtherCalibration:
      return fmt::format(
          "those of the {}, but the calibration file is for the {}: check the 'calibration' setting",
          seen->name, calibrated->name);
    case Cause::kNoCalibration:
      return fmt::format(
          "those of the {}, which needs the calibration file of that very unit: name it in the 'calibration' "
          "setting",
          seen->name);
    case Cause::kNone:
      break;
  }
  return "those of a second sensor, or damaged";
}

}  // namespace lookout
