#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "stored/stored_files.hpp"
#include "support/running_program.hpp"

namespace lookout {
namespace {

// `lidars.N.model` and `lidars.N.calibration` are judged by what they do to packets, since what they are read
// into is each decoder's own affair.
class StoredLidarKeys : public testing::Test {
 protected:
  // The range of the first return of a simulated sensor, if it is decoded.
  [[nodiscard]] std::optional<double> FirstRangeM(const std::string& model,
                                                  std::vector<std::string> options) const {
    const auto capture = folder_.path() / "floor.pcap";
    const auto scene = folder_.Write("floor.yaml", "sensor: {model: " + model + "}");
    EXPECT_EQ(
        RunningProgram({LOOKOUT_TOOL, "sim", scene, "--seconds", "0.2", "--output", capture}).ExitStatus(),
        0);
    options.insert(options.begin(), {LOOKOUT_TOOL, "points", capture});
    RunningProgram points(options);
    if (points.ExitStatus() != 0) return std::nullopt;
    std::istringstream table(points.Output());
    std::string cell;
    std::getline(table, cell);
    std::array<double, 5> row{};  // scan, index, x, y, z
    for (double& number : row) number = std::getline(table, cell, ',') ? std::stod(cell) : NAN;
    return std::hypot(row[2], row[3], row[4]);
  }

  const std::vector<std::string> every_key{"--config", Released("every_key.yaml"),
                                           "--set",    "motion.source=fixed",
                                           "--set",    "lidars.0.listen=127.0.0.1:2368"};

 private:
  ScratchFolder folder_;
};

TEST_F(StoredLidarKeys, TheCalibrationCorrectsRanges) {
  EXPECT_NEAR(FirstRangeM("vlp-16", every_key).value() - FirstRangeM("vlp-16", {}).value(), 0.03, 0.005);
}

TEST_F(StoredLidarKeys, OnlyTheNamedModelIsDecoded) {
  // The simulator sends from the factory address, which this gives to the lidar that has no calibration.
  std::vector<std::string> second = every_key;
  for (const char* setting :
       {"lidars.0.sender=192.168.1.203", "lidars.1.sender=192.168.1.201", "lidars.1.listen=127.0.0.1:2368"})
    second.insert(second.end(), {"--set", setting});
  EXPECT_NE(FirstRangeM("hdl-32e", second), std::nullopt);
  EXPECT_EQ(FirstRangeM("vlp-16", second), std::nullopt);
}

}  // namespace
}  // namespace lookout
