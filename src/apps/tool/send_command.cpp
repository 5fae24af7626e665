#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "apps/tool/commands.hpp"
#include "apps/tool/playback.hpp"
#include "apps/tool/progress_bar.hpp"
#include "core/base/input_error.hpp"
#include "io/recordings/capture/recording.hpp"
#include "io/recordings/capture/udp_sender.hpp"

namespace lookout {
namespace {

struct SendArguments {
  std::string capture;
  std::string destination = kLoopbackDestination;
  bool loop = false;
};

// Sends the capture with its first datagram at `time`, and leaves in `time` that of the last. Returns
// warnings.
std::vector<std::string> SendOnce(const std::string& capture, UdpSender& sender, Instant& time) {
  const std::unique_ptr<Recording> recording = OpenRecording(capture);
  ProgressBar progress("sending");
  std::optional<Duration> shift;
  while (const std::optional<Input> input = recording->Next()) {
    const auto* const datagram = std::get_if<Datagram>(&*input);
    if (std::holds_alternative<Cloud>(*input))
      throw InputError(capture + " holds clouds, and only a capture's packets can be sent");
    if (datagram == nullptr || datagram->lidar > 0) continue;
    if (!shift) shift = time - datagram->arrival;
    time = datagram->arrival + *shift;
    sender.Send(datagram->payload, time);
    progress.Show(recording->FractionRead());
  }
  return recording->Warnings();
}

void RunSend(const SendArguments& arguments) {
  constexpr Duration kPauseBetweenLoops = std::chrono::milliseconds(1);  // About that between two packets.
  UdpSender sender(arguments.destination);
  Instant time;
  PrintWarnings(SendOnce(arguments.capture, sender, time));
  if (!arguments.loop) return;
  for (;;) {
    time += kPauseBetweenLoops;
    SendOnce(arguments.capture, sender, time);
  }
}

}  // namespace

void AddSendCommand(CLI::App& app) {
  const auto arguments = std::make_shared<SendArguments>();
  CLI::App& command =
      *app.add_subcommand("send", "Plays a capture's lidar packets as UDP, at their own pace");
  command.add_option("CAPTURE", arguments->capture, "A pcap or pcapng file, or a ROS 2 bag")
      ->type_name("FILE")
      ->required();
  command.add_option("--to", arguments->destination, "Where a daemon listens")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  command.add_flag("--loop", arguments->loop, "Starts again at the end, until interrupted");
  command.footer("Example: lookout send drive.pcap --loop");
  command.callback([arguments] { RunSend(*arguments); });
}

}  // namespace lookout
