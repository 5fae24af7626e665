#include "sensors/velodyne/calibration_file.hpp"

#include <gmock/gmock.h>

#include <string>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "io/config/config.hpp"
#include "io/host/read_file.hpp"
#include "support/real_data.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_calibrations.hpp"

namespace lookout {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string Edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string Verdict(const std::string& name, const std::string& text, const std::string& model = "auto") {
  const ScratchFolder folder;
  folder.Write(name, text);
  const auto file = folder.Write("robot.yaml", "lidars: [{model: " + model + ", calibration: " + name + "}]");
  try {
    return std::string(
        std::any_cast<Calibration>(
            ReadConfig(YamlDocument::FromFile(file)).perception.lidars.at(0).decoder.calibration)
            .model->name);
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(CalibrationFile, BothFormatsGiveRadiansAndMetresAndKeepTheModelsUnitAndOffsets) {
  const ScratchFolder folder;
  for (const auto& file :
       {folder.Write("a.yaml", PuckYaml()), folder.Write("a.XML", "\xEF\xBB\xBF" + PuckXml())}) {
    const Calibration calibration = ParseCalibration(ReadFile(file, kMaxCalibrationBytes), file);
    const LidarModel unit = Calibrated(*calibration.model, calibration.lasers);
    EXPECT_EQ(unit.name, "vlp-16");
    EXPECT_EQ(unit.distance_unit_m, 0.002F);
    EXPECT_NEAR(unit.lasers.at(0).elevation_rad, Radians(-15.0), 1e-5);
    EXPECT_NEAR(unit.lasers[0].range_correction_m, 0.03, 1e-6);
    EXPECT_NEAR(unit.lasers[0].vertical_offset_m, 0.0112, 1e-4);
  }
}

TEST(CalibrationFile, MustBeForTheConfiguredModel) {
  EXPECT_EQ(Verdict("a.xml", PuckXml(), "puck-lite"), "vlp-16");
  EXPECT_THAT(Verdict("a.xml", PuckXml(), "puck-hi-res"),
              AllOf(HasSubstr("vlp-16"), HasSubstr("puck-hi-res")));
  EXPECT_THAT([] { ReadConfig(YamlDocument("lidars: [{model: hdl-64e}]", "robot.yaml")); },
              testing::ThrowsMessage<InputError>(HasSubstr("hdl-64e needs the calibration")));
}

TEST(CalibrationFile, DamageIsNamed) {
  EXPECT_THAT(Verdict("a.xml", PuckXml().substr(0, 2000)), HasSubstr("a.xml: not valid XML"));
  EXPECT_THAT(Verdict("a.yaml", ""), HasSubstr("a.yaml lists no lasers"));
  EXPECT_THAT(Verdict("a.xml", "<robot/>"), HasSubstr("not a Velodyne calibration"));
  EXPECT_THAT(Verdict("a.xml", Edited(PuckXml(), ">3</dist", ">3,5</dist")),
              HasSubstr("distCorrection_ of laser 0"));
  EXPECT_THAT(Verdict("a.xml", Edited(PuckXml(), ">-15<", ">-25<")), HasSubstr("not those of a known model"));
  EXPECT_THAT(Verdict("a.yaml", Edited(PuckYaml(), "id: 15", "id: 14")),
              HasSubstr("laser 14 is listed twice"));
  EXPECT_THAT(Verdict("a.yaml", Edited(PuckYaml(), "id: 0", "id: 16")), HasSubstr("laser 0 is missing"));
  EXPECT_THAT(Verdict("a.yaml", Edited(PuckYaml(), "0.261799", "15")), HasSubstr("vert_correction"));
  EXPECT_THAT(Verdict("a.yaml", std::string(kMaxCalibrationBytes + 1, ' ')), HasSubstr("larger than"));
}

using RealCalibrations = RealDataTest;

TEST_F(RealCalibrations, AllLoadAndAgreeWithTheBuiltInTables) {
  std::map<std::string_view, int> files;
  for (const auto& entry : std::filesystem::directory_iterator(Data("velodyne/calibration"))) {
    SCOPED_TRACE(entry.path());
    const Calibration calibration =
        ParseCalibration(ReadFile(entry.path(), kMaxCalibrationBytes), entry.path());
    const LidarModel& model = *calibration.model;
    ++files[model.name];
    const Lasers lasers = Calibrated(model, calibration.lasers).lasers;
    for (std::size_t i = 0; i < model.lasers.size(); ++i) {
      EXPECT_NEAR(lasers[i].elevation_rad, model.lasers[i].elevation_rad, Radians(0.01));
      EXPECT_NEAR(lasers[i].azimuth_correction_rad, model.lasers[i].azimuth_correction_rad, Radians(0.01));
      EXPECT_NEAR(lasers[i].vertical_offset_m, model.lasers[i].vertical_offset_m, 0.001);
    }
  }
  const decltype(files) expected{{"vlp-16", 3},  {"puck-hi-res", 2}, {"vlp-32c", 3},
                                 {"hdl-32e", 3}, {"hdl-64e", 6},     {"vls-128", 3}};
  EXPECT_EQ(files, expected);
}

}  // namespace
}  // namespace lookout
