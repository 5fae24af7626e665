#include "io/recordings/capture/recording_fixture.hpp"
#include "support/test_recordings.hpp"

namespace lookout {
namespace {

using testing::ElementsAre, testing::FieldsAre, testing::HasSubstr, testing::IsNan;

class PcdTest : public RecordingTest {
 protected:
  const std::string plain = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\n";
};

TEST_F(PcdTest, EachEncodingGivesTheSamePointsInAnyFieldOrderAndType) {
  for (const std::string& bytes : PcdInEachEncoding()) {
    EXPECT_THAT(Read(folder.Write("a.pcd", bytes)).points,
                ElementsAre(FieldsAre(1, 2.5, -3, 200), FieldsAre(IsNan(), 5, 6, 10)));
    EXPECT_THAT(Refusal(folder.Write("a.pcd", bytes.substr(0, bytes.size() - 17))), HasSubstr("cut short"));
  }
}

TEST_F(PcdTest, TextIsReadAsWindowsSavesIt) {
  const auto file = folder.Write("a.PCD", "\xEF\xBB\xBF" + plain + "WIDTH 1\r\nDATA ascii\r\n\r\n +1\t2 3 ");
  EXPECT_THAT(Read(file).points, ElementsAre(FieldsAre(1, 2, 3, 0)));
}

TEST_F(PcdTest, FaultsAreNamed) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {plain + "POINTS 4000000000\nDATA binary\n", "the limit is 8000000"},
           {plain + "WIDTH 70000\nHEIGHT 70000\nDATA binary\n", "the limit is 8000000"},
           {plain + "COUNT 1 1 8000000\nPOINTS 8000000\nDATA binary\n", "more data than the limit"},
           {plain + "POINTS 8000000\nDATA binary_compressed\n" + Raw(1, 96'000'000, 'x'),
            "does not fit its header"},
           {plain + "POINTS 1\nDATA ascii\n1 2,5 3\n", "a.pcd:6: \"2,5\" is not a number"},
           {plain + "POINTS 1\nDATA ascii\n1 2 3\n4 5 6\n", "a.pcd:7: more points"},
           {plain + "POINTS 1\nDATA ascii\n#N/A 2 3\n4 5 6\n", "a.pcd:6: \"#N/A\" is not a number"},
           {plain + "POINTS 1\nDATA ascii\n#TODO\n#done!\n#DIV/0! 2 3\n", "a.pcd:8: \"#DIV/0!\" is not"},
           {plain + "POINTS 2\nDATA ascii\n1 2 3\r\n4 5\n6\n", "a.pcd:7: expected 3 values"},
           {plain + "POINTS 2\nDATA ascii\n1 2 3 4 5 6\n", "a.pcd:6: expected 3 values"},
           {plain + "POINTS 1\nDATA zip\n", "DATA must be"},
           {"FIELDS x y\nSIZE 4 4\nTYPE F F\nPOINTS 0\nDATA ascii\n", "must include x, y and z"},
           {"", "no DATA line"}}) {
    EXPECT_THAT(Refusal(folder.Write("a.pcd", text)), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace lookout
