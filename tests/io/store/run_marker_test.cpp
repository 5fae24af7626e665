#include "io/store/run_marker.hpp"

#include <gmock/gmock.h>

#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;

class RunMarkers : public testing::Test {
 protected:
  void SetUp() override {
    if (IsLostWithThePower(scratch.path())) GTEST_SKIP() << "TMPDIR is not on a disk";
  }

  ScratchFolder scratch;
  std::filesystem::path folder = scratch.path() / "state";
};

TEST_F(RunMarkers, OnlyTheFirstStartAndOneAfterACleanEndAreWithoutDoubt) {
  RunMarker first(folder);
  EXPECT_EQ(first.doubt(), "");
  first.EndCleanly(false);
  EXPECT_EQ(RunMarker(folder).doubt(), "");
  EXPECT_THAT(RunMarker(folder).doubt(), HasSubstr("a crash"));
  RunMarker after_two_crashes(folder);
  EXPECT_THAT(after_two_crashes.doubt(), HasSubstr("a crash"));
  after_two_crashes.EndCleanly(false);
  RunMarker still_unconfirmed(folder);
  EXPECT_THAT(still_unconfirmed.doubt(), HasSubstr("a crash"));
  still_unconfirmed.EndCleanly(true);
  EXPECT_EQ(RunMarker(folder).doubt(), "");
}

TEST_F(RunMarkers, ASecondDaemonsCleanEndDoesNotCoverTheFirstsCrash) {
  {
    const RunMarker first(folder);
    RunMarker second(folder);
    EXPECT_THAT(second.doubt(), HasSubstr("another Lookout"));
    second.EndCleanly(true);
  }
  EXPECT_THAT(RunMarker(folder).doubt(), HasSubstr("a crash"));
}

TEST_F(RunMarkers, ThereIsDoubtWhereNoMarkerCanBeLeft) {
  EXPECT_THAT(RunMarker("").doubt(), HasSubstr("no state folder"));
  EXPECT_THAT(RunMarker(scratch.Write("file", "") / "below").doubt(), HasSubstr("Not a directory"));
}

}  // namespace
}  // namespace lookout
