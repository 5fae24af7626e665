#include "sensors/lidars/makers.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>

#include "core/base/input_error.hpp"
#include "io/text/yaml_reader.hpp"
#include "sensors/livox/livox.hpp"
#include "sensors/ouster/ouster.hpp"
#include "sensors/velodyne/velodyne.hpp"

namespace lookout {
namespace {

// A file of any other name is taken for the first maker's.
const Maker& MakerOfCalibration(const std::filesystem::path& file) {
  const std::string extension = boost::algorithm::to_lower_copy(file.extension().string());
  for (const Maker* maker : Makers()) {
    if (std::ranges::count(maker->calibration_extensions, extension) > 0) return *maker;
  }
  return *Makers().front();
}

}  // namespace

std::span<const Maker* const> Makers() {
  static const std::array makers{&Velodyne(), &Ouster(), &Livox()};
  return makers;
}

std::vector<std::string_view> KnownLidarModels() {
  std::vector<std::string_view> names;
  for (const Maker* maker : Makers()) names.insert(names.end(), maker->models.begin(), maker->models.end());
  return names;
}

ClassifiedPacket ClassifyPacket(std::span<const std::byte> datagram) {
  for (const Maker* maker : Makers()) {
    const PacketTraits traits = maker->classify(datagram);
    if (traits.kind != PacketTraits::Kind::kForeign) return {traits, maker};
  }
  return {};
}

const Maker* MakerFor(const DecoderOptions& options) {
  for (const Maker* maker : Makers()) {
    if (std::ranges::count(maker->models, options.model) > 0 || maker->owns_calibration(options.calibration))
      return maker;
  }
  return nullptr;
}

std::optional<BeamLayout> StockBeams(const std::string& model) {
  const Maker* const maker = MakerFor({.model = model});
  return maker != nullptr ? maker->stock_beams(model) : std::nullopt;
}

DecoderOptions ReadDecoderOptions(YamlMap& lidar) {
  DecoderOptions options;
  const auto model = lidar.Find("model");
  if (model) {
    std::vector<std::string_view> names = KnownLidarModels();
    names.insert(names.begin(), "auto");
    if (const std::size_t choice = model->Choice(names); choice > 0) options.model = names[choice];
  }
  const Maker* const named = MakerFor(options);
  if (const auto file = lidar.Find("calibration")) {
    const std::string& text = file->FileContent(kMaxCalibrationBytes);
    const Maker& maker = named != nullptr ? *named : MakerOfCalibration(file->Path());
    try {
      options.calibration = maker.parse_calibration(text, file->Path(), options.model);
    } catch (const InputError& refusal) {
      file->Fail(refusal.what());
    }
  } else if (named != nullptr && !named->stock_beams(options.model)) {
    model->Fail(fmt::format("the {} needs the calibration file of that very unit: name it in 'calibration'",
                            options.model));
  }
  return options;
}

}  // namespace lookout
