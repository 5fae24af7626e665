#include "io/recordings/mcap/mcap_reader.hpp"

#include <fmt/core.h>
#include <lz4frame.h>
#include <zstd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace lookout {
namespace {

constexpr std::size_t kMaxNameBytes = 1024;

std::string ReadName(ByteReader& fields) {
  const std::string_view name = fields.Text();
  if (name.size() > kMaxNameBytes) throw Damaged("a name is absurdly long");
  return std::string(name);
}

bool UnpackLz4(std::span<const std::byte> packed, std::span<std::byte> unpacked) {
  LZ4F_dctx* made = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&made, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  const std::unique_ptr<LZ4F_dctx, LZ4F_errorCode_t (*)(LZ4F_dctx*)> context(made,
                                                                             LZ4F_freeDecompressionContext);
  std::size_t read = packed.size();
  std::size_t written = unpacked.size();
  return LZ4F_decompress(context.get(), unpacked.data(), &written, packed.data(), &read, nullptr) == 0 &&
         written == unpacked.size();
}

bool UnpackZstd(std::span<const std::byte> packed, std::span<std::byte> unpacked) {
  return ZSTD_decompress(unpacked.data(), unpacked.size(), packed.data(), packed.size()) == unpacked.size();
}

}  // namespace

bool IsMcapFile(const std::filesystem::path& path) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return false;
  std::array<char, kMcapMagic.size()> start{};
  const std::size_t count = std::fread(start.data(), 1, start.size(), OpenInputFile(path).get());
  return std::string_view(start.data(), count) == kMcapMagic;
}

McapReader::McapReader(std::filesystem::path path) : path_(std::move(path)), file_(OpenInputFile(path_)) {
  if (!IsMcapFile(path_)) throw InputError(path_.string() + " is not an MCAP file");
  file_bytes_ = std::filesystem::file_size(path_);
  try {
    ReadBytes(kMcapMagic.size());
    Record header = NextRecord();
    if (header.opcode != McapOpcode::kHeader) throw Damaged("its first record is another");
    profile_ = ReadName(header.fields);
    library_ = ReadName(header.fields);
  } catch (const Damaged& damage) {
    throw InputError(fmt::format("{} has no MCAP header: {}", path_.string(), damage.what()));
  }
}

std::optional<McapMessage> McapReader::Next() {
  try {
    while (!ended_) {
      Record record = NextRecord();
      if (record.opcode != McapOpcode::kMessage) {
        Note(record);
        continue;
      }
      const auto channel = channels_.find(record.fields.Read<std::uint16_t>());
      if (channel == channels_.end()) throw Damaged("a message has no channel");
      record.fields.Read<std::uint32_t>();  // The sequence number.
      const auto time_ns = record.fields.Read<std::uint64_t>();
      record.fields.Read<std::uint64_t>();  // When it was published.
      ++message_count_;
      return McapMessage{.channel = &channel->second, .time_ns = time_ns, .data = record.fields.rest()};
    }
  } catch (const Damaged& damage) {
    ended_ = true;
    warning_ = fmt::format("{} is cut short or damaged after {} messages, and was read up to there ({})",
                           path_.string(), message_count_, damage.what());
  }
  return std::nullopt;
}

void McapReader::SkipToEnd() {
  const std::uint64_t here = offset_;
  for (const std::uint64_t start : {FindSummary(), here}) {
    if (start < here || start >= file_bytes_) continue;
    Seek(start);
    chunk_ = ByteReader();
    ended_ = false;
    warning_.reset();
    while (Next()) continue;
    if (!channels_.empty() && !warning_) return;
  }
}

void McapReader::Seek(std::uint64_t offset) {
  if (fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0) {
    ThrowCannotRead(path_, {errno, std::generic_category()});
  }
  offset_ = offset;
}

