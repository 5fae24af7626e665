#include <memory>

#include "apps/tool/commands.hpp"
#include "apps/tool/playback_arguments.hpp"
#include "apps/tool/points_table.hpp"
#include "apps/tool/standard_output.hpp"

namespace lookout {

void AddPointsCommand(CLI::App& app) {
  const auto arguments = std::make_shared<PlaybackArguments>();
  CLI::App& command =
      *app.add_subcommand("points", "Prints every return as CSV, with what the pipeline made of it");
  arguments->AddTo(command);
  command.footer(
      "Columns:\n"
      "  scan       the turn or the file, from 0\n"
      "  index      the point's position in its file, or 384 x data packet + 32 x block + channel\n"
      "  x, y, z    metres in the sensor's frame: forward, left, up; to 0.1 mm for packets\n"
      "  intensity  as recorded\n"
      "  ring       0 is the lowest beam; estimated for a cloud\n"
      "  label      ground, obstacle, airborne (smoke, dust, fog, snow) or ignored\n"
      "  cluster    shared by the points of one cluster; empty for none\n"
      "  lidar      its place in the configuration, from 0; scan and index count for each lidar\n\n"
      "Example: lookout points drive.pcap > drive.csv");
  command.callback([arguments] {
    PointsTable table;
    PrintWarnings(table.Run(arguments->input, arguments->LoadConfig()));
    table.Finish();
    FlushOutput();
  });
}

}  // namespace lookout
