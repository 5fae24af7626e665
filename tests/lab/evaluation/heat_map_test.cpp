#include "lab/evaluation/heat_map.hpp"

#include <gmock/gmock.h>

namespace lookout {
namespace {

TEST(HeatMap, CountsSomebodyWhoStoodUnrecognisedOnceTheyWalkButNeverAPost) {
  Snapshot snapshot;
  snapshot.health.status = Status::kOk;
  snapshot.tracks.resize(2);
  for (std::uint64_t id = 0; TrackReport & track : snapshot.tracks) {
    track.id = ++id;
    track.kind_probabilities = {0.6F, 0.4F, 0, 0};
    track.box.centre_m = {10.25F, static_cast<float>(id) + 0.25F};
  }
  HeatMap map;
  const auto add_seconds = [&](int seconds) {
    for (int i = 0; i < 4 * seconds; ++i) {
      ++snapshot.sequence;
      snapshot.time += std::chrono::milliseconds(250);
      map.Add(snapshot);
    }
  };
  add_seconds(5);
  EXPECT_THAT(map.Csv(), testing::HasSubstr(",10.25,1.25,0.00,4.75\n"));

  TrackReport& person = snapshot.tracks.front();
  person.kind = Kind::kPedestrian;
  person.moving = true;
  person.box.centre_m.x() = 11.25F;
  add_seconds(1);
  person.kind = Kind::kUnknown;
  person.moving = false;
  add_seconds(2);
  EXPECT_THAT(map.Csv(), testing::AllOf(testing::HasSubstr(",10.25,1.25,4.75,4.75\n"),
                                        testing::HasSubstr(",11.25,1.25,3.00,3.00\n"),
                                        testing::HasSubstr(",10.25,2.25,0.00,7.75\n")));
}

}  // namespace
}  // namespace lookout
