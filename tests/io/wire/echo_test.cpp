#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "io/wire/send_message.hpp"
#include "support/running_program.hpp"

namespace lookout {
namespace {

// A post at 2 m, a pedestrian at 5 m and a vehicle at 4 m.
v1::Snapshot Street() {
  v1::Snapshot snapshot = SnapshotWith(v1::STATUS_OK);
  for (const auto& [kind, x_m] :
       {std::pair(v1::KIND_PEDESTRIAN, 5), std::pair(v1::KIND_UNKNOWN, 2), std::pair(v1::KIND_VEHICLE, -4)}) {
    v1::Track& track = *snapshot.add_tracks();
    track.set_kind(kind);
    track.mutable_position()->set_x(x_m);
  }
  return snapshot;
}

class Echo : public testing::Test {
 protected:
  bool Prints(const RunningProgram& program, const v1::Snapshot& snapshot, const std::string& text) {
    return Eventually([&] {
      SendMessage(publisher_, snapshot);
      return program.Output().find(text) != std::string::npos;
    });
  }

  [[nodiscard]] const std::string& endpoint() const { return publisher_.endpoint(); }

 private:
  Publisher publisher_{kAnyLoopbackPort};
};

TEST_F(Echo, ListsNamedTracksFirstAndNoticesSilence) {
  const RunningProgram echo({LOOKOUT_TOOL, "echo", endpoint()});
  EXPECT_THAT(echo.LoggedAfter("SILENT"), testing::HasSubstr(endpoint()));
  ASSERT_TRUE(Prints(echo, Street(), "\n\n"));
  EXPECT_THAT(echo.Output(),
              testing::ContainsRegex("^OK [^\x1b]*vehicle +4.0[^\n]*\n[^\n]*pedestrian +5.0[^\n]*\n"
                                     "[^\n]*unknown +2.0"));
  v1::Snapshot zoned = SnapshotWith(v1::STATUS_OK);
  zoned.add_zones()->set_name("slow");
  v1::Zone& stop = *zoned.add_zones();
  stop.set_name("stop");
  stop.set_state(v1::ZONE_STATE_OCCUPIED);
  stop.set_nearest_distance(1.2);
  EXPECT_TRUE(Prints(echo, zoned, "zone slow: unknown\nzone stop: occupied at 1.2 m\n"));
  v1::Snapshot blind = SnapshotWith(v1::STATUS_BLIND);
  blind.mutable_health()->add_reasons(v1::REASON_NO_DATA);
  blind.mutable_ego()->mutable_velocity()->set_x(1.5);
  blind.mutable_ego()->set_source(v1::MOTION_SOURCE_EXTERNAL);
  EXPECT_TRUE(Prints(echo, blind, "vehicle: 1.5 m/s, turning 0 deg/s, motion source external"));
  EXPECT_TRUE(Prints(echo, blind, "BLIND (no data)"));
}

TEST_F(Echo, EndsAfterSoManyLinesOfJson) {
  RunningProgram echo({LOOKOUT_TOOL, "echo", endpoint(), "--json", "--count", "2"});
  ASSERT_TRUE(Prints(echo, Street(), "}\n{"));
  EXPECT_EQ(echo.ExitStatus(), 0);
  EXPECT_EQ(std::ranges::count(echo.Output(), '\n'), 2);
  EXPECT_THAT(echo.Output(), testing::HasSubstr(R"("kind":"KIND_PEDESTRIAN")"));
}

TEST_F(Echo, RefusesWhatIsNoEndpoint) {
  RunningProgram echo({LOOKOUT_TOOL, "echo", "7400"});
  EXPECT_EQ(echo.ExitStatus(), 2);
  EXPECT_THAT(echo.Errors(), testing::HasSubstr("tcp://HOST:PORT"));
}

}  // namespace
}  // namespace lookout
