#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "io/recordings/mcap/format.hpp"

namespace lookout {

// Writes an indexed MCAP file of zstd chunks. A failure to write throws std::system_error; after that, or
// without `Close`, the file can still be read up to its last whole chunk.
class McapWriter {
 public:
  // Makes a new file: one that is already there is an error. `library` names the program. Only its
  // owner can read a private one.
  McapWriter(const std::filesystem::path& path, std::string_view library, bool is_private = false);

  // These two return the new id.
  std::uint16_t AddSchema(std::string_view name, std::string_view encoding, std::string_view data);
  std::uint16_t AddChannel(std::uint16_t schema, std::string_view topic, std::string_view message_encoding);

  void Write(std::uint16_t channel, std::uint64_t time_ns, std::string_view data);

  // Ends the chunk and waits until it is on the disk. A chunk also ends, unwaited for, when it is full.
  void Flush();

  // Adds the summary. Nothing may be called after it.
  void Close();

  // The size that the file would have if it were closed now, or a little more.
  [[nodiscard]] std::uint64_t SizeBound() const;

 private:
  struct TimeRange {
    std::uint64_t first_ns = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t last_ns = 0;
  };

  void Define(McapOpcode opcode, const std::string& record);
  void EndChunk();
  void Append(std::string_view bytes);
  [[noreturn]] void ThrowCannotWrite() const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::uint64_t file_bytes_ = 0;

  std::string chunk_;
  TimeRange chunk_times_;
  std::map<std::uint16_t, std::string> chunk_index_entries_;  // By channel.

  std::map<McapOpcode, std::string> summary_;
  std::map<std::uint16_t, std::uint64_t> message_counts_;  // Has every channel.
  TimeRange times_;
  std::uint16_t schema_count_ = 0;
  std::uint32_t chunk_count_ = 0;
};

}  // namespace lookout
