#include <sys/mount.h>

#include "faults/fault_case.hpp"
#include "faults/namespaces.hpp"

namespace lookout {
namespace {

// A tmpfs for the state and the recordings.
class SmallDisk {
 public:
  explicit SmallDisk(const std::string& limit) { RunShell("mount -t tmpfs -o " + limit + " none " + path_); }
  ~SmallDisk() { umount2(path_.c_str(), MNT_DETACH); }

  [[nodiscard]] RigOptions ForEverything() const {
    return {.settings = {"state_dir=" + path_ + "/state", "recording.folder=" + path_ + "/recordings"}};
  }

  void Enlarge() const { RunShell("mount -o remount,size=200m " + path_); }

 private:
  ScratchFolder folder_;
  std::string path_ = folder_.path();
};

// An outage makes the black box want to write too.
void ExpectOnlyTheRecordingToFail(LiveRig& rig) {
  rig.Await("the recording to fail", [](const v1::Snapshot& snapshot) {
    return snapshot.health().recording() == v1::RECORDING_STATE_FAILED;
  });
  EXPECT_THAT(rig.daemon.LoggedAfter("the recording has stopped"), testing::HasSubstr("No space left"));
  rig.AwaitRecovery();
  rig.sensor->Unplug();
  rig.Await(v1::STATUS_BLIND, v1::REASON_NO_DATA);
  rig.sensor->Mend();
  rig.AwaitRecovery();
}

TEST(Disk, ThatFillsUpCostsOnlyTheRecordingUntilThereIsRoom) {
  InOwnNamespaces([] {
    const SmallDisk disk("size=64k");
    FaultCase rig(disk.ForEverything());
    ExpectOnlyTheRecordingToFail(rig);
    disk.Enlarge();
    rig.Await("the recording to go on", [](const v1::Snapshot& snapshot) {
      return snapshot.health().recording() == v1::RECORDING_STATE_RUNNING;
    });
  });
}

TEST(Disk, ThatIsFullFromTheStartAlsoCostsTheSaving) {
  InOwnNamespaces([] {
    const SmallDisk disk("nr_inodes=1");
    FaultCase rig(disk.ForEverything());
    EXPECT_EQ(rig.Next().learning().saving(), v1::SAVING_STATE_FAILED);
    ExpectOnlyTheRecordingToFail(rig);
  });
}

}  // namespace
}  // namespace lookout
