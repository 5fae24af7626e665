#include "segmentation/range_profile.hpp"

#include <limits>

namespace lookout {
namespace {

constexpr float kEmptyBin = std::numeric_limits<float>::infinity();

}  // namespace

RangeProfile::RangeProfile(float beam_spacing_rad, std::size_t wedge_capacity) {
  // The next beam up must fall within reach, but a canopy over a path must not.
  for (int bin = 0; bin < kBinCount; ++bin)
    upright_reach_m_[bin] = 0.5F + 1.5F * beam_spacing_rad * BinRange(bin);
  lowest_m_.fill(kEmptyBin);
  point_bins_.reserve(wedge_capacity);
}

void RangeProfile::Measure(const Wedge& wedge) {
  const std::span<const Point> points = wedge.points;
  point_bins_.resize(points.size());
  const std::span<std::uint16_t> bin_of = point_bins_;
  for (std::size_t i = 0; i < points.size(); ++i) bin_of[i] = RangeBin(wedge.Range(points[i]));

  std::array<std::uint64_t, kBinCount / 64> occupied{};
  for (std::size_t i = 0; i < points.size(); ++i) {
    const int bin = bin_of[i];
    lowest_m_[bin] = std::min(lowest_m_[bin], points[i].z_m);
    occupied[bin / 64] |= std::uint64_t{1} << (bin % 64);
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    const int bin = bin_of[i];
    const float rise_m = points[i].z_m - lowest_m_[bin];
    upright_[bin] |= static_cast<int>(rise_m > GroundThickness(BinRange(bin))) &
                     static_cast<int>(rise_m < upright_reach_m_[bin]);
  }

  bin_count_ = 0;
  for (std::size_t word = 0; word < occupied.size(); ++word) {
    for (std::uint64_t bits = occupied[word]; bits != 0; bits &= bits - 1) {
      const int bin = static_cast<int>(word) * 64 + std::countr_zero(bits);
      bins_[bin_count_++] = {
          .bin = bin, .range_m = BinRange(bin), .lowest_m = lowest_m_[bin], .upright = upright_[bin] != 0};
      lowest_m_[bin] = kEmptyBin;
      upright_[bin] = 0;
    }
  }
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
