#include "lab/simulation/block_caster.hpp"

#include <algorithm>

namespace lookout {

void BlockCaster::Update(ObjectId id) {
  std::erase_if(runs_, [&](const Run& run) { return run.id == id; });
  const Actor& actor = world_.actors()[id];
  if (!Takes(actor)) return;
  const Body& body = actor.rigid_body();
  const Stance stance = world_.StanceOf(actor, actor.StateAt(0), 0);
  std::size_t first = 0;
  for (const std::size_t end : body.block_run_ends) {
    std::vector<Quad> quads((end - first + 3) / 4);
    Eigen::AlignedBox3f bounds_m;
    for (std::size_t i = 0; i < 4 * quads.size(); ++i) {
      const Solid& solid = body.solids[std::min(first + i, end - 1)];  // The last fills the spare places.
      const Eigen::AlignedBox3f box_m(solid.centre_m - solid.half_extent_m,
                                      solid.centre_m + solid.half_extent_m);
      bounds_m.extend(box_m);
      for (int axis = 0; axis < 3; ++axis) {
        quads[i / 4].low_m[axis][i % 4] = box_m.min()[axis];
        quads[i / 4].high_m[axis][i % 4] = box_m.max()[axis];
      }
    }
    Envelope envelope{.centre_m = stance.position_m + stance.Outward() * bounds_m.center(),
                      .forward = stance.forward,
                      .half_size_m = bounds_m.sizes() / 2};
    envelope.half_size_m.z() += stance.slope.cwiseAbs().dot(envelope.half_size_m.head<2>());
    runs_.push_back(
        {id, actor.object().appear_s, actor.object().vanish_s, stance, envelope, first, std::move(quads)});
    first = end;
  }
}

void BlockCaster::Reindex(const Eigen::Vector3f& viewpoint_m, float leeway_m, double time_s) {
  envelopes_.clear();
  for (std::uint32_t item = 0; item < runs_.size(); ++item) {
    if (runs_[item].vanish_s <= time_s) continue;
    Envelope& envelope = envelopes_.emplace_back(runs_[item].envelope);
    envelope.item = item;
    envelope.half_size_m.array() += leeway_m;
  }
  if (!is_empty()) index_.Build(viewpoint_m, envelopes_);
}

void BlockCaster::Strike(const Run& run, const Ray& ray, Hit& nearest) const {
  using Eigen::Array4f;
  const Ray local{run.stance.Inward(ray.origin - run.stance.position_m), run.stance.Inward(ray.direction)};
  const Eigen::Array3f inverse = (local.direction.array() + 1e-20F).inverse();
  for (std::size_t q = 0; q < run.quads.size(); ++q) {
    const Quad& quad = run.quads[q];
    Array4f enter = Array4f::Constant(-1);
    Array4f leave = Array4f::Constant(nearest.range_m);
    for (int axis = 0; axis < 3; ++axis) {
      const Array4f first = (quad.low_m[axis] - local.origin[axis]) * inverse[axis];
      const Array4f second = (quad.high_m[axis] - local.origin[axis]) * inverse[axis];
      enter = enter.max(first.min(second));
      leave = leave.min(first.max(second));
    }
    if ((leave - enter).min(enter).maxCoeff() <= 0) continue;
    for (int i = 0; i < 4; ++i) {
      if (enter[i] <= 0 || enter[i] >= std::min(leave[i], nearest.range_m)) continue;
      nearest = {enter[i], run.id, &world_.actors()[run.id].rigid_body().solids[run.first_solid + 4 * q + i],
                 local};
    }
  }
}

BlockCaster::Hit BlockCaster::Cast(const Ray& ray, double time_s, float reach_m) const {
  Hit nearest{.range_m = reach_m, .ray = ray};
  const float outward = ray.direction.head<2>().norm() + 1e-9F;
  const float climb = ray.direction.z() / outward;
  for (const BearingIndex::Entry& entry : index_.Towards(ray.direction.head<2>())) {
    if (entry.distance_m > nearest.range_m * outward) break;
    if (climb < entry.lowest_climb || climb > entry.highest_climb) continue;
    const Run& run = runs_[entry.item];
    if (time_s >= run.appear_s && time_s < run.vanish_s) Strike(run, ray, nearest);
  }
  return nearest;
}

}  // namespace lookout
