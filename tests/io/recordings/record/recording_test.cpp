#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <random>
#include <set>

#include "core/base/input_error.hpp"
#include "io/host/read_file.hpp"
#include "io/recordings/capture/recording.hpp"
#include "io/recordings/record/format.hpp"
#include "io/recordings/record/recording_writer.hpp"
#include "sensors/velodyne/packet_format.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class RecordingFiles : public testing::Test {
 protected:
  static constexpr std::uint64_t kCapBytes = 400'000;

  RecordingFiles() { setup.set_format_version(kRecordingFormatVersion); }

  // A datagram of noise each 10 ms, which states its own number as a count of drops.
  v1::RecordedInput Noise(int number) {
    v1::RecordedInput input;
    input.set_number(number);
    input.set_monotonic_ns(Duration(10ms * number).count());
    input.mutable_datagram()->set_dropped_by_queue(number);
    std::string& payload = *input.mutable_datagram()->mutable_payload();
    std::generate_n(std::back_inserter(payload), kPacketBytes, [&] { return static_cast<char>(noise_()); });
    return input;
  }

  void Write(RecordingWriter& writer, int from, int to) {
    for (int number = from; number < to; ++number) writer.Write(Noise(number));
  }

  void RecordRun(const RecordingOptions& options, int count) {
    setup.set_run_id(setup.run_id() + 1);
    RecordingWriter writer(options, setup, {});
    Write(writer, 0, count);
    writer.Close();
  }

  std::vector<std::uint64_t> Replay(const std::filesystem::path& path) {
    std::vector<std::uint64_t> numbers;
    const auto recording = OpenRecording(path);
    while (const auto input = recording->Next()) numbers.push_back(std::get<Datagram>(*input).drops.queue);
    warnings = recording->Warnings();
    return numbers;
  }

  [[nodiscard]] std::set<std::filesystem::path> Files() const {
    return {std::filesystem::directory_iterator(folder.path()), {}};
  }

  ScratchFolder folder;
  RecordingOptions rotated{.path = folder.path(), .max_bytes = kCapBytes};
  RecordingOptions one_file{.path = folder.path() / "a.mcap", .is_one_file = true};
  v1::RecordingSetup setup;
  std::vector<std::string> warnings;

 private:
  std::minstd_rand noise_{1};  // NOLINT(cert-msc*): the same each time.
};

TEST_F(RecordingFiles, RotatedFilesPlayAsOne) {
  RecordRun(rotated, 100);
  EXPECT_GT(Files().size(), 3);
  EXPECT_EQ(Replay(folder.path()).size(), 100);
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(RecordingFiles, TheCapHoldsAndTheNewestIsKept) {
  RecordRun(rotated, 600);
  std::uint64_t bytes = 0;
  for (const auto& file : Files()) bytes += file_size(file);
  EXPECT_THAT(bytes, testing::AllOf(testing::Le(kCapBytes), testing::Gt(kCapBytes / 2)));
  EXPECT_EQ(Replay(folder.path()).back(), 599);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("the start of the run is missing")));
}

TEST_F(RecordingFiles, EachLaterFileBeginsWithTheMapOfItsFirstInput) {
  RecordingWriter writer(rotated, setup, {});
  for (int number = 0; number < 200; ++number) {
    const v1::RecordedInput input = Noise(number);
    const bool has_map = number > 0 && number % 7 == 0;
    writer.Write(RecordEntry{.time = Instant(Duration(input.monotonic_ns())),
                             .message = input.SerializeAsString(),
                             .map_before = std::string(has_map ? number : 0, 'm')});
  }
  writer.Close();
  std::set<std::filesystem::path> later = Files();
  later.erase(later.begin());
  EXPECT_GT(later.size(), 3);
  for (const std::filesystem::path& file : later) {
    const auto recording = OpenRecording(file);
    const std::size_t map_number = std::get<SavedMap>(recording->Next().value()).bytes.size();
    EXPECT_EQ(std::get<Datagram>(recording->Next().value()).drops.queue, map_number);
  }
}

TEST_F(RecordingFiles, TheCapSparesAllButItsOwnFiles) {
  RecordRun(one_file, 1);
  const auto link = folder.path() / "lookout-00000002-20200101T000000Z.mcap";
  std::filesystem::create_symlink(one_file.path, link);
  const std::set spared{one_file.path, link, folder.Write("lookout-00000001-20200101T000000Z.mcap", "mine"),
                        folder.Write("notes.txt", std::string(2 * kCapBytes, 'x'))};
  RecordRun(rotated, 600);
  EXPECT_THAT(Files(), testing::IsSupersetOf(spared));
}

TEST_F(RecordingFiles, NothingIsOverwrittenAndNoFolderIsShared) {
  folder.Write("a.mcap", "mine");
  EXPECT_THAT([&] { RecordRun(one_file, 1); }, ThrowsMessage<std::exception>(HasSubstr("File exists")));
  EXPECT_EQ(ReadFile(one_file.path, 9), "mine");
  const RecordingWriter first(rotated, setup, {});
  EXPECT_THAT([&] { RecordRun(rotated, 1); }, ThrowsMessage<InputError>(HasSubstr("another Lookout")));
}

TEST_F(RecordingFiles, OfSeveralRunsTheNewestIsPlayed) {
  RecordRun(rotated, 5);
  RecordRun(rotated, 2);
  EXPECT_THAT(Replay(folder.path()), ElementsAre(0, 1));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("files left out: 1")));
}

TEST_F(RecordingFiles, APowerFailureCostsTheLastSecondAtMost) {
  RecordingWriter writer(one_file, setup, {});
  Write(writer, 0, 290);
  const std::string on_disk = ReadFile(one_file.path, 1 << 20);
  EXPECT_EQ(Replay(folder.Write("cut.mcap", on_disk)).size(), 201);
  EXPECT_THAT(warnings, testing::SizeIs(1));
  EXPECT_EQ(Replay(folder.Write("cut.mcap", on_disk.substr(0, on_disk.size() * 3 / 4))).size(), 101);
  EXPECT_THROW(Replay(folder.Write("cut.mcap", on_disk.substr(0, on_disk.size() / 4))), InputError);
}

TEST_F(RecordingFiles, AGapIsToldOf) {
  RecordingWriter writer(one_file, setup, {});
  Write(writer, 0, 2);
  Write(writer, 5, 6);
  writer.Close();
  EXPECT_THAT(Replay(one_file.path), ElementsAre(0, 1, 5));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("gaps in the recording: 1")));
}

TEST_F(RecordingFiles, ANewerFormatOrAnImpossibleTimeIsRefusedByName) {
  setup.set_unix_offset_ns(std::numeric_limits<std::int64_t>::max());
  RecordRun(one_file, 1);
  EXPECT_THAT([&] { Replay(one_file.path); }, ThrowsMessage<InputError>(HasSubstr("impossible time")));
  setup.Clear();
  setup.set_format_version(kRecordingFormatVersion + 1);
  RecordRun(rotated, 1);
  EXPECT_THAT([&] { Replay(folder.path()); }, ThrowsMessage<InputError>(HasSubstr("reads up to format")));
}

}  // namespace
}  // namespace lookout
