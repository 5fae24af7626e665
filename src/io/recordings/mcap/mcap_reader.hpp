#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/host/input_file.hpp"
#include "io/recordings/mcap/byte_reader.hpp"
#include "io/recordings/mcap/format.hpp"

namespace lookout {

struct McapChannel {
  std::string topic;
  std::string schema_name;
  std::string message_encoding;
};

struct McapMessage {
  const McapChannel* channel = nullptr;
  std::uint64_t time_ns = 0;  // When it was logged.
  std::span<const std::byte> data;
};

// Whether it is a regular file that starts as MCAP does.
bool IsMcapFile(const std::filesystem::path& path);

// Reads the messages of an MCAP file in the order in which they were written, a chunk at a time. It needs no
// summary, so a file that is cut short or damaged is read up to there.
class McapReader {
 public:
  explicit McapReader(std::filesystem::path path);

  // Valid until the next call; nothing at the end. Throws for a size past the limit.
  std::optional<McapMessage> Next();

  // From the header.
  [[nodiscard]] const std::string& profile() const { return profile_; }
  [[nodiscard]] const std::string& library() const { return library_; }

  // Those met so far, by id.
  [[nodiscard]] const std::map<std::uint16_t, McapChannel>& channels() const { return channels_; }

  // Instead of reading messages: meets every channel, by the summary if there is one.
  void SkipToEnd();

  [[nodiscard]] double FractionRead() const;

  // At the end: why the file could not be read whole.
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }

 private:
  struct Record {
    McapOpcode opcode;
    ByteReader fields;
  };

  // Its pages cost nothing until they are written, whatever size a damaged file claims.
  struct Buffer {
    std::unique_ptr<std::byte[]> bytes;  // NOLINT(*-avoid-c-arrays)
    std::size_t capacity = 0;
  };

  std::span<std::byte> Reserve(Buffer& buffer, std::uint64_t size) const;
  std::span<const std::byte> ReadBytes(std::uint64_t count);
  void Seek(std::uint64_t offset);
  std::uint64_t FindSummary();
  Record NextRecord();
  void OpenChunk(ByteReader fields);
  void Note(Record record);

  std::filesystem::path path_;
  InputFile file_;
  std::uint64_t file_bytes_ = 0;
  std::uint64_t offset_ = 0;
  Buffer read_;
  Buffer unpacked_;
  ByteReader chunk_;
  bool ended_ = false;

  std::string profile_;
  std::string library_;
  std::map<std::uint16_t, std::string> schema_names_;
  std::map<std::uint16_t, McapChannel> channels_;
  std::uint64_t message_count_ = 0;
  std::optional<std::string> warning_;
};

}  // namespace lookout
