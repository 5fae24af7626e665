#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/snapshot_table.hpp"
#include "apps/tool/standard_output.hpp"
#include "io/config/config.hpp"
#include "io/wire/message_json.hpp"
#include "lookout/client/client.hpp"
#include "lookout/client/key_arguments.hpp"

namespace lookout {
namespace {

using EchoClock = std::chrono::steady_clock;

// Two periods at the lowest rate that the daemon can be set to, and a little.
constexpr std::chrono::milliseconds kEchoPatience{500};

struct EchoArguments {
  std::string endpoint = kDefaultEndpoint;
  KeyArguments keys;
  bool json = false;
  std::optional<int> count;
};

void PrintAtOnce(const std::string& text) {
  WriteOutput(text);
  FlushOutput();
}

// Redraws one table at a terminal. Elsewhere it adds a short one each second, and when health changes.
class EchoScreen {
 public:
  [[nodiscard]] bool is_terminal() const { return is_terminal_; }

  // Returns false if it is too soon after the last.
  bool Show(const v1::Snapshot& snapshot) {
    using namespace std::chrono_literals;
    constexpr std::size_t kTracksWhenPiped = 10;
    std::string health = HealthInWords(snapshot.health());
    const EchoClock::time_point now = EchoClock::now();
    if (now < shown_at_ + (is_terminal_ || health != shown_health_ ? 100ms : 1000ms)) return false;
    shown_at_ = now;
    shown_health_ = std::move(health);

    if (is_terminal_) {
      // Health, the vehicle, the headings, the count of the rest and the cursor take a line each.
      const int other_lines = 6 + snapshot.health().lidars_size() + snapshot.zones_size();
      Redraw(SnapshotTable(snapshot, std::max(1, TerminalSize().ws_row - other_lines)));
    } else {
      PrintAtOnce(fmt::format("{}\n\n", fmt::join(SnapshotTable(snapshot, kTracksWhenPiped), "\n")));
    }
    return true;
  }

  // Over the lines drawn before, so that what the user had on the screen scrolls away and is not erased.
  void Redraw(const std::vector<std::string>& lines) {
    const int columns = TerminalSize().ws_col;
    std::string text = drawn_lines_ == 0 ? "" : fmt::format("\x1b[{}F", drawn_lines_);
    for (const std::string& line : lines) text += fmt::format("{:.{}}\x1b[K\n", line, columns - 1);
    PrintAtOnce(text + "\x1b[J");
    drawn_lines_ = lines.size();
  }

 private:
  static winsize TerminalSize() {
    winsize size{};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size.ws_row == 0 || size.ws_col == 0 ? winsize{24, 80, 0, 0} : size;
  }

  bool is_terminal_ = isatty(STDOUT_FILENO) != 0;
  EchoClock::time_point shown_at_;
  std::string shown_health_;
  std::size_t drawn_lines_ = 0;
};

void EchoSnapshots(const EchoArguments& arguments) {
  Client client(arguments.endpoint, arguments.keys.Get());
  EchoScreen screen;
  std::shared_ptr<const v1::Snapshot> heard;
  EchoClock::time_point fresh_at = EchoClock::now();
  std::string told;
  for (std::int64_t shown = 0; !arguments.count || shown < *arguments.count;) {
    const Reading reading = client.Next();
    const bool is_fresh = reading.Fresh() != nullptr;
    if (is_fresh) {
      fresh_at = EchoClock::now();
      told.clear();
    }
    // JSON carries its own stamps. The table would pass an old snapshot off as the present.
    if (std::exchange(heard, reading.last_heard()) != reading.last_heard()) {
      if (arguments.json) PrintAtOnce(MessageJson(*heard) + '\n');
      if (arguments.json || (is_fresh && screen.Show(*heard))) ++shown;
    }
    if (EchoClock::now() < fresh_at + kEchoPatience || told == reading.why_stale()) continue;
    told = reading.why_stale();
    const std::string notice = fmt::format("SILENT: {}: {}", arguments.endpoint, told);
    if (screen.is_terminal() && !arguments.json) {
      screen.Redraw({notice});
    } else {
      std::cerr << notice << '\n';
    }
  }
}

}  // namespace

void AddEchoCommand(CLI::App& app) {
  const auto arguments = std::make_shared<EchoArguments>();
  CLI::App* command = app.add_subcommand("echo", "Shows what a running daemon publishes");
  command->add_option("ENDPOINT", arguments->endpoint, "Where it publishes")->capture_default_str();
  command->add_flag("--json", arguments->json, "Prints every snapshot as a line of JSON, instead of a table");
  AddNumberOption(*command, "--count", arguments->count, "Ends after showing this many", 1,
                  std::numeric_limits<int>::max());
  arguments->keys.AddTo(*command);
  command->footer(
      "The table lists people, cyclists, vehicles and whatever moves first, and the nearest first.\n"
      "Positions are in the vehicle frame: x forward, y left. A course of 90 degrees is to the left.");
  command->callback([arguments] { EchoSnapshots(*arguments); });
}

}  // namespace lookout
