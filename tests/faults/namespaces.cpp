#include "faults/namespaces.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "support/running_program.hpp"

namespace lookout {
namespace {

RunningProgram StartShell(const std::string& command) {
  return RunningProgram({"sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin; " + command});
}

}  // namespace

void RunShell(const std::string& command) {
  RunningProgram shell = StartShell(command);
  if (shell.ExitStatus() != 0) throw std::runtime_error(command + ": " + shell.Errors());
}

void InOwnNamespaces(const std::function<void()>& body) {
  const std::string network = std::filesystem::read_symlink("/proc/self/ns/net");
  if (const char* outer = secure_getenv("OUTER_NETWORK"); outer != nullptr && outer != network) {
    RunShell("ip link set lo up");
    return body();
  }
  std::string refusal;
  for (const std::string as_whom : {"--map-root-user", "--"}) {
    RunningProgram probe = StartShell("unshare --net --mount " + as_whom +
                                      " sh -ec 'ip link add name one type veth; mount -t tmpfs none /tmp'");
    if (probe.ExitStatus() != 0) {
      refusal += probe.Errors();
      continue;
    }
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    RunningProgram inner({"env", "OUTER_NETWORK=" + network, "unshare", "--net", "--mount", as_whom,
                          std::filesystem::read_symlink("/proc/self/exe"),
                          std::string("--gtest_filter=") + test.test_suite_name() + "." + test.name()});
    // Twice as patient as the test inside, so that it is that one which says what is wrong.
    EXPECT_TRUE(inner.ExitStatus() == 0 || inner.ExitStatus() == 0) << inner.Output() << inner.Errors();
    return;
  }
  GTEST_SKIP() << "this needs iproute2 and the right to make namespaces: " << refusal;
}

}  // namespace lookout
