#include "segmentation/range_profile.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace lookout {
namespace {

constexpr float kEmptyBin = std::numeric_limits<float>::infinity();
constexpr float kThicknessDoublesAtM = 40;

}  // namespace

RangeProfile::RangeProfile(float beam_spacing_rad, std::size_t wedge_capacity)
    : beam_spacing_rad_(beam_spacing_rad) {
  lowest_m_.fill(kEmptyBin);
  point_bins_.reserve(wedge_capacity);
}

// No loop over the points has a branch: which way it went could not be foreseen.
void RangeProfile::Measure(const Wedge& wedge, float ground_thickness_m) {
  const std::span<const Point> points = wedge.points;
  point_bins_.resize(points.size());
  const std::span<std::uint16_t> bin_of = point_bins_;
  for (std::size_t i = 0; i < points.size(); ++i) bin_of[i] = RangeBin(wedge.Range(points[i]));

  std::array<std::uint16_t, kBinCount + 1> found;
  std::size_t found_count = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const float lowest_m = lowest_m_[bin_of[i]];
    found[found_count] = bin_of[i];
    found_count += static_cast<std::size_t>(std::bit_cast<int>(lowest_m) == std::bit_cast<int>(kEmptyBin));
    lowest_m_[bin_of[i]] = std::min(lowest_m, points[i].z_m);
  }
  ListOutwards(std::span(found).first(found_count), ground_thickness_m);

  // Each point marks its own bin if it stands right above the lowest, and otherwise a spare one.
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Window& window = windows_[bin_of[i]];
    const int is_within = -static_cast<int>(std::abs(points[i].z_m - window.middle_m) < window.reach_m);
    upright_[(bin_of[i] + 1) & is_within] = 1;
  }
  for (ProfileBin& bin : bins()) bin.upright = std::exchange(upright_[bin.bin + 1], 0) != 0;
}

void RangeProfile::ListOutwards(std::span<const std::uint16_t> found, float ground_thickness_m) {
  std::array<std::uint64_t, kBinCount / 64> occupied{};
  for (const int bin : found) occupied[bin / 64] |= std::uint64_t{1} << (bin % 64);
  std::size_t count = 0;
  for (std::size_t word = 0; word < occupied.size(); ++word) {
    for (std::uint64_t bits = occupied[word]; bits != 0; bits &= bits - 1) {
      const int bin = static_cast<int>(word) * 64 + std::countr_zero(bits);
      const float range_m = BinRange(bin);
      const float lowest_m = std::exchange(lowest_m_[bin], kEmptyBin);
      const float from_m = ground_thickness_m * (1 + range_m / kThicknessDoublesAtM);
      bins_[count++] = {.bin = bin, .range_m = range_m, .lowest_m = lowest_m, .ground_thickness_m = from_m};
      // The next beam up must fall within the window, but a canopy over a path must not.
      const float to_m = 0.5F + 1.5F * beam_spacing_rad_ * range_m;
      windows_[bin] = {.middle_m = lowest_m + (from_m + to_m) / 2, .reach_m = (to_m - from_m) / 2};
    }
  }
  bin_count_ = count;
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
