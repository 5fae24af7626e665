#pragma once

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <exception>
#include <iostream>

#include "core/base/input_error.hpp"

namespace lookout {

// The main function of both programs. `describe` declares the command line and the callbacks that do the
// work. Returns 0 when done, 2 for wrong usage, configuration or input, and 1 for any other failure.
template <typename Describe>
int RunProgram(const char* name, const char* purpose, int argc, char** argv, Describe describe) noexcept {
  constexpr int kUsersMistake = 2;
  try {
    CLI::App app(purpose, name);
    app.set_version_flag("--version", LOOKOUT_VERSION);
    describe(app);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? EXIT_SUCCESS : kUsersMistake;
    }
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cerr << name << ": " << error.what() << '\n';
    return dynamic_cast<const InputError*>(&error) != nullptr ? kUsersMistake : EXIT_FAILURE;
  }
}

}  // namespace lookout
