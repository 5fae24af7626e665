#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace lookout {

constexpr std::size_t kMaxDatagramBytes = 1 << 16;

// A long datagram crosses a queue in several of these, so that the queue need not keep 64 KiB for every slot.
struct DatagramPiece {
  static constexpr std::size_t kMostBytes = 1472;  // What one Ethernet frame holds.

  std::uint64_t datagram = 0;  // Counts those of its queue.
  std::uint32_t total_bytes = 0;
  std::uint32_t offset = 0;
  std::array<std::byte, kMostBytes> bytes{};

  void Cut(std::uint64_t number, std::span<const std::byte> payload, std::size_t from) {
    datagram = number;
    total_bytes = payload.size();
    offset = from;
    std::copy_n(payload.data() + from, size(), bytes.data());
  }

  [[nodiscard]] std::size_t size() const { return std::min<std::size_t>(total_bytes - offset, kMostBytes); }
};

// Calls `use(offset)` for each piece of a datagram. An empty one has one too.
void ForEachPiece(std::span<const std::byte> payload, const auto& use) {
  for (std::size_t offset = 0; offset == 0 || offset < payload.size(); offset += DatagramPiece::kMostBytes)
    use(offset);
}

class PieceJoiner {
 public:
  PieceJoiner() { joined_.reserve(kMaxDatagramBytes); }

  // The datagram that this piece completes, valid as long as the piece is and until the next call. One that
  // has lost a piece is never given.
  std::optional<std::span<const std::byte>> Add(const DatagramPiece& piece) {
    const auto bytes = std::span(piece.bytes).first(piece.size());
    if (piece.size() == piece.total_bytes) return bytes;
    if (piece.offset == 0) {
      datagram_ = piece.datagram;
      joined_.clear();
    }
    if (piece.datagram != datagram_ || piece.offset != joined_.size()) return std::nullopt;
    joined_.insert(joined_.end(), bytes.begin(), bytes.end());
    if (joined_.size() < piece.total_bytes) return std::nullopt;
    return joined_;
  }

 private:
  std::uint64_t datagram_ = 0;
  std::vector<std::byte> joined_;
};

}  // namespace lookout
