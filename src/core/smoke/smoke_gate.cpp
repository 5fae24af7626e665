#include "core/smoke/smoke_gate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace lookout {
namespace {

constexpr int kPooled = SurfaceMeter::kPooledWedges;
constexpr int kSeedingLagSectors = 2;

// Solidities: from which a faint return is on a surface; and a brighter one is.
constexpr float kFirmSolidity = 5.5F;
constexpr float kBrighterFirmSolidity = -3.5F;

// Close by any solid gives returns enough for more proof. With less it is only likely.
constexpr float kAmpleReturnsWithinM = 3;

// Solidities: up to which a return is ragged; and is too ragged for any solid.
constexpr float kRaggedSolidity = -2.5F;
constexpr float kCloudSolidity = -12;

// Down here even a solid beside it does not save it, or one chance patch would keep a whole wisp.
constexpr float kSurelyCloudSolidity = -20;

constexpr float kAloofM = 0.6F;
constexpr float kAloofPerM = 0.4F;
constexpr float kCloudAloofM = 0.25F;
constexpr float kMostDarkSolidShare = 0.03F;
constexpr float kSeedingIntensity = 1.3F;

// Weights in the haze map, where a ragged return of a 16-beam lidar counts 1. Parts of the robot give lone
// returns close by. A fifth of smoke's returns are steady by chance, but most of a net's or a hedge's are.
constexpr float kLoneWeight = 0.25F;
constexpr float kFullWeightFromM = 2;
constexpr float kLeastRingWeight = 0.2F;
constexpr float kSteadyWeight = -2;

// The haze that makes a return airborne: close by; close by if a solid is too; and far and wide.
constexpr float kCloseHaze = 6;
constexpr float kCloseHazeNearSolid = 18;
constexpr float kWideHaze = 30;
constexpr float kVeiledHazeGain = 2;

// Where this share of the haze is lone flakes, a row of returns next to a solid is part of it.
constexpr float kFlakyShare = 0.6F;

// A return that is no more ragged than the obscurant must be as faint as it, too.
constexpr float kIntensityMargin = 0.75F;
constexpr float kIntensitySpread = 1.3F;

// Rough ground may reach this high, and twice that at the gate's end. Lower returns are worth a look only in
// a sheet of smoke.
constexpr float kClearanceM = 0.13F;
constexpr float kHazyClearanceM = 0.04F;

// Until a sensor has shown this many returns brighter than smoke, it may be one that reports no intensity.
constexpr std::uint64_t kFewestBright = 50;

// The echoes of one shot are filed no more than a firing or two apart.
bool HasEchoBehind(std::span<const Point> points, std::size_t index) {
  const Point& first = points[index];
  const std::size_t from = index - std::min(index, kMaxBeamRows);
  constexpr float kSameBeamRad = 0.0005F;
  constexpr float kLeastGapM = 0.8F;
  const Eigen::Vector3f place_m(first.x_m, first.y_m, first.z_m);
  const Eigen::Vector3f beam = place_m.normalized();
  const float beyond_m = place_m.norm() + kLeastGapM;
  return std::ranges::any_of(
      points.subspan(from, std::min(2 * kMaxBeamRows, points.size() - from)), [&](const Point& point) {
        const Eigen::Vector3f other_m(point.x_m, point.y_m, point.z_m);
        const float along_m = other_m.dot(beam);
        return along_m > beyond_m &&
               (other_m - along_m * beam).cwiseAbs().maxCoeff() < kSameBeamRad * along_m;
      });
}

// Closer rings give more returns of the same thing.
float RingWeight(const WeakReturn& weak) {
  return std::clamp(weak.ring_gap_rad / Radians(2.0F), kLeastRingWeight, 1.0F);
}

bool IsAloof(const SolidMap& solids, WedgeNumber number, const WeakReturn& weak) {
  constexpr float kWideSectorsWithinM = 5;
  return !solids.IsNear(number, weak, std::min(kAloofM, kAloofPerM * weak.range_m),
                        weak.range_m < kWideSectorsWithinM ? 2 : 1);
}

}  // namespace

SmokeGate::SmokeGate(const BeamLayout& beams, std::span<Wedge> wedges, std::size_t wedge_capacity)
    : wedges_(wedges), surveyed_(kWedgeCount), surfaces_(beams) {
  for (Surveyed& surveyed : surveyed_) surveyed.weak.reserve(wedge_capacity);
  sorted_.voxels.resize(wedge_capacity + kPointBatch);
  sorted_.bright.reserve(wedge_capacity);
  sorted_.weak.reserve(wedge_capacity);
  unsorted_.reserve(wedge_capacity);
  is_airborne_.reserve(wedge_capacity);
  airborne_indices_.reserve(wedge_capacity);
}

void SmokeGate::SetFloor(float sensor_height_m, const Eigen::Vector2f& gradient) {
  sensor_height_m_ = sensor_height_m;
  floor_gradient_ = gradient;
}

