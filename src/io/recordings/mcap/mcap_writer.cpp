#include "io/recordings/mcap/mcap_writer.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <concepts>
#include <system_error>

namespace lookout {
namespace {

constexpr std::size_t kChunkBytes = 1 << 20;
constexpr std::string_view kCompression = "zstd";

// Bytes with no length before them.
struct Bare {
  std::string_view bytes;
};

void PutField(std::string& out, std::unsigned_integral auto number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void PutField(std::string& out, Bare bare) { out += bare.bytes; }

// Strings, arrays and maps all follow their length in bytes.
void PutField(std::string& out, std::string_view bytes) {
  PutField(out, static_cast<std::uint32_t>(bytes.size()));
  out += bytes;
}

template <typename Key, typename Value>
void PutField(std::string& out, const std::map<Key, Value>& map) {
  std::string entries;
  for (const auto& [key, value] : map) {
    PutField(entries, key);
    PutField(entries, value);
  }
  PutField(out, entries);
}

std::string Record(McapOpcode opcode, const auto&... fields) {
  std::string content;
  (PutField(content, fields), ...);
  std::string record(1, static_cast<char>(opcode));
  PutField(record, std::uint64_t{content.size()});
  return record += content;
}

std::string Compress(std::string_view bytes) {
  constexpr int kFastestUsualLevel = 1;
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), kFastestUsualLevel);
  if (ZSTD_isError(size) != 0) throw std::system_error(ENOMEM, std::generic_category(), "cannot compress");
  packed.resize(size);
  return packed;
}

std::FILE* CreateNew(const std::filesystem::path& path, mode_t mode) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  return descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
}

}  // namespace

McapWriter::McapWriter(const std::filesystem::path& path, std::string_view library, bool is_private)
    : path_(path), file_(CreateNew(path, is_private ? 0600 : 0666), std::fclose) {
  if (!file_) ThrowCannotWrite();
  Append(std::string(kMcapMagic) + Record(McapOpcode::kHeader, std::string_view(), library));
}

std::uint16_t McapWriter::AddSchema(std::string_view name, std::string_view encoding, std::string_view data) {
  Define(McapOpcode::kSchema, Record(McapOpcode::kSchema, ++schema_count_, name, encoding, data));
  return schema_count_;
}

std::uint16_t McapWriter::AddChannel(std::uint16_t schema, std::string_view topic,
                                     std::string_view message_encoding) {
  const auto id = static_cast<std::uint16_t>(message_counts_.size() + 1);
  message_counts_[id] = 0;
  Define(McapOpcode::kChannel,
         Record(McapOpcode::kChannel, id, schema, topic, message_encoding, /*metadata=*/std::string_view()));
  return id;
}

void McapWriter::Define(McapOpcode opcode, const std::string& record) {
  Append(record);
  summary_[opcode] += record;
}

void McapWriter::Write(std::uint16_t channel, std::uint64_t time_ns, std::string_view data) {
  const auto sequence = static_cast<std::uint32_t>(message_counts_.at(channel)++);
  std::string& entries = chunk_index_entries_[channel];
  PutField(entries, time_ns);
  PutField(entries, std::uint64_t{chunk_.size()});
  chunk_ += Record(McapOpcode::kMessage, channel, sequence, time_ns, time_ns, Bare{data});
  for (TimeRange* range : {&chunk_times_, &times_}) {
    *range = {std::min(range->first_ns, time_ns), std::max(range->last_ns, time_ns)};
  }
  if (chunk_.size() >= kChunkBytes) EndChunk();
}

void McapWriter::EndChunk() {
  if (chunk_.empty()) return;
  const std::string packed = Compress(chunk_);
  const std::uint64_t packed_bytes = packed.size();
  const std::uint64_t unpacked_bytes = chunk_.size();
  const std::uint64_t start = file_bytes_;
  Append(Record(McapOpcode::kChunk, chunk_times_.first_ns, chunk_times_.last_ns, unpacked_bytes,
                McapCrc(std::as_bytes(std::span(chunk_))), kCompression, packed_bytes, Bare{packed}));

  const std::uint64_t end = file_bytes_;
  std::map<std::uint16_t, std::uint64_t> index_offsets;
  for (const auto& [channel, entries] : chunk_index_entries_) {
    index_offsets[channel] = file_bytes_;
    Append(Record(McapOpcode::kMessageIndex, channel, entries));
  }
  summary_[McapOpcode::kChunkIndex] +=
      Record(McapOpcode::kChunkIndex, chunk_times_.first_ns, chunk_times_.last_ns, start, end - start,
             index_offsets, file_bytes_ - end, kCompression, packed_bytes, unpacked_bytes);
  ++chunk_count_;
  chunk_.clear();
  chunk_times_ = {};
  chunk_index_entries_.clear();
}

void McapWriter::Flush() {
  EndChunk();
  if (std::fflush(file_.get()) != 0 || fdatasync(fileno(file_.get())) != 0) ThrowCannotWrite();
}

void McapWriter::Close() {
  constexpr std::uint32_t kNoCrc = 0;
  EndChunk();
  Append(Record(McapOpcode::kDataEnd, kNoCrc));

  std::uint64_t message_count = 0;
  for (const auto& [channel, count] : message_counts_) message_count += count;
  summary_[McapOpcode::kStatistics] =
      Record(McapOpcode::kStatistics, message_count, schema_count_,
             static_cast<std::uint32_t>(message_counts_.size()), /*attachments=*/std::uint32_t{0},
             /*metadata=*/std::uint32_t{0}, chunk_count_, std::min(times_.first_ns, times_.last_ns),
             times_.last_ns, message_counts_);

  std::string tail;
  std::string offsets;
  for (const auto& [opcode, records] : summary_) {
    offsets += Record(McapOpcode::kSummaryOffset, static_cast<std::uint8_t>(opcode),
                      file_bytes_ + tail.size(), std::uint64_t{records.size()});
    tail += records;
  }
  tail += offsets + Record(McapOpcode::kFooter, file_bytes_, file_bytes_ + tail.size(), kNoCrc);
  tail.resize(tail.size() - sizeof kNoCrc);  // The footer's last field covers all that is before it.
  PutField(tail, McapCrc(std::as_bytes(std::span(tail))));
  Append(tail += kMcapMagic);
  Flush();
  file_.reset();
}

std::uint64_t McapWriter::SizeBound() const {
  constexpr std::uint64_t kFixedRecordsBytes = 512;
  constexpr std::uint64_t kBytesPerChannel = 64;
  std::uint64_t bytes = file_bytes_ + ZSTD_compressBound(chunk_.size()) + kFixedRecordsBytes +
                        kBytesPerChannel * message_counts_.size();
  for (const auto& [channel, entries] : chunk_index_entries_) bytes += entries.size();
  for (const auto& [opcode, records] : summary_) bytes += records.size();
  return bytes;
}

void McapWriter::Append(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) ThrowCannotWrite();
  file_bytes_ += bytes.size();
}

void McapWriter::ThrowCannotWrite() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

}  // namespace lookout
