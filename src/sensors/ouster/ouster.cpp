#include "sensors/ouster/ouster.hpp"

#include "sensors/ouster/decoder.hpp"
#include "sensors/ouster/imu_packet.hpp"
#include "sensors/ouster/metadata.hpp"

namespace lookout {
namespace {

PacketTraits ClassifyOuster(std::span<const std::byte> datagram) {
  using enum PacketTraits::Kind;
  if (ouster::LidarPacket::Parse(datagram)) return {kRays, static_cast<std::uint32_t>(datagram.size())};
  return {ouster::IsImuPacket(datagram) || ouster::IsZonePacket(datagram) ? kSide : kForeign};
}

std::vector<std::string_view> OusterModelNames() {
  std::vector<std::string_view> names;
  names.reserve(ouster::kModels.size());
  for (const ouster::Model& model : ouster::kModels) names.push_back(model.name);
  return names;
}

}  // namespace

const Maker& Ouster() {
  static const Maker maker{
      .name = "Ouster",
      .models = OusterModelNames(),
      .calibration_extensions = {".json"},
      .classify = ClassifyOuster,
      .stock_beams = [](std::string_view) -> std::optional<BeamLayout> { return std::nullopt; },
      .parse_calibration = [](const std::string& text, const std::filesystem::path& file,
                              std::string_view model) -> std::any {
        return ouster::ParseMetadata(text, file, model);
      },
      .owns_calibration =
          [](const std::any& calibration) { return calibration.type() == typeid(ouster::Metadata); },
      .make_decoder = ouster::MakeDecoder};
  return maker;
}

}  // namespace lookout
