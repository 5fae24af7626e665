#include <gtest/gtest.h>
#include <algorithm>

#include "apps/daemon/datagram_pieces.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

TEST(DatagramPieces, ADatagramComesOutWholeOrNotAtAll) {
  ExpectProperty(
      [] {
        PieceJoiner joiner;
        DatagramPiece piece;
        for (std::uint64_t number = 0; number < 10; ++number) {
          const auto size = *rc::gen::element<std::size_t>(0, 1206, 1472, 1473, 2944, 24896, 65507);
          std::vector<std::byte> payload(size);
          std::ranges::generate(payload,
                                [at = number]() mutable { return static_cast<std::byte>(++at % 251); });
          bool is_intact = true;
          int given = 0;
          ForEachPiece(payload, [&](std::size_t offset) {
            if (*rc::gen::resize(100, rc::gen::inRange(0, 30)) == 0) return void(is_intact = false);
            piece.Cut(number, payload, offset);
            if (const auto whole = joiner.Add(piece)) given += std::ranges::equal(*whole, payload) ? 1 : 100;
          });
          RC_ASSERT(given == (is_intact ? 1 : 0));
        }
      },
      20);
}

}  // namespace
}  // namespace lookout
