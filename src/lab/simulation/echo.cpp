#include "lab/simulation/echo.hpp"

#include <cmath>

namespace lookout {

Echo EchoOf(const Contact& contact, const Sensor& sensor, Dice& dice) {
  if (dice.Uniform() < sensor.dropout) return {};
  const Material& material = *contact.material;
  const bool is_foliage = material.free_path_m > 0;
  const float facing = is_foliage ? dice.Uniform() : contact.facing;
  // A pane has had its say when the beam did not pass.
  if (material.is_mirror() && material.transparency == 0 && dice.Uniform() >= material.MirrorAnswers(facing))
    return {};
  // A film of water darkens a surface, and mirrors grazing beams away.
  const float gloss = is_foliage ? 0 : material.gloss + 0.8F * contact.wetness;
  if (gloss > 0 && dice.Uniform() < gloss * std::pow(1 - facing, 3)) return {};
  // A retroreflector is as bright from any side, and rough surfaces send some light back even when grazed.
  const float slant = material.reflectivity > 1 ? 1 : 0.25F + 0.75F * facing;
  const float reflectivity =
      material.reflectivity * (1 - 0.5F * contact.wetness) * slant * (1 + 0.12F * dice.Normal());
  if (reflectivity < FaintestEcho(contact.range_m, sensor.max_range_m)) return {};
  const float range_m = contact.range_m + sensor.range_noise_m * dice.Normal();
  if (range_m <= 0) return {};
  return {.hit = contact.id,
          .range_m = range_m,
          .reflectivity = reflectivity,
          .is_partial = material.lets_light_through()};
}

}  // namespace lookout
