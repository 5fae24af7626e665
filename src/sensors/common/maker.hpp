#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/rays/lidar_decoder.hpp"

namespace lookout {

constexpr std::size_t kMaxCalibrationBytes = 1 << 20;

// What one datagram is, by its content alone.
struct PacketTraits {
  enum class Kind : std::uint8_t {
    kForeign,
    kRays,
    kSide,  // Something else of a lidar's, such as its position or IMU packets. It may come to another port.
  };

  Kind kind = Kind::kForeign;
  std::uint32_t model_mark = 0;  // The same in all ray packets of one sensor.
};

// All that the rest of the program knows of one maker's lidars.
struct Maker {
  std::string_view name;
  std::vector<std::string_view> models;                  // As the configuration names them.
  std::vector<std::string_view> calibration_extensions;  // In lower case, with the dot.

  PacketTraits (*classify)(std::span<const std::byte> datagram);

  // None for a model that needs the calibration of each unit.
  std::optional<BeamLayout> (*stock_beams)(std::string_view model);

  // Throws InputError if the file is damaged, or is not for `model`, which may be empty.
  std::any (*parse_calibration)(const std::string& text, const std::filesystem::path& file,
                                std::string_view model);
  bool (*owns_calibration)(const std::any& calibration);

  DecoderFactory make_decoder;
};

}  // namespace lookout
