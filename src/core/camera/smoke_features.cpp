#include "core/camera/smoke_features.hpp"

#include <cmath>
#include <utility>

namespace lookout {

StripFeatures TileChange::AsStrip() const {
  constexpr float kPaperPeriodS = 1 / 15.0F;
  const float change_bits = std::abs(now.entropy_bits - before.entropy_bits);
  return {now.entropy_bits, elapsed_s > 0 ? change_bits * kPaperPeriodS / elapsed_s : 0};
}

// Ratios, which the exposure leaves alone. One grey level is added so that a flat tile has them too.
TileFeatures TileChange::AsTile() const {
  return {now.entropy_bits, std::log1p(AsStrip().y()), std::log((now.spread + 1) / (now.brightness + 1)),
          std::log((now.mean_slope + 1) / (now.spread + 1))};
}

bool IsWellLit(const TileLook& look) {
  constexpr float kDarkest = 20;
  constexpr float kBrightest = 245;
  return look.brightness >= kDarkest && look.brightness + look.spread <= kBrightest;
}

bool HasTexture(const TileLook& look) {
  constexpr float kLeastSpread = 6;
  return look.spread >= kLeastSpread;
}

TileWatcher::TileWatcher(TileGrid grid) : grid_(std::move(grid)), changes_(grid_.size()) {}

std::span<const TileChange> TileWatcher::Watch(const GreyImage& image, Instant captured) {
  constexpr Duration kLongestGap = std::chrono::milliseconds(600);
  if (!grid_.Fits(image)) return {};
  const bool follows = captured > last_captured_ && captured - last_captured_ <= kLongestGap;
  const float elapsed_s = follows ? static_cast<float>(Seconds(captured - last_captured_)) : 0;
  last_captured_ = captured;
  const auto looks = meter_.Measure(image, grid_);
  for (std::size_t i = 0; i < looks.size(); ++i) {
    changes_[i] = {.before = follows ? changes_[i].now : looks[i], .now = looks[i], .elapsed_s = elapsed_s};
  }
  return changes_;
}

}  // namespace lookout