void SmokeGate::Restart(WedgeNumber first) {
  first_ = unsurveyed_ = first;
  unswept_ = std::numeric_limits<WedgeNumber>::max();
  unjudged_ = first + kLookAhead;
  surfaces_.EmptyPool();
}

void SmokeGate::Advance(WedgeNumber end) {
  for (; unsurveyed_ < end; ++unsurveyed_) {
    Survey(unsurveyed_);
    surfaces_.Pool(At(unsurveyed_).weak, 1);
    if (unsurveyed_ - kPooled >= first_) WeighPooled(unsurveyed_ - kPooled);
  }
}

void SmokeGate::Finish(WedgeNumber end) {
  unswept_ = unsurveyed_;
  Advance(end);
  for (WedgeNumber number = end - kPooled; number < end; ++number) WeighPooled(number);
}

void SmokeGate::WeighPooled(WedgeNumber number) {
  Weigh(number);
  if (number - kPooled >= first_) surfaces_.Pool(At(number - kPooled).weak, -1);
  if (EndsSector(number)) Seed(SectorOf(number) - kSeedingLagSectors);
}

void SmokeGate::TakeWholeTurn(WedgeNumber first) {
  Restart(first);
  unjudged_ = first - kWedgeCount;
  for (int i = 0; i < kWedgeCount; ++i) Survey(SectorOf(first) * kWedgesPerSector + i);
  for (int i = -kPooled; i < kPooled; ++i) surfaces_.Pool(At(i).weak, 1);
  for (int i = 0; i < kWedgeCount; ++i) {
    surfaces_.Pool(At(i + kPooled).weak, 1);
    Weigh(i);
    surfaces_.Pool(At(i - kPooled).weak, -1);
  }
  for (int sector = 0; sector < kSectorCount; ++sector) Seed(sector);
}

void SmokeGate::Survey(WedgeNumber number) {
  const Wedge& wedge = wedges_[WedgeSlot(number)];
  Surveyed& surveyed = At(number);
  const bool is_hazy = in_sheet_[SectorSlot(SectorOf(number))];
  surveyed.floor = {sensor_height_m_, floor_gradient_.dot(wedge.along),
                    is_hazy ? kHazyClearanceM : kClearanceM};
  surveyed.survey = SurveyWedge(wedge, surveyed.floor, sorted_);
  solids_.Renew(number, sorted_);
  for (std::size_t i = 0; bright_count_ < kFewestBright && i < wedge.points.size(); ++i) {
    if (wedge.points[i].intensity * kIntensitySteps > kUsualObscurant) ++bright_count_;
  }
  ListWeak(number, surveyed);
  surfaces_.Measure(number, surveyed.weak);
}

