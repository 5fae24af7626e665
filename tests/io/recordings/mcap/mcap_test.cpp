#include <gmock/gmock.h>
#include <lz4frame.h>

#include <fstream>
#include <sstream>
#include <string>
#include <system_error>
#include <vector>

#include "io/recordings/mcap/mcap_reader.hpp"
#include "io/recordings/mcap/mcap_writer.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Mcap : public testing::Test {
 protected:
  void SetUp() override {
    McapWriter writer(path_, "test");
    const std::uint16_t schema = writer.AddSchema("Word", "text", "any");
    const std::uint16_t left = writer.AddChannel(schema, "/left", "text");
    writer.Write(left, 5, "one");
    writer.Write(writer.AddChannel(schema, "/right", "text"), 4, "two");
    writer.Flush();
    first_chunk_end_ = std::filesystem::file_size(path_);
    writer.Write(left, 6, "three");
    size_bound_ = writer.SizeBound();
    writer.Close();
    bytes_ = (std::ostringstream() << std::ifstream(path_).rdbuf()).str();
  }

  std::vector<std::string> Read(std::string_view bytes) {
    McapReader& reader = reader_.emplace(folder_.Write("copy.mcap", bytes));
    std::vector<std::string> lines;
    while (const auto message = reader.Next()) {
      lines.push_back(message->channel->topic + " " + std::to_string(message->time_ns) + " ");
      lines.back().append(reinterpret_cast<const char*>(message->data.data()), message->data.size());
    }
    return lines;
  }

  ScratchFolder folder_;
  std::filesystem::path path_ = folder_.path() / "words.mcap";
  std::string bytes_;
  std::size_t first_chunk_end_ = 0;
  std::uint64_t size_bound_ = 0;
  std::optional<McapReader> reader_;
};

TEST_F(Mcap, WhatIsWrittenIsReadInThatOrder) {
  EXPECT_THAT(Read(bytes_), ElementsAre("/left 5 one", "/right 4 two", "/left 6 three"));
  EXPECT_EQ(reader_->library(), "test");
  EXPECT_EQ(reader_->channels().at(2).schema_name, "Word");
  EXPECT_EQ(reader_->warning(), std::nullopt);
  EXPECT_LE(bytes_.size(), size_bound_);
}

TEST_F(Mcap, AFileThatIsCutOrEndsInZerosGivesWhatWasFlushed) {
  for (const std::size_t zeros : {0, 4096}) {
    for (std::size_t size = first_chunk_end_; size < first_chunk_end_ + 70; ++size) {
      EXPECT_THAT(Read(bytes_.substr(0, size) + std::string(zeros, '\0')),
                  ElementsAre("/left 5 one", "/right 4 two"));
      EXPECT_THAT(reader_->warning().value_or(""), HasSubstr("cut short or damaged after 2 messages"));
    }
  }
}

TEST_F(Mcap, NoDamagedByteGivesAWrongMessage) {
  for (std::size_t at = 0; at < bytes_.size(); ++at) {
    std::string damaged = bytes_;
    damaged[at] ^= '\x44';
    try {
      EXPECT_THAT(Read(damaged), testing::Each(testing::ContainsRegex(" (5 one|4 two|6 three)$"))) << at;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("copy.mcap"));
    }
  }
}

TEST_F(Mcap, AChunkThatClaimsAnAbsurdSizeIsRefused) {
  const std::size_t top_of_unpacked_size = bytes_.find("zstd") - 2 * sizeof(std::uint32_t) - 1;
  bytes_[top_of_unpacked_size] = 1;
  EXPECT_THAT([&] { Read(bytes_); }, ThrowsMessage<InputError>(HasSubstr("the limit is")));
}

TEST_F(Mcap, AFileThatIsThereIsNotOverwritten) {
  EXPECT_THROW(McapWriter(path_, "test"), std::system_error);
  EXPECT_EQ(std::filesystem::file_size(path_), bytes_.size());
}

TEST_F(Mcap, ChannelsAreListedWithOrWithoutASummary) {
  for (const std::size_t size : {bytes_.size(), first_chunk_end_}) {
    McapReader reader(folder_.Write("copy.mcap", bytes_.substr(0, size)));
    reader.SkipToEnd();
    EXPECT_EQ(reader.channels().size(), 2);
  }
}

TEST_F(Mcap, PlainAndLz4ChunksAreRead) {
  const auto sized = [](const std::string& bytes, std::size_t length_bytes = 8) {
    return static_cast<char>(bytes.size()) + std::string(length_bytes - 1, '\0') + bytes;
  };
  const std::string message = '\x05' + sized('\x01' + std::string(21, '\0') + "four");
  std::string lz4(LZ4F_compressFrameBound(message.size(), nullptr), '\0');
  lz4.resize(LZ4F_compressFrame(lz4.data(), lz4.size(), message.data(), message.size(), nullptr));
  const std::string times_size_and_crc =
      std::string(16, '\0') + sized(message).substr(0, 8) + std::string(4, '\0');
  for (const auto& [name, records] : {std::pair{"", message}, {"lz4", lz4}}) {
    const std::string chunk = '\x06' + sized(times_size_and_crc + sized(name, 4) + sized(records));
    EXPECT_EQ(Read(bytes_.substr(0, first_chunk_end_) + chunk).back(), "/left 0 four");
  }
}

}  // namespace
}  // namespace lookout
