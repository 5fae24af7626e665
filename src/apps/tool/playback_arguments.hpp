#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "io/config/config_arguments.hpp"
#include "io/recordings/capture/own_recording.hpp"

namespace lookout {

// What every command that plays a recording is told. It must stay in place until it is parsed.
struct PlaybackArguments {
  void AddTo(CLI::App& command) {
    command
        .add_option("INPUT", input,
                    "A pcap or pcapng capture, an MCAP recording, a ROS 2 bag, a .bin or .pcd cloud, or a "
                    "folder of clouds")
        ->type_name("PATH")
        ->required();
    config.AddTo(command);
  }

  // A recording of Lookout's own brings its configuration.
  [[nodiscard]] Config LoadConfig() const { return config.LoadOver(StoredConfigurationOf(input), input); }

  std::string input;
  ConfigArguments config;
};

}  // namespace lookout
