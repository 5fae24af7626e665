// What libFuzzer calls. An input's first byte picks one of the target's forms.

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "fuzz/target.hpp"

namespace {

lookout::FuzzedForms chosen_forms;

}  // namespace

// Takes --target=NAME, and --seeds=FOLDER to write that target's seeds. libFuzzer ignores both.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  std::map<std::string, std::string> options;
  for (const std::string argument : std::span(*argv, *argc)) {
    const std::size_t equals = argument.find('=');
    options[argument.substr(0, equals)] = argument.substr(equals + 1);
  }
  const auto target = lookout::FuzzTargets().find(options["--target"]);
  if (target == lookout::FuzzTargets().end()) {
    for (const auto& [name, forms] : lookout::FuzzTargets()) std::cout << name << '\n' << std::flush;
    std::_Exit(options["--target"].empty() ? EXIT_SUCCESS : 2);
  }
  chosen_forms = target->second();
  for (std::size_t i = 0; i < chosen_forms.size() && options.contains("--seeds"); ++i) {
    std::ofstream(options["--seeds"] + "/seed-" + std::to_string(i))
        << static_cast<char>(i) << chosen_forms[i].seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  lookout::ReadOrRefuse(chosen_forms[data[0] % chosen_forms.size()],
                        {reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}
