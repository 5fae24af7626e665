#include "core/map/clearance.hpp"

#include <algorithm>

namespace lookout {
namespace {

using Fate = FloorProfile::Fate;

struct Look {
  Stamp now;
  Stamp vouched;
  Cover cover;
};

void Note(MapCell& cell, const Look& look, std::uint8_t lowest_cm) {
  const std::int32_t age_ms = look.now - cell.looked;
  const bool was_blind = cell.cover == Cover::kUnswept || age_ms > kLongestBlindnessMs;
  if ((was_blind && look.now - look.vouched > kLongestBlindnessMs) || look.now - cell.proof_lapses > 0)
    cell.hidden_cm = MapCell::kAnyHeightCm;
  cell.hidden_cm = std::min(cell.hidden_cm, lowest_cm);
  if (lowest_cm <= kLyingHeightCm) cell.hiders = 0;
  if (look.cover == Cover::kOpen || lowest_cm <= kLyingHeightCm) {
    cell.proof_lapses.ms = look.now.ms + kLongestShadowMs;
  } else if (look.cover == Cover::kVeil && cell.proof_lapses - look.now > kLongestBlindnessMs) {
    cell.proof_lapses.ms = look.now.ms + kLongestBlindnessMs;
  }
  // Another slice or another lidar has just seen it better.
  constexpr std::int32_t kSamePassMs = 90;
  const bool is_worse =
      cell.cover == Cover::kOpen && (look.cover != Cover::kOpen || lowest_cm > cell.lowest_cm);
  if (is_worse && age_ms < kSamePassMs) return;
  cell.looked = look.now;
  cell.cover = look.cover;
  cell.lowest_cm = lowest_cm;
}

// Walks outwards along a slice, under whichever ray is the lowest.
class CellWalk {
 public:
  CellWalk(const RaySlice& slice, const FloorProfile& floor, float from_m, Stamp vouched, CellGrid& cells)
      : slice_(slice),
        floor_(floor),
        cells_(cells),
        look_{Stamp(slice.time), vouched, Cover::kOpen},
        at_m_(from_m) {}

  [[nodiscard]] float at_m() const { return at_m_; }

  void FollowRay(const ViewRay& ray, float end_m) {
    const auto& samples = floor_.samples;
    for (auto sample = samples.begin(); at_m_ < end_m;) {
      while (sample != samples.end() && sample->range_m <= at_m_) ++sample;
      const bool is_last = sample == samples.end();
      const bool is_covered = at_m_ < stopped_landing_m_;
      const float until_m =
          std::min({end_m, is_last ? end_m : sample->range_m, is_covered ? stopped_landing_m_ : end_m});
      const FloorProfile::Sample& before = sample[-1];
      const float floor_slope =
          is_last ? floor_.last_slope : (sample->z_m - before.z_m) / (sample->range_m - before.range_m);
      const float floor_m = before.z_m + floor_slope * (at_m_ - before.range_m);
      NoteUpTo(until_m, is_covered ? stopped_by_ : Cover::kOpen, 100 * (ray.slope * at_m_ - floor_m),
               100 * cells_.cell_m() * (ray.slope - floor_slope));
    }
  }

  void NoteStopped(const ViewRay& ray, float farthest_m) {
    const float closing = floor_.last_slope - ray.slope;
    const float landing_m =
        closing > 0 ? ray.range_m + (ray.z_m() - floor_.HeightAt(ray.range_m)) / closing : farthest_m;
    stopped_landing_m_ = std::max(stopped_landing_m_, landing_m);
  }

  void NoteLost(float landing_m) {
    stopped_landing_m_ = std::max(stopped_landing_m_, landing_m);
    stopped_by_ = Cover::kVeil;
  }

  void Finish(float end_m, float veil_m) {
    NoteUpTo(end_m, at_m_ >= veil_m ? Cover::kVeil : stopped_by_, MapCell::kAnyHeightCm, 0);
  }

 private:
  void NoteUpTo(float end_m, Cover cover, float lowest_cm, float step_cm) {
    const Look look{look_.now, look_.vouched, cover};
    const float cell_m = cells_.cell_m();
    float at_m = at_m_;
    for (; at_m < end_m; at_m += cell_m, lowest_cm += step_cm) {
      Note(cells_.At(slice_.Place(at_m)), look,
           static_cast<std::uint8_t>(std::clamp<float>(lowest_cm, 0, MapCell::kAnyHeightCm)));
    }
    at_m_ = at_m;
  }

  const RaySlice& slice_;
  const FloorProfile& floor_;
  CellGrid& cells_;
  Look look_;
  float at_m_;
  float stopped_landing_m_ = 0;  // The rays that something stopped would have been the lowest up to here.
  Cover stopped_by_ = Cover::kShadow;
};

}  // namespace

void NoteClearance(const RaySlice& slice, const FloorProfile& floor, const SliceSight& sight, Stamp vouched,
                   CellGrid& cells) {
  const float to_m = sight.to_m;
  CellWalk walk(slice, floor, sight.from_m, vouched, cells);
  bool is_dark = sight.is_dark;  // So is all above a ray that went dark.
  bool looks_down = false;
  for (std::size_t row = 0; row < slice.rays.size() && walk.at_m() < to_m; ++row) {
    const Fate fate = floor.fates[row];
    const ViewRay& ray = slice.rays[row];
    if (fate == Fate::kAbsent) continue;
    looks_down |= ray.slope < floor.first_slope;
    if (!looks_down) return;
    is_dark |= fate == Fate::kDark;
    if (is_dark && ray.is_silent()) {
      walk.NoteLost(floor.ends_m[row]);
      continue;
    }
    walk.FollowRay(ray, std::min({floor.ends_m[row], to_m, sight.veil_m}));
    if (fate == Fate::kSolid) walk.NoteStopped(ray, to_m);
  }
  walk.Finish(to_m, sight.veil_m);
}

}  // namespace lookout
