#include "sensors/livox/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/geometry/angles.hpp"
#include "sensors/livox/packet_format.hpp"

namespace lookout::livox {
namespace {

constexpr std::array kModels{
    Model{"mid-360", std::chrono::microseconds(5), 4, -7, 52,
          60},  // 20,000 rays in 5.7 sr are 1 degree apart.
};

}  // namespace

BeamLayout Model::Beams() const {
  BeamLayout beams{.elevations_rad = {}, .spins = false};
  for (std::size_t row = 0; row < rows; ++row) {
    const float share = static_cast<float>(row) / static_cast<float>(rows - 1);
    beams.elevations_rad.push_back(Radians(std::lerp(lowest_deg, highest_deg, share)));
  }
  return beams;
}

std::vector<std::string_view> ModelNames() {
  std::vector<std::string_view> names(kModels.size());
  std::ranges::transform(kModels, names.begin(), &Model::name);
  return names;
}

const Model* FindModel(std::string_view name) {
  const auto* const found = std::ranges::find(kModels, name, &Model::name);
  return found != kModels.end() ? found : nullptr;
}

const Model* ModelWithSpan(Duration span) {
  for (const Model& model : kModels) {
    const Duration nominal = model.point_period * std::int64_t{kPointsPerPacket - 1};
    if (std::chrono::abs(span - nominal) < nominal / 10) return &model;
  }
  return nullptr;
}

}  // namespace lookout::livox
