#include <cmath>
#include <limits>

#include "faults/fault_case.hpp"
#include "faults/rig/simulated_rig.hpp"

namespace lookout {
namespace {

// A sound snapshot with the person in the zone ahead, and the account of what was sent before it.
class TheChecker : public testing::Test {
 protected:
  TheChecker() {
    SimulatedRig rig(TheYard());
    const auto is_ahead = [&] { return TheYard().At(0, rig.now()).truth.person_m.x() == 4; };
    for (int i = 0; i < 5000 && !(rig.checker().demanded_the_person() && is_ahead()); ++i) rig.Step();
    checker = rig.checker();
    snapshot = rig.latest();
    snapshot.set_sequence(snapshot.sequence() + 1);
  }

  [[nodiscard]] std::string Verdict(Duration delay = {}) {
    try {
      checker.Check(snapshot, TimeOf(snapshot) + delay);
    } catch (const Violation& violation) {
      return violation.what();
    }
    return "";
  }

  void Age(Duration time) { snapshot.set_monotonic_ns(snapshot.monotonic_ns() + time.count()); }

  Checker checker;
  v1::Snapshot snapshot;
};

using testing::HasSubstr;

TEST_F(TheChecker, PassesASoundSnapshotButNotTwice) {
  EXPECT_EQ(Verdict(), "");
  EXPECT_THAT(Verdict(), HasSubstr("backwards"));
}

TEST_F(TheChecker, FindsWhatIsNotFiniteAtAnyDepth) {
  snapshot.mutable_tracks(1)->mutable_footprint()->set_y(2, NAN);
  EXPECT_THAT(Verdict(), HasSubstr("Polygon.y is not finite"));
  snapshot.mutable_ego()->set_heading(std::numeric_limits<double>::infinity());
  EXPECT_THAT(Verdict(), HasSubstr("Ego.heading is not finite"));
}

TEST_F(TheChecker, MissesThePerson) {
  snapshot.mutable_zones(0)->set_state(v1::ZONE_STATE_CLEAR);
  EXPECT_THAT(Verdict(), HasSubstr("the person's zone is clear"));
  snapshot.set_sequence(snapshot.sequence() + 1);
  for (v1::Track& track : *snapshot.mutable_tracks())
    track.mutable_position()->set_y(track.position().y() + 1);
  EXPECT_THAT(Verdict(), HasSubstr("OK without the person"));
}

TEST_F(TheChecker, BelievesNoSightOfWhatWasNotSent) {
  const auto next_verdict = [&] {
    snapshot.set_sequence(snapshot.sequence() + 1);
    return Verdict();
  };
  Age(70ms);
  EXPECT_THAT(next_verdict(), HasSubstr("OK though a turn was not sent"));
  snapshot.mutable_health()->set_status(v1::STATUS_DEGRADED);
  EXPECT_THAT(next_verdict(), HasSubstr("observed that was not sent"));
  Age(100ms);
  snapshot.mutable_health()->clear_observed();
  EXPECT_THAT(next_verdict(), HasSubstr("not blind"));
  snapshot.mutable_health()->set_status(v1::STATUS_BLIND);
  snapshot.mutable_zones(1)->set_state(v1::ZONE_STATE_CLEAR);
  EXPECT_THAT(next_verdict(), HasSubstr("a zone is clear"));
}

TEST_F(TheChecker, BearsAHiccupButNoBacklog) {
  for (int late = 0; late < 20; ++late, snapshot.set_sequence(snapshot.sequence() + 1))
    ASSERT_EQ(Verdict(500ms), "");
  EXPECT_THAT(Verdict(500ms), HasSubstr("delay has built up"));
}

}  // namespace
}  // namespace lookout
