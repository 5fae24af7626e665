#include "sensors/velodyne/velodyne.hpp"

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "sensors/velodyne/calibration_file.hpp"
#include "sensors/velodyne/packet_decoder.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {
namespace {

PacketTraits ClassifyVelodyne(std::span<const std::byte> datagram) {
  if (IsDataPacket(datagram))
    return {PacketTraits::Kind::kRays, std::to_integer<std::uint32_t>(datagram.back())};
  return {IsPositionPacket(datagram) ? PacketTraits::Kind::kSide : PacketTraits::Kind::kForeign};
}

std::optional<BeamLayout> VelodyneBeams(std::string_view name) {
  const LidarModel& model = *FindLidarModel(name);
  return model.needs_calibration() ? std::nullopt : std::optional(model.Beams());
}

std::any ParseCalibrationFor(const std::string& text, const std::filesystem::path& file,
                             std::string_view model) {
  Calibration calibration = ParseCalibration(text, file);
  if (!model.empty() && FindLidarModel(model)->family() != calibration.model->family()) {
    throw InputError(fmt::format("{} is for the {}, not for the configured model ({})", file.string(),
                                 calibration.model->name, model));
  }
  return calibration;
}

}  // namespace

const Maker& Velodyne() {
  static const Maker maker{
      .name = "Velodyne",
      .models = LidarModelNames(),
      .calibration_extensions = {".xml", ".yaml", ".yml"},
      .classify = ClassifyVelodyne,
      .stock_beams = VelodyneBeams,
      .parse_calibration = ParseCalibrationFor,
      .owns_calibration =
          [](const std::any& calibration) { return calibration.type() == typeid(Calibration); },
      .make_decoder = [](const DecoderOptions& options) -> std::unique_ptr<LidarDecoder> {
        return std::make_unique<VelodyneDecoder>(options);
      }};
  return maker;
}

}  // namespace lookout
