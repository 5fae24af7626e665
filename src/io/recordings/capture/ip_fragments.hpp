#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "core/base/time.hpp"

namespace lookout {

struct IpFragment {
  struct Key {
    std::uint32_t source = 0;
    std::uint32_t destination = 0;
    std::uint16_t id = 0;

    bool operator==(const Key&) const = default;
  };

  Key key;
  std::size_t offset = 0;  // A multiple of 8.
  bool is_last = false;
  std::span<const std::byte> bytes;
};

// Joins IPv4 fragments, in any order and in bounded memory. A datagram whose fragments contradict each other
// is dropped, as the kernel drops it.
class IpReassembler {
 public:
  // The datagram that this fragment completes, valid until the next call.
  std::optional<std::span<const std::byte>> Add(const IpFragment& fragment, Instant time);

  // Those that were begun and never given.
  [[nodiscard]] std::uint64_t incomplete_count() const { return dropped_ + partials_.size(); }

 private:
  static constexpr std::size_t kMostBytes = 1 << 16;
  static constexpr std::size_t kUnitBytes = 8;

  struct Partial {
    IpFragment::Key key;
    Instant began;
    std::vector<std::byte> bytes{};
    std::bitset<kMostBytes / kUnitBytes> has_unit{};
    std::optional<std::size_t> total_bytes{};

    bool Take(const IpFragment& fragment);
  };

  std::list<Partial> partials_;  // The oldest first.
  std::vector<std::byte> whole_;
  std::uint64_t dropped_ = 0;
};

}  // namespace lookout
