#pragma once

#include <Eigen/Core>
#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sensors/ouster/packet_format.hpp"

namespace lookout::ouster {

struct Model {
  std::string_view name;
  std::string_view product_line;                                // How `prod_line` begins.
  std::array<std::string_view, kBeamCounts.size()> full_names;  // By beam count.
};

inline constexpr std::array kModels{
    Model{"os0", "OS-0", {"os0-16", "os0-32", "os0-64", "os0-128"}},
    Model{"os1", "OS-1", {"os1-16", "os1-32", "os1-64", "os1-128"}},
    Model{"os2", "OS-2", {"os2-16", "os2-32", "os2-64", "os2-128"}},
    Model{"osdome", "OS-DOME", {"osdome-16", "osdome-32", "osdome-64", "osdome-128"}},
};

// One unit in one configuration: all that its packets do not say.
struct Metadata {
  std::string_view full_name;  // Lasts as long as the program.
  const Profile* profile = &kProfiles.front();
  HeaderLayout header = kStandardHeader;
  Identity identity;  // Unused with the legacy profile, whose packets have none.

  std::size_t columns_per_frame = 0;
  std::size_t frames_per_s = 0;
  std::array<std::size_t, 2> column_window{};  // The first and the last that are sent. It may wrap.

  // By channel. Their number is one of kBeamCounts.
  std::vector<double> altitudes_rad;
  std::vector<double> azimuths_rad;  // Clockwise from the head.

  // Where the beams start, in the lidar's frame.
  double lens_radius_m = 0;
  double lens_height_m = 0;

  // The lidar's frame in the sensor's.
  double yaw_rad = 0;
  double height_m = 0;

  Eigen::Matrix3f imu_to_sensor = Eigen::Matrix3f::Identity();

  [[nodiscard]] std::size_t beam_count() const { return altitudes_rad.size(); }
  [[nodiscard]] std::size_t packet_bytes() const {
    return profile->envelope().PacketBytes(beam_count() * profile->pixel_bytes);
  }
};

// Takes the JSON in its flat and its nested form. Throws InputError if it is damaged, describes packets that
// cannot be decoded, or is not for `model`, which may be empty.
Metadata ParseMetadata(const std::string& text, const std::filesystem::path& file, std::string_view model);

}  // namespace lookout::ouster
