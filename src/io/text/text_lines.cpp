#include "io/text/text_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/base/input_error.hpp"
#include "io/host/read_file.hpp"

namespace lookout {
namespace {

// What a spreadsheet saves for a cell that failed, such as #N/A, #DIV/0! or #NAME?, is a value, to be
// refused.
bool StartsComment(std::string_view word) {
  if (!word.starts_with('#')) return false;
  const bool is_shouted =
      word.size() > 3 && std::ranges::none_of(word, [](char each) { return each >= 'a' && each <= 'z'; });
  return !is_shouted || !(word.starts_with("#N/") || word.ends_with('!') || word.ends_with('?'));
}

}  // namespace

TextLines::TextLines(const std::filesystem::path& path, std::size_t max_bytes, char separator)
    : TextLines(path, ReadFile(path, max_bytes), separator) {}

TextLines::TextLines(std::filesystem::path path, std::string content, char separator)
    : path_(std::move(path)), content_(std::move(content)), rest_(content_), separator_(separator) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
    throw InputError(path_.string() + " is UTF-16; save it as UTF-8");
  }
}

bool TextLines::Next() {
  constexpr std::size_t kMaxWords = 1 << 16;
  const auto ends_line = [](char each) { return each == '\n' || each == '\r'; };
  const auto is_space = [&](char each) { return each == ' ' || each == '\t' || each == separator_; };
  words_.clear();
  while (words_.empty() && !rest_.empty()) {
    ++line_number_;
    const std::string_view line(rest_.begin(), std::ranges::find_if(rest_, ends_line));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    for (const char* at = line.begin();;) {
      const char* const start = std::find_if_not(at, line.end(), is_space);
      at = std::find_if(start, line.end(), is_space);
      if (start == at || StartsComment({start, at})) break;
      if (words_.size() == kMaxWords) Refuse(fmt::format("more than {} values", kMaxWords));
      words_.emplace_back(start, at);
    }
  }
  return !words_.empty();
}

// A plain line is parsed in one pass, which halves the time for a cloud. Any other is split into words first.
bool TextLines::NextNumbers(std::size_t count, std::vector<double>& numbers) {
  numbers.clear();
  for (const char* at = rest_.begin(); numbers.size() < count;) {
    const auto [end, error] = std::from_chars(at, rest_.end(), numbers.emplace_back());
    if (error != std::errc() || end == rest_.end()) break;
    at = end + 1;
    if (*end == ' ') continue;
    if (*end == '\r' && at != rest_.end() && *at == '\n') ++at;
    if (at[-1] != '\n' || numbers.size() < count) break;
    ++line_number_;
    rest_ = {at, rest_.end()};
    return true;
  }
  if (!Next()) return false;
  ExpectWords(count);
  numbers.resize(count);
  std::ranges::transform(words_, numbers.begin(), [this](std::string_view word) { return Number(word); });
  return true;
}

double TextLines::Number(std::string_view word) const {
  constexpr std::size_t kShown = 30;
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc() || end != word.end()) {
    Refuse(fmt::format("{:?} is not a number", word.substr(0, kShown)));
  }
  return number;
}

void TextLines::ExpectWords(std::size_t count) const {
  if (words_.size() != count) {
    Refuse(fmt::format("expected {} values with {} between them, found {}", count,
                       separator_ == ',' ? "commas" : "spaces", words_.size()));
  }
}

void TextLines::Refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", path_.string(), line_number_, cause));
}

}  // namespace lookout
