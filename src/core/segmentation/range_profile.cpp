#include "core/segmentation/range_profile.hpp"

#include "core/geometry/bits.hpp"

namespace lookout {

RangeProfile::RangeProfile(float beam_spacing_rad, std::size_t wedge_capacity)
    : beam_spacing_rad_(beam_spacing_rad) {
  returns_.bins.resize(wedge_capacity + kPointBatch);
  returns_.z_m.resize(returns_.bins.size());
  standing_.reserve(WordsFor(wedge_capacity));
}

void RangeProfile::Measure(const Wedge& wedge, float ground_thickness_m) {
  constexpr float kThicknessDoublesAtM = 40;
  const BinBits occupied = BinReturns(wedge, returns_, lowest_m_);

  const Rise thickness{ground_thickness_m, ground_thickness_m / kThicknessDoublesAtM};
  // The next beam up must fall below this, but a canopy over a path must not.
  const Rise next_beam{0.5F, 1.5F * beam_spacing_rad_};
  std::array<bool, kBinCount> upright{};
  MarkWithin(returns_, lowest_m_, thickness, next_beam, standing_);
  ForEachIndex(standing_, [&, bin_of = returns_.bins.data()](std::size_t i) { upright[bin_of[i]] = true; });

  ProfileBin* next = bins_.data();
  ForEachIndex(occupied, [&](int bin) {
    const float range_m = BinRange(bin);
    *next++ = {.bin = bin,
               .range_m = range_m,
               .lowest_m = lowest_m_[bin],
               .ground_thickness_m = thickness.At(range_m),
               .upright = upright[bin]};
  });
  bin_count_ = next - bins_.data();
}

bool RangeProfile::ShowsSight() const {
  constexpr float kCoverWithinM = 0.4F;
  constexpr int kEnough = 3;  // One laser's noise may fall into two bins.
  int evidence = 0;
  bool looks_down = false;
  for (const ProfileBin& bin : bins()) {
    if (bin.range_m < kCoverWithinM) continue;
    evidence += bin.upright ? kEnough : 1;
    looks_down |= bin.lowest_m < 0;
    if (looks_down && evidence >= kEnough) return true;
  }
  return false;
}

}  // namespace lookout
