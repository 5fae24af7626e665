#include "apps/setup/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace lookout {
namespace {

// Names from files and devices must not end a comment, or steer a terminal.
std::string OnOneLine(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return line;
}

}  // namespace

Findings::Findings(const Config& config)
    : document_(YamlDocument::FromStored(config.stored, "the fixed configuration")) {}

void Findings::Add(std::string_view mark, std::string_view text) {
  constexpr std::size_t kLineWidth = 100;
  if (told_subject_ != subject_)
    comments_ += fmt::format("{}# {}\n", comments_.empty() ? "" : "#\n", OnOneLine(subject_));
  told_subject_ = subject_;
  std::string line = fmt::format("#   {:<5}", mark);
  const std::size_t indent = line.size();
  std::istringstream words(OnOneLine(text));
  for (std::string word; words >> word; line += ' ' + word) {
    if (line.size() + word.size() < kLineWidth || line.size() == indent) continue;
    comments_ += line + '\n';
    line = fmt::format("{:<{}}", '#', indent);
  }
  comments_ += line + '\n';
}

void Findings::Set(std::string_view key, std::string_view value) {
  document_.Set(fmt::format("{}.{}={}", subject_, key, value));
}

void Findings::Set(std::string_view key, double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  Set(key, fmt::to_string(std::round(value * scale) / scale + 0.0));  // Adding zero takes the sign off -0.
}

std::string Findings::Text() const {
  const bool is_empty = document_.root().children.empty();
  return fmt::format("{}#\n# {}\n\n{}\n", comments_,
                     fault_count_ == 0
                         ? "Nothing needs fixing."
                         : fmt::format("{} to fix. What a setting can fix is fixed below.", fault_count_),
                     is_empty ? "# Every key has its default." : document_.Store().text);
}

}  // namespace lookout