// Most weak returns of a clear scan lie among bright ones, and need no second look.
void SmokeGate::ListWeak(WedgeNumber number, Surveyed& surveyed) {
  constexpr int kColumns = 8;
  const auto column_of = [](const WeakReturn& weak) {
    return std::clamp(static_cast<int>(weak.side * kColumns), 0, kColumns - 1);
  };
  const Wedge& wedge = wedges_[WedgeSlot(number)];
  std::array<std::size_t, kColumns + 1> starts{};
  unsorted_.clear();
  ForEachIndex(sorted_.weak, [&](std::size_t index) {
    if (solids_.Adjoins(number, sorted_.voxels[index])) return;
    const Point& point = wedge.points[index];
    WeakReturn weak{.index = static_cast<std::uint32_t>(index), .range_m = wedge.Range(point)};
    weak.height_m = point.z_m + surveyed.floor.sensor_height_m - surveyed.floor.rise * weak.range_m;
    weak.slope = point.z_m / weak.range_m;
    weak.side = 0.5F + wedge.Side(point) / (weak.range_m * kWedgeRad);
    weak.intensity = std::max(0.0F, point.intensity * kIntensitySteps - NearFieldGain(weak.range_m));
    unsorted_.push_back(weak);
    ++starts[column_of(weak) + 1];
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  surveyed.weak.resize(unsorted_.size());
  for (const WeakReturn& weak : unsorted_) surveyed.weak[starts[column_of(weak)]++] = weak;
}

void SmokeGate::Weigh(WedgeNumber number) {
  for (WeakReturn& weak : At(number).weak) {
    weak.solidity = surfaces_.SolidityAt(weak.range_m);
    weak.is_firm =
        weak.solidity > (weak.is_faint() ? kFirmSolidity * std::max(1.0F, kAmpleReturnsWithinM / weak.range_m)
                                         : kBrighterFirmSolidity);
    solids_.Add(number, weak, weak.is_firm || weak.solidity > kFirmSolidity);
  }
}

void SmokeGate::Seed(SectorNumber sector) {
  HazeMap::ByMetre haze{};
  for (WedgeNumber number = sector * kWedgesPerSector; SectorOf(number) == sector; ++number) {
    for (const WeakReturn& weak : At(number).weak) {
      if (weak.solidity > 0 || weak.intensity > kSeedingIntensity || weak.is_copy ||
          weak.range_m > kGateRangeM - 2)
        continue;
      const float weight = HazeWeight(number, weak) * RingWeight(weak) *
                           (weak.is_steady ? kSteadyWeight : 1) *
                           std::min(1.0F, weak.range_m / kFullWeightFromM);
      haze[weak.metre()] +=
          {weight, weight * (weak.range_m < kNearFieldM ? 1 : weak.intensity), weak.follows ? 0 : weight};
    }
  }
  haze_.Renew(sector, haze);
  HazeMap::Haze all;
  for (const HazeMap::Haze& each : haze) all += each;
  in_sheet_[SectorSlot(sector)] = all.weight > kCloseHaze && all.lone_weight < all.weight / 4;
}

// An obscurant either floats with nothing near it, or is a sheet too ragged to be part of what is.
float SmokeGate::HazeWeight(WedgeNumber number, const WeakReturn& weak) const {
  const bool floats = IsAloof(solids_, number, weak) && !solids_.IsRooted(number, weak);
  const bool is_cloud = weak.solidity * RingWeight(weak) <= kCloudSolidity && weak.has_jitter &&
                        !solids_.IsNear(number, weak, kCloudAloofM, 0) &&
                        solids_.DarkSolidShare(number, weak) < kMostDarkSolidShare;
  if ((!floats && !is_cloud) || solids_.Screens(number, weak, surveyed_[WedgeSlot(number)].floor)) return 0;
  return weak.solidity <= kRaggedSolidity ? 1 : kLoneWeight;
}

bool SmokeGate::IsAirborne(WedgeNumber number, const WeakReturn& weak) const {
  const float gain = veiled_[WedgeSlot(number)] ? kVeiledHazeGain : 1;
  const float close = gain * surroundings_.close_weight[weak.metre()];
  const HazeMap::Haze& wide = surroundings_.wide[weak.metre()];
  if (weak.is_firm || (close < kCloseHaze && gain * wide.weight < kWideHaze)) return false;
  const bool is_as_faint =
      (weak.intensity - kIntensityMargin) * wide.weight <= kIntensitySpread * wide.weighted_intensity;
  if (!is_as_faint && weak.solidity > kBrighterFirmSolidity) return false;
  if (weak.solidity > kSurelyCloudSolidity && solids_.Touches(number, weak)) return false;
  const bool is_aloof = IsAloof(solids_, number, weak);
  if (!is_aloof && weak.follows && wide.lone_weight > kFlakyShare * wide.weight) return false;
  if (close >= kCloseHazeNearSolid) return true;
  const bool is_open = !solids_.Screens(number, weak, surveyed_[WedgeSlot(number)].floor);
  if (is_aloof == is_open) return is_open;
  return HasEchoBehind(wedges_[WedgeSlot(number)].points, weak.index);
}

std::span<const std::uint64_t> SmokeGate::Sift(WedgeNumber number) {
  if (EndsSector(number - 1) || number == first_) surroundings_ = haze_.Around(SectorOf(number));
  Wedge& wedge = wedges_[WedgeSlot(number)];
  const Surveyed& surveyed = At(number);
  VisibilityMeter::Tally tally{.downward_count = surveyed.survey.downward_count,
                               .farthest_m = surveyed.survey.farthest_m};
  airborne_indices_.clear();
  for (const WeakReturn& weak : surveyed.weak) {
    if (bright_count_ < kFewestBright || !IsAirborne(number, weak)) continue;
    if (tally.airborne_count++ == 0) is_airborne_.assign(wedge.points.size(), 0);
    is_airborne_[weak.index] = 1;
    tally.nearest_airborne_m = std::min(tally.nearest_airborne_m, weak.range_m);
    if (weak.has_jitter && weak.height_m < kPersonHeightM) ++tally.sheet_count;
    if (weak.slope < surveyed.floor.DownwardSlope()) --tally.downward_count;
    if (!wedge.indices.empty()) airborne_indices_.push_back(wedge.indices[weak.index]);
  }
  const auto keep_solid = [&](auto& items) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
      items[kept] = items[i];
      kept += 1 - is_airborne_[i];
    }
    items.resize(kept);
  };
  if (tally.airborne_count > 0) {
    keep_solid(wedge.points);
    keep_solid(wedge.indices);
  }
  tally.solid_count = static_cast<int>(wedge.points.size());
  if (number < unswept_ && SectorOf(number) > SectorOf(unjudged_))
    visibility_.Add(number, tally, veiled_[WedgeSlot(number)]);
  return airborne_indices_;
}

}  // namespace lookout
