#include "sensors/velodyne/calibration_file.hpp"

#include <fmt/format.h>
#include <strings.h>

#include "core/base/input_error.hpp"

namespace lookout {

void SetNearCorrections(Laser& laser, float velodyne_x_m, float velodyne_y_m) {
  if (velodyne_x_m == 0 && velodyne_y_m == 0) return;
  laser.near_x_correction_m = velodyne_y_m - laser.range_correction_m;
  laser.near_y_correction_m = velodyne_x_m - laser.range_correction_m;
}

Calibration ParseCalibration(const std::string& text, const std::filesystem::path& file) {
  const bool is_xml = strcasecmp(file.extension().c_str(), ".xml") == 0;
  const NumberedLasers numbered = is_xml ? ParseXmlCalibration(text, file) : ParseYamlCalibration(text, file);

  Calibration calibration;
  for (const auto& [number, laser] : numbered) {
    const std::size_t next = calibration.lasers.size();
    if (number < next) throw InputError(fmt::format("{}: laser {} is listed twice", file.string(), number));
    if (number > next) throw InputError(fmt::format("{}: laser {} is missing", file.string(), next));
    calibration.lasers.push_back(laser);
  }
  calibration.model = ModelWithLasers(calibration.lasers);
  if (calibration.model == nullptr) {
    throw InputError(fmt::format("{}: its {} lasers and their elevations are not those of a known model ({})",
                                 file.string(), numbered.size(), fmt::join(LidarModelNames(), ", ")));
  }
  return calibration;
}

}  // namespace lookout
