#include <cmath>

#include "apps/tool/tool_fixture.hpp"
#include "core/camera/smoke_model.hpp"
#include "sensors/camera/video/image_file.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;

class SmokeCommands : public ToolFixture {
 protected:
  void Film(const std::string& name, float contrast, int images) const {
    std::filesystem::create_directory(folder.path() / name);
    GreyImage image{160, 120};
    for (int i = 0; i < 160 * 120; ++i) {
      image.pixels.push_back(
          static_cast<std::uint8_t>(128 + contrast * std::sin(0.3F * static_cast<float>(i))));
    }
    for (int i = 0; i < images; ++i) WriteImage(folder.path() / name / (std::to_string(i) + ".png"), image);
  }

  void ExpectRefusal(const std::string& arguments, const char* cause) const {
    const Outcome outcome = Lookout(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
};

TEST_F(SmokeCommands, AModelOfTheUsersImagesTellsThemApartAndCanBeScored) {
  Film("clear", 60, 3);
  Film("smoky", 4, 3);
  ASSERT_EQ(Lookout("train smoke --clear clear --smoky smoky -o own.model").status, 0);
  const std::string bytes = Slurp("own.model");
  const auto model = ParseSmokeModel(std::as_bytes(std::span(bytes)));
  TileWatcher watcher(TileGrid::Covering(160, 120));
  EXPECT_FALSE(model->tiles.IsSmoke(watcher.Watch(ReadImage(folder.path() / "clear/0.png"), {})[0].AsTile()));
  EXPECT_TRUE(model->tiles.IsSmoke(watcher.Watch(ReadImage(folder.path() / "smoky/0.png"), {})[0].AsTile()));

  const Outcome scores =
      Lookout("eval smoke --model own.model --seeds 7 --seconds 1 --json --html smoke.html");
  EXPECT_EQ(scores.status, 0);
  EXPECT_THAT(scores.out, testing::AllOf(HasSubstr("\"paper\""), HasSubstr("\"seed_7\"")));
  EXPECT_THAT(Slurp("smoke.html"), HasSubstr("(simulated)"));
}

TEST_F(SmokeCommands, BadInputIsNamedAndCostsNoFile) {
  Film("clear", 60, 3);
  Film("few", 4, 1);
  Film("none", 4, 0);
  folder.Write("kept", "old");
  ExpectRefusal("train smoke -o kept --clear clear --smoky few", "too little to learn from: 12 well-lit");
  ExpectRefusal("train smoke -o kept --clear clear --smoky none", "none is not a folder of JPEG or PNG");
  ExpectRefusal("train smoke -o kept --clear clear --smoky clear/", "both clear and smoky");
  ExpectRefusal("train smoke -o kept --clear clear", "--smoky");
  ExpectRefusal("train --method svm smoke -o kept", "--method");
  ExpectRefusal("train", "--output is required");
  folder.Write("few/1.png", "no image");
  ExpectRefusal("train smoke -o kept --clear clear --smoky few", "1.png");
  EXPECT_EQ(Slurp("kept"), "old");
  ExpectRefusal("eval smoke --model kept", "not a Lookout smoke model");
  ExpectRefusal("eval smoke clear", "has no velodyne");
}

}  // namespace
}  // namespace lookout
