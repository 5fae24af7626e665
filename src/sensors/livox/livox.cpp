#include "sensors/livox/livox.hpp"

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "sensors/livox/decoder.hpp"
#include "sensors/livox/model.hpp"
#include "sensors/livox/packet_format.hpp"

namespace lookout {
namespace {

PacketTraits ClassifyLivox(std::span<const std::byte> datagram) {
  using enum PacketTraits::Kind;
  const std::optional<livox::Packet> packet = livox::Packet::Parse(datagram);
  if (!packet) return {kForeign};
  if (packet->type() == livox::DataType::kImu) return {kSide};
  const livox::Model* const model = livox::ModelWithSpan(packet->span());
  return {kRays, model != nullptr ? static_cast<std::uint32_t>(model->point_period.count()) : 0};
}

std::any RefuseLivoxCalibration(const std::string& /*text*/, const std::filesystem::path& file,
                                std::string_view model) {
  throw InputError(fmt::format("{} is of no use: the {} needs no calibration", file.string(), model));
}

}  // namespace

const Maker& Livox() {
  static const Maker maker{
      .name = "Livox",
      .models = livox::ModelNames(),
      .calibration_extensions = {},
      .classify = ClassifyLivox,
      .stock_beams = [](std::string_view model) { return std::optional(livox::FindModel(model)->Beams()); },
      .parse_calibration = RefuseLivoxCalibration,
      .owns_calibration = [](const std::any&) { return false; },
      .make_decoder = livox::MakeDecoder};
  return maker;
}

}  // namespace lookout
