#include <liblzf/lzf.h>

#include <cmath>

#include "capture/recording_fixture.hpp"

namespace lookout {
namespace {

using testing::ElementsAre, testing::FieldsAre, testing::HasSubstr, testing::IsNan;

std::string Raw(auto... numbers) {
  return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

class PcdTest : public RecordingTest {
 protected:
  static std::vector<std::string> EachEncoding() {
    const std::string header =
        "# .PCD v0.7\nVERSION 0.7\nFIELDS intensity normal z y x\nSIZE 1 4 2 8 4\nTYPE U F I F F\n"
        "COUNT 1 2 1 1 1\nWIDTH 1\nHEIGHT 2\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 2\nDATA ";
    using Byte = std::uint8_t;
    using Short = std::int16_t;
    const std::string by_field =
        Raw(Byte{200}, Byte{10}, 0.F, 0.F, 0.F, 0.F, Short{-3}, Short{6}, 2.5, 5.0, 1.F, NAN);
    std::string packed(100, '\0');
    packed.resize(lzf_compress(by_field.data(), by_field.size(), packed.data(), packed.size()));
    return {header + "ascii\n200 0 0 -3 2.5 1\n10 0 0 6 5e0 nan\n",
            header + "binary\n" +
                Raw(Byte{200}, 0.F, 0.F, Short{-3}, 2.5, 1.F, Byte{10}, 0.F, 0.F, Short{6}, 5.0, NAN),
            header + "binary_compressed\n" +
                Raw(static_cast<std::uint32_t>(packed.size()), static_cast<std::uint32_t>(by_field.size())) +
                packed};
  }

  const std::string plain = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\n";
};

TEST_F(PcdTest, EachEncodingGivesTheSamePointsInAnyFieldOrderAndType) {
  for (const std::string& bytes : EachEncoding()) {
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
           {plain + "POINTS 1\nDATA zip\n", "DATA must be"},
           {"FIELDS x y\nSIZE 4 4\nTYPE F F\nPOINTS 0\nDATA ascii\n", "must include x, y and z"},
           {"", "no DATA line"}}) {
    EXPECT_THAT(Refusal(folder.Write("a.pcd", text)), HasSubstr(cause));
  }
}

TEST_F(PcdTest, DamageIsSurvived) {
  for (const std::string& bytes : EachEncoding())
    ExpectDamageIsSurvived(folder.Write("a.pcd", bytes), folder.path());
}

}  // namespace
}  // namespace lookout
