#include "apps/tool/options.hpp"

#include <fmt/format.h>

#include <charconv>
#include <string_view>
#include <vector>

namespace lookout {
namespace {

template <typename Number>
std::optional<Number> DecimalWithin(std::string_view text, Number least, Number most) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool fits = error == std::errc() && end == text.end() && number >= least && number <= most;
  return fits ? std::optional(number) : std::nullopt;
}

}  // namespace

CLI::Validator WholeNumberWithin(std::int64_t least, std::int64_t most) {
  return {[=](std::string& text) {
            const auto number = DecimalWithin(text, least, most);
            if (!number)
              return fmt::format("expected a whole number from {} to {}, not '{}'", least, most, text);
            text = std::to_string(*number);
            return std::string();
          },
          ""};
}

CLI::Validator NumberWithin(double least, double most) {
  return {[=](const std::string& text) {
            if (DecimalWithin(text, least, most)) return std::string();
            return fmt::format("expected a number from {} to {}, not '{}'", least, most, text);
          },
          ""};
}

void RequireSubcommand(CLI::App& command) {
  command.require_subcommand(0, 1);
  command.callback([&command] {
    if (!command.get_subcommands().empty()) return;
    std::vector<std::string> names;
    for (const CLI::App* each : command.get_subcommands({})) names.push_back(each->get_name());
    throw CLI::RequiredError(fmt::format("A command ({})", fmt::join(names, ", ")));
  });
}

CLI::Option* AddClassesOption(CLI::App& command, std::optional<ClassSet>& classes) {
  return AddChoiceOption<ClassSet>(command, "--classes", classes, "Whose class numbers labels/*.label uses",
                                   {{"semantic-kitti", ClassSet::kSemanticKitti},
                                    {"pandaset", ClassSet::kPandaSet},
                                    {"nuscenes", ClassSet::kNuScenes}});
}

}  // namespace lookout
