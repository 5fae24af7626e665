#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "core/base/time.hpp"
#include "core/perception/snapshot.hpp"

namespace lookout {

namespace v1 {
class Snapshot;
}

// Makes lookout.v1.Snapshot messages. `unix_offset` is Unix time less the snapshot's own clock: 0 in replay.
class SnapshotEncoder {
 public:
  explicit SnapshotEncoder(std::uint64_t run_id, std::uint16_t stream_port = 0);
  ~SnapshotEncoder();

  void set_grid_port(std::uint16_t port) { grid_port_ = port; }

  // Protobuf bytes, valid until the next call. Allocates nothing.
  std::span<const std::byte> Encode(const Snapshot& snapshot, Duration unix_offset = {});

  // One line of Protobuf's JSON mapping, without the line end.
  std::string EncodeJson(const Snapshot& snapshot, Duration unix_offset = {});

 private:
  struct Memory;

  const v1::Snapshot& Build(const Snapshot& snapshot, Duration unix_offset);

  std::uint64_t run_id_;
  std::uint16_t grid_port_ = 0;
  std::uint16_t stream_port_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace lookout
