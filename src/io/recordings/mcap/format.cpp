#include "io/recordings/mcap/format.hpp"

#include <zlib.h>

namespace lookout {

std::uint32_t McapCrc(std::span<const std::byte> bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace lookout
