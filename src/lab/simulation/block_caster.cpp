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
    for (std::size_t i = 4 * quads.size(); i-- > 0;) {
      const Solid& solid = body.solids[std::min(first + i, end - 1)];  // The last fills the spare places.
      const Eigen::Vector3f low_m = solid.centre_m - solid.half_extent_m;
      const Eigen::Vector3f high_m = solid.centre_m + solid.half_extent_m;
      bounds_m.extend(low_m).extend(high_m);
      Quad& quad = quads[i / 4];
      quad.low_x_m[i % 4] = low_m.x();
      quad.low_y_m[i % 4] = low_m.y();
      quad.low_z_m[i % 4] = low_m.z();
      quad.high_x_m[i % 4] = high_m.x();
      quad.high_y_m[i % 4] = high_m.y();
      quad.high_z_m[i % 4] = high_m.z();
      quad.floor_m = bounds_m.min().z();
    }
    Envelope envelope{.centre_m = stance.position_m + stance.Outward() * bounds_m.center(),
                      .forward = stance.forward,
                      .half_size_m = bounds_m.sizes() / 2};
    envelope.half_size_m.z() += stance.slope.cwiseAbs().dot(envelope.half_size_m.head<2>());
    runs_.push_back({id, actor.object().appear_s, actor.object().vanish_s, stance, bounds_m, envelope, first,
                     std::move(quads)});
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
  const Eigen::Vector3f origin = run.stance.Inward(ray.origin - run.stance.position_m);
  const Eigen::Vector3f direction = run.stance.Inward(ray.direction);
  const Lanes inverse = 1 / (Lanes{direction.x(), direction.y(), direction.z(), 1} + 1e-20F);
  const auto least = [](Lanes a, Lanes b) { return a < b ? a : b; };
  const auto most = [](Lanes a, Lanes b) { return a > b ? a : b; };

  const Lanes start{origin.x(), origin.y(), origin.z(), 0};
  const auto ranges_to = [&](const Eigen::Vector3f& corner) {
    return (Lanes{corner.x(), corner.y(), corner.z(), 0} - start) * inverse;
  };
  const Lanes nears_m = least(ranges_to(run.bounds_m.min()), ranges_to(run.bounds_m.max()));
  const Lanes fars_m = most(ranges_to(run.bounds_m.min()), ranges_to(run.bounds_m.max()));
  const float far_m = std::min({fars_m[0], fars_m[1], nearest.range_m});
  if (std::max(nears_m[0], nears_m[1]) > far_m) return;
  const float top_m = origin.z() + std::max(direction.z(), 0.F) * far_m;

  // Each lane keeps its nearest box: the range, the box's place in the run, and the facing.
  Lanes best_m = Lanes{} + nearest.range_m;
  Lanes best_place{};
  Lanes best_facing{};
  Lanes place{0, 1, 2, 3};
  for (const Quad& quad : run.quads) {
    if (quad.floor_m > top_m) break;
    const Lanes x0 = (quad.low_x_m - origin.x()) * inverse[0];
    const Lanes x1 = (quad.high_x_m - origin.x()) * inverse[0];
    const Lanes y0 = (quad.low_y_m - origin.y()) * inverse[1];
    const Lanes y1 = (quad.high_y_m - origin.y()) * inverse[1];
    const Lanes z0 = (quad.low_z_m - origin.z()) * inverse[2];
    const Lanes z1 = (quad.high_z_m - origin.z()) * inverse[2];
    const Lanes enter = most(most(least(x0, x1), least(y0, y1)), least(z0, z1));
    const Lanes leave = least(least(most(x0, x1), most(y0, y1)), least(most(z0, z1), best_m));
    const Lanes side_facing = enter == least(x0, x1) ? Lanes{} + direction.x() : Lanes{} + direction.y();
    const auto is_met = (enter > 0) & (enter < leave);
    best_m = is_met ? enter : best_m;
    best_place = is_met ? place : best_place;
    best_facing = is_met ? (enter == least(z0, z1) ? Lanes{} + direction.z() : side_facing) : best_facing;
    place += 4;
  }
  const int front = static_cast<int>(best_m[1] < best_m[0]);
  const int back = 2 + static_cast<int>(best_m[3] < best_m[2]);
  const int lane = best_m[back] < best_m[front] ? back : front;
  if (best_m[lane] >= nearest.range_m) return;
  const std::vector<Solid>& solids = world_.actors()[run.id].rigid_body().solids;
  nearest = {best_m[lane], run.id, &solids[run.first_solid + static_cast<int>(best_place[lane])],
             std::abs(best_facing[lane]), &run.stance};
}

BlockCaster::Hit BlockCaster::Cast(const Ray& ray, double time_s, float reach_m) const {
  Hit nearest{.range_m = reach_m};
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
