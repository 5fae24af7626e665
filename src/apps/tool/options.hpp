#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <type_traits>

#include "lab/evaluation/point_labels.hpp"

// The sorts of option that commands share, so that each is spelt, shown and refused in one way. A variable
// must stay in place until it is parsed.
namespace lookout {

// CLI11's own Range lets NaN through, and CLI11 reads a whole number with a leading zero as octal.
CLI::Validator WholeNumberWithin(std::int64_t least, std::int64_t most);
CLI::Validator NumberWithin(double least, double most);

// It takes whole numbers alone if the bounds are whole. Help shows the default of a plain variable.
template <typename Variable, typename Bound>
CLI::Option* AddNumberOption(CLI::App& command, const std::string& name, Variable& variable,
                             const std::string& help, Bound least, Bound most) {
  CLI::Option* const option = command.add_option(name, variable, help)->type_name("N");
  if constexpr (std::is_arithmetic_v<Variable>) option->capture_default_str();
  if constexpr (std::is_integral_v<Bound>) {
    return option->transform(WholeNumberWithin(least, most));
  } else {
    return option->check(NumberWithin(least, most));
  }
}

template <typename Variable>
CLI::Option* AddSeedOption(CLI::App& command, Variable& seed, const std::string& help,
                           const std::string& name = "--seed") {
  return AddNumberOption(command, name, seed, help, 0U, std::numeric_limits<std::uint32_t>::max());
}

// It takes one of the names, and no number in its place.
template <typename Value, typename Variable>
CLI::Option* AddChoiceOption(CLI::App& command, const std::string& name, Variable& variable,
                             const std::string& help, const std::map<std::string, Value>& choices) {
  std::string names;
  for (const auto& [choice, value] : choices) names += (names.empty() ? "" : "|") + choice;
  return command
      .add_option_function<std::string>(
          name, [&variable, choices](const std::string& choice) { variable = choices.at(choice); }, help)
      ->type_name(names)
      ->check(CLI::IsMember(choices).description(""));
}

CLI::Option* AddClassesOption(CLI::App& command, std::optional<ClassSet>& classes);

// As CLI11's require_subcommand(1), whose refusal names neither the mistyped word nor the choices.
void RequireSubcommand(CLI::App& command);

}  // namespace lookout
