#include "io/recordings/capture/ip_fragments.hpp"

#include <algorithm>
#include <chrono>

namespace lookout {
namespace {

constexpr std::size_t kMostPartials = 64;

// A sensor sends a datagram's fragments back to back, and does not come round to the same id in this time.
constexpr Duration kPartialLife = std::chrono::milliseconds(500);

}  // namespace

bool IpReassembler::Partial::Take(const IpFragment& fragment) {
  const std::size_t end = fragment.offset + fragment.bytes.size();
  if (end > total_bytes.value_or(kMostBytes)) return false;
  if (fragment.is_last ? end < bytes.size() : end % kUnitBytes != 0) return false;
  if (fragment.is_last) total_bytes = end;
  bytes.resize(std::max(bytes.size(), end));
  for (std::size_t at = fragment.offset; at < end; at += kUnitBytes) {
    const auto unit = fragment.bytes.subspan(at - fragment.offset, std::min(kUnitBytes, end - at));
    if (has_unit[at / kUnitBytes] && !std::equal(unit.begin(), unit.end(), &bytes[at])) return false;
    has_unit[at / kUnitBytes] = true;
  }
  std::ranges::copy(fragment.bytes, bytes.data() + fragment.offset);
  return true;
}

std::optional<std::span<const std::byte>> IpReassembler::Add(const IpFragment& fragment, Instant time) {
  while (!partials_.empty() &&
         (time - partials_.front().began > kPartialLife || partials_.size() > kMostPartials)) {
    partials_.pop_front();
    ++dropped_;
  }
  auto partial = std::ranges::find(partials_, fragment.key, &Partial::key);
  if (partial == partials_.end()) partial = partials_.insert(partial, {fragment.key, time});

  if (!partial->Take(fragment)) {
    partials_.erase(partial);
    ++dropped_;
    return std::nullopt;
  }
  if (!partial->total_bytes || partial->has_unit.count() * kUnitBytes < *partial->total_bytes)
    return std::nullopt;
  whole_.swap(partial->bytes);
  partials_.erase(partial);
  return whole_;
}

}  // namespace lookout