// Zero if there is none.
std::uint64_t McapReader::FindSummary() {
  constexpr std::uint64_t kTailBytes = 2 * sizeof(std::uint64_t) + sizeof(std::uint32_t) + kMcapMagic.size();
  if (file_bytes_ < kTailBytes) return 0;
  Seek(file_bytes_ - kTailBytes);
  const std::span<const std::byte> tail = ReadBytes(kTailBytes);
  const bool is_closed =
      std::memcmp(tail.last(kMcapMagic.size()).data(), kMcapMagic.data(), kMcapMagic.size()) == 0;
  return is_closed ? ByteReader(tail).Read<std::uint64_t>() : 0;
}

double McapReader::FractionRead() const {
  return static_cast<double>(offset_) / static_cast<double>(file_bytes_);
}

std::span<std::byte> McapReader::Reserve(Buffer& buffer, std::uint64_t size) const {
  if (size > kMaxMcapRecordBytes) {
    throw InputError(fmt::format("{} claims a record of {} bytes, and the limit is {}", path_.string(), size,
                                 kMaxMcapRecordBytes));
  }
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  if (size >= buffer.capacity) buffer = {std::make_unique_for_overwrite<std::byte[]>(size + 1), size + 1};
  return {buffer.bytes.get(), size};
}

std::span<const std::byte> McapReader::ReadBytes(std::uint64_t count) {
  if (count > file_bytes_ - offset_) throw Damaged("the file ends before its data does");
  const std::span<std::byte> bytes = Reserve(read_, count);
  if (std::fread(bytes.data(), 1, count, file_.get()) != count) {
    ThrowCannotRead(path_, {std::ferror(file_.get()) != 0 ? errno : ENODATA, std::generic_category()});
  }
  offset_ += count;
  return bytes;
}

McapReader::Record McapReader::NextRecord() {
  const bool in_chunk = !chunk_.rest().empty();
  const auto take = [&](std::uint64_t count) { return in_chunk ? chunk_.Bytes(count) : ReadBytes(count); };
  ByteReader prefix(take(sizeof(McapOpcode) + sizeof(std::uint64_t)));
  const auto opcode = prefix.Read<McapOpcode>();
  // A power failure can leave zeros where data should be.
  if (opcode == McapOpcode::kNone) throw Damaged("a record is blank");
  if (opcode == McapOpcode::kChunk && in_chunk) throw Damaged("a chunk holds a chunk");
  return {opcode, ByteReader(take(prefix.Read<std::uint64_t>()))};
}

void McapReader::OpenChunk(ByteReader fields) {
  fields.Bytes(2 * sizeof(std::uint64_t));  // The times of its messages.
  const auto unpacked_bytes = fields.Read<std::uint64_t>();
  const auto crc = fields.Read<std::uint32_t>();
  const std::string compression = ReadName(fields);
  std::span<const std::byte> records = fields.Bytes(fields.Read<std::uint64_t>());
  if (!compression.empty()) {
    if (compression != "zstd" && compression != "lz4") {
      throw Damaged("a chunk is compressed with neither zstd nor lz4");
    }
    const std::span<std::byte> unpacked = Reserve(unpacked_, unpacked_bytes);
    if (!(compression == "zstd" ? UnpackZstd : UnpackLz4)(records, unpacked)) {
      throw Damaged("a chunk cannot be unpacked");
    }
    records = unpacked;
  }
  if (crc != 0 && crc != McapCrc(records)) throw Damaged("a chunk fails its checksum");
  chunk_ = ByteReader(records);
}

void McapReader::Note(Record record) {
  ByteReader& fields = record.fields;
  switch (record.opcode) {
    case McapOpcode::kSchema: {
      const auto id = fields.Read<std::uint16_t>();
      schema_names_[id] = ReadName(fields);
      break;
    }
    case McapOpcode::kChannel: {
      const auto id = fields.Read<std::uint16_t>();
      McapChannel channel;
      channel.schema_name = schema_names_[fields.Read<std::uint16_t>()];
      channel.topic = ReadName(fields);
      channel.message_encoding = ReadName(fields);
      channels_.try_emplace(id, std::move(channel));
      break;
    }
    case McapOpcode::kChunk:
      OpenChunk(fields);
      break;
    case McapOpcode::kDataEnd:
    case McapOpcode::kFooter:
      ended_ = true;
      break;
    default:
      break;
  }
}

}  // namespace lookout
