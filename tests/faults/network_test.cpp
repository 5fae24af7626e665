#include <sched.h>

#include <future>

#include "faults/fault_case.hpp"
#include "faults/namespaces.hpp"

namespace lookout {
namespace {

constexpr const char* kGiveAddress = "ip address add 192.168.1.100/24 dev robot";

// Puts the sensor in a network of its own, at the far end of the interface "robot". It sends to `port` of
// 192.168.1.100 without asking who has that address, so nothing is held back for later.
void LayCable(LiveRig& rig) {
  const std::string port = rig.lidar_address.substr(rig.lidar_address.find(':'));
  std::async(std::launch::async, [&] {
    if (unshare(CLONE_NEWNET) != 0) throw std::runtime_error("cannot make the sensor's network");
    RunShell("ip link add name sensor type veth peer name robot address 02:00:00:00:00:01 netns " +
             std::to_string(getpid()) +
             "; ip address add 192.168.1.201/24 dev sensor; ip link set sensor up"
             "; ip neighbour add 192.168.1.100 lladdr 02:00:00:00:00:01 dev sensor nud permanent");
    rig.sensor.emplace(TheYard(), "192.168.1.100" + port, "192.168.1.201");
  }).get();
  RunShell("ip link set robot up");
}

void CutAndMend(LiveRig& rig, const std::string& cut, const std::string& mend) {
  RunShell(cut);
  rig.sensor->Suffer({.is_cut = true});
  rig.Await(v1::STATUS_BLIND, v1::REASON_NO_DATA);
  rig.Watch(200ms);
  rig.sensor->Mend();
  RunShell(mend);
  rig.AwaitRecovery();
}

TEST(Network, AnInterfaceGoesDownAndUp) {
  InOwnNamespaces([] {
    LiveRig rig({.settings = {"lidars.0.listen=0.0.0.0:2368"}});
    LayCable(rig);
    RunShell(kGiveAddress);
    rig.AwaitRecovery();
    CutAndMend(rig, "ip link set robot down", "ip link set robot up");
    rig.Stop();
  });
}

TEST(Network, ItsAddressComesAfterTheStartAndVanishesAndReturns) {
  InOwnNamespaces([] {
    LiveRig rig({.settings = {"lidars.0.listen=192.168.1.100:2368"}});
    EXPECT_THAT(rig.daemon.LoggedAfter("no interface has the address "),
                testing::StartsWith("192.168.1.100"));
    rig.Await(v1::STATUS_BLIND, v1::REASON_NO_DATA);
    LayCable(rig);
    RunShell(kGiveAddress);
    rig.AwaitRecovery();
    CutAndMend(rig, "ip address flush dev robot", kGiveAddress);
    rig.Stop();
  });
}

}  // namespace
}  // namespace lookout
