#include "core/perception/repeat_watch.hpp"

#include <algorithm>
#include <bit>
#include <optional>

namespace lookout {
namespace {

std::uint32_t BitsOf(float value) { return std::bit_cast<std::uint32_t>(value); }

// Tells nearly all packets apart at the cost of three loads. The aim does so where there are no echoes.
std::uint32_t QuickKeyOf(const RayBatch& packet) {
  return BitsOf(packet.aims.front().x) + 3 * BitsOf(packet.points.front().y_m) +
         5 * BitsOf(packet.points[packet.size() / 2].x_m);
}

// Of returns from all over the packet. None if they are so few that they might recur by chance.
std::optional<std::uint64_t> DigestOf(const RayBatch& packet) {
  constexpr std::size_t kSlotsRead = 128;
  constexpr int kFewestReturns = 24;
  constexpr std::uint64_t kFnvPrime = 0x100000001B3;
  const std::size_t stride = packet.size() / kSlotsRead | 1;  // An odd one meets every laser and both echoes.
  std::uint64_t digest = 0;
  int returns = 0;
  for (std::size_t slot = 0; slot < packet.size(); slot += stride) {
    const Point& point = packet.points[slot];
    if (!IsReturn(point)) continue;
    ++returns;
    digest = (digest ^ (std::uint64_t{BitsOf(point.y_m)} << 32 | BitsOf(point.x_m))) * kFnvPrime;
  }
  return returns >= kFewestReturns ? std::optional(digest) : std::nullopt;
}

}  // namespace

void RepeatWatch::Add(const RayBatch& packet) {
  // A head that turns slower than any lidar should is given no more time.
  const Duration turn = std::min<Duration>(packet.turn_period, std::chrono::milliseconds(200));
  const std::uint32_t key = QuickKeyOf(packet);
  if (std::ranges::count(keys_, key) > 0 && Recurs(packet, key))
    frozen_until_ = packet.arrival + turn * 3 / 2;
  is_frozen_ = packet.arrival < frozen_until_;
  if (packet.arrival < sample_due_) return;

  constexpr int kTriesPerSample = 4;
  const Duration spacing = turn / kSamplesPerTurn;
  sample_due_ = packet.arrival + (TakeSample(packet, key) ? spacing : spacing / kTriesPerSample);
}

// A capture that is played in a loop repeats its stamps too, and does not count.
bool RepeatWatch::Recurs(const RayBatch& packet, std::uint32_t key) const {
  constexpr Duration kStampError = std::chrono::milliseconds(10);  // Some are estimated from the turn rate.
  const std::optional<std::uint64_t> digest = DigestOf(packet);
  for (std::size_t i = 0; i < kSampleCount; ++i) {
    const Sample& sample = samples_[i];
    if (keys_[i] == key && digest == sample.digest && packet.stamp > sample.stamp + kStampError) return true;
  }
  return false;
}

bool RepeatWatch::TakeSample(const RayBatch& packet, std::uint32_t key) {
  const std::optional<std::uint64_t> digest = DigestOf(packet);
  if (!digest || !packet.stamp) return false;
  keys_[oldest_] = key;
  samples_[oldest_] = {*digest, *packet.stamp};
  oldest_ = (oldest_ + 1) % kSampleCount;
  return true;
}

}  // namespace lookout
