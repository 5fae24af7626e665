#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

#include "io/recordings/capture/pcap_writer.hpp"
#include "support/packet_source.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {

// Runs the real program in a folder of its own.
class ToolFixture : public testing::Test {
 protected:
  struct Outcome {
    int status = -1;
    std::string out;
    std::string err;
  };

  // `arguments` are read by the shell, so they may redirect the output.
  [[nodiscard]] Outcome Lookout(const std::string& arguments) const {
    const std::string command =
        "cd '" + folder.path().string() + "' && '" LOOKOUT_TOOL "' >out 2>err " + arguments;
    const int status = std::system(command.c_str());  // NOLINT(concurrency-mt-unsafe): there is one thread.
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, Slurp("out"), Slurp("err")};
  }

  [[nodiscard]] std::string Slurp(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(folder.path() / name).rdbuf();
    return content.str();
  }

  void RecordCapture(const std::string& name, int packets) {
    PcapWriter writer(folder.path() / name);
    for (int i = 0; i < packets; ++i) {
      const RawPacket packet = sensor.Next();
      writer.Write(packet.bytes(), sensor.now);
    }
    writer.Close();
  }

  ScratchFolder folder;
  PacketSource sensor;
};

}  // namespace lookout
