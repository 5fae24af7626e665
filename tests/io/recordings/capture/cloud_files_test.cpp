#include <cmath>

#include "io/recordings/capture/cloud_formats.hpp"
#include "io/recordings/capture/recording_fixture.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre, testing::HasSubstr;
using CloudFilesTest = RecordingTest;

// Ground around the sensor, as the first `columns` of x, y, z, intensity and ring.
template <typename Number = float>
std::string CloudBytes(std::size_t points, std::size_t columns = 4) {
  std::string bytes;
  for (std::size_t i = 0; i < points; ++i) {
    const auto angle = static_cast<Number>(i);
    const std::array<Number, 5> row{9 * std::cos(angle), 9 * std::sin(angle), -1.7F, 0.5F, 3};
    bytes.append(reinterpret_cast<const char*>(row.data()), columns * sizeof(Number));
  }
  return bytes;
}

TEST_F(CloudFilesTest, AFolderPlaysInNameOrderATenthOfASecondApart) {
  folder.Write("10.bin", "");
  folder.Write("0.bin", CloudBytes(3));
  folder.Write("._0.bin", "left by macOS");
  std::filesystem::create_symlink(folder.Write("elsewhere.dat", CloudBytes(1000)), folder.path() / "2.BIN");
  const Contents contents = Read(folder.path());
  EXPECT_THAT(contents.sizes, ElementsAre(3, 1000, 0));
  EXPECT_THAT(contents.times, ElementsAre(Instant(0ms), Instant(100ms), Instant(200ms)));
}

TEST_F(CloudFilesTest, MissingReturnsAreNoSignOfAnotherLayout) {
  const std::string nans(16'000, '\xFF');
  const std::string zeros(16'000, '\0');
  EXPECT_THAT(Read(folder.Write("a.bin", nans + zeros + CloudBytes(5))).sizes, ElementsAre(2005));
}

TEST_F(CloudFilesTest, OtherLayoutsAreRefusedByName) {
  std::string text;
  for (int line = 0; line < 1600; ++line) text += "12.345 6.789 -1.73 0.25\n";
  for (const std::string& bytes :
       {CloudBytes(1200, 3), CloudBytes(1200, 5), CloudBytes<double>(1200), text, CloudBytes(10) + "x"}) {
    EXPECT_THAT(Refusal(folder.Write("odd.bin", bytes)), HasSubstr("odd.bin is not a cloud of four float32"));
  }
}

TEST_F(CloudFilesTest, ACloudPastTheLimitIsRefusedUnread) {
  const auto file = folder.Write("huge.bin", "");
  std::filesystem::resize_file(file, (kMaxCloudPoints + 1) * sizeof(Point));
  EXPECT_THAT(Refusal(file), HasSubstr("the limit is 8000000"));
}

TEST_F(CloudFilesTest, AnEmptyFolderAndABrokenLinkAreNamed) {
  EXPECT_THAT(Refusal(folder.path()), HasSubstr("holds no .bin or .pcd clouds"));
  std::filesystem::create_symlink("nowhere", folder.path() / "gone.bin");
  EXPECT_THAT(Refusal(folder.path()), HasSubstr("gone.bin: No such file"));
}

TEST_F(CloudFilesTest, NuScenesRowsAreKnownByTheirName) {
  const std::vector<Point> points = Read(folder.Write("a.pcd.bin", CloudBytes(1201, 5))).points;
  EXPECT_EQ(std::string(reinterpret_cast<const char*>(points.data()), points.size() * sizeof(Point)),
            CloudBytes(1201));
}

}  // namespace
}  // namespace lookout
