#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>
#include <string_view>
#include <vector>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "sensors/velodyne/calibration_file.hpp"

// In degrees and centimetres. Errors get the file's name on their way out.

namespace lookout {
namespace {

// pugixml's own conversion would take "1,5" for 1 and a word for 0.
double XmlNumber(const pugi::xml_node& node, std::string_view what, double min, double max) {
  if (!node) throw InputError(fmt::format("{} is missing", what));
  std::string_view text = node.child_value();
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || std::isnan(number) || number < min || number > max) {
    throw InputError(fmt::format("{}: expected a number from {} to {}, not '{:.60}'", what, min, max, text));
  }
  return number;
}

Laser ReadXmlLaser(const pugi::xml_node& fields, std::size_t number) {
  const auto field = [&](const char* key, double max) {
    return static_cast<float>(
        XmlNumber(fields.child(key), fmt::format("{} of laser {}", key, number), -max, max));
  };
  // Small corrections may be absent: the published VLS-128 file misspells one.
  const auto length_m = [&](const char* key, double max_m) {
    return fields.child(key).empty() ? 0 : field(key, 100 * max_m) / 100;
  };
  Laser laser{.elevation_rad = Radians(field("vertCorrection_", kMaxLaserElevationDeg)),
              .azimuth_correction_rad = Radians(field("rotCorrection_", kMaxAzimuthCorrectionDeg)),
              .vertical_offset_m = length_m("vertOffsetCorrection_", kMaxLaserOffsetM),
              .leftward_offset_m = length_m("horizOffsetCorrection_", kMaxLaserOffsetM),
              .range_correction_m = field("distCorrection_", 100 * kMaxRangeCorrectionM) / 100};
  SetNearCorrections(laser, length_m("distCorrectionX_", kMaxRangeCorrectionM),
                     length_m("distCorrectionY_", kMaxRangeCorrectionM));
  return laser;
}

NumberedLasers ReadXmlLasers(const std::string& text) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (!parsed)
    throw InputError(fmt::format("not valid XML ({}) at byte {}", parsed.description(), parsed.offset));
  const pugi::xml_node database = document.document_element().child("DB");
  if (!database.child("points_")) throw InputError("not a Velodyne calibration: it has no DB with points_");

  // Files for 16 and 32 lasers still list 64.
  std::vector<bool> enabled;
  for (const pugi::xml_node& item : database.child("enabled_").children("item")) {
    enabled.push_back(XmlNumber(item, "an item of enabled_", 0, 1) != 0);
  }
  // Lasers that were only hidden in the viewer still fire: what counts is the size of the model.
  std::size_t count = enabled.size();
  while (count > 0 && !enabled[count - 1]) --count;
  count = count == 0 ? kMaxLasers : std::bit_ceil(count);

  NumberedLasers lasers;
  for (const pugi::xml_node& item : database.child("points_").children("item")) {
    // Lasers go by their place in the list: the VLS-128's file numbers them otherwise in id_.
    const std::size_t number = lasers.size();
    if (number == kMaxLasers) throw InputError(fmt::format("more than {} lasers", kMaxLasers));
    if (number == count) break;
    lasers.emplace(number, ReadXmlLaser(item.child("px"), number));
  }
  return lasers;
}

}  // namespace

NumberedLasers ParseXmlCalibration(const std::string& text, const std::filesystem::path& name) {
  try {
    return ReadXmlLasers(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", name.string(), error.what()));
  }
}

}  // namespace lookout
