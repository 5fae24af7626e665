#include "config/text_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <utility>

#include "base/input_error.hpp"
#include "config/read_file.hpp"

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

// `text` must be the end of a std::string. strcspn looks at many letters at once, but also stops at a zero.
std::string_view FirstWord(std::string_view text, const char* ends) {
  std::size_t size = std::strcspn(text.begin(), ends);
  while (size < text.size() && text[size] == '\0') size += 1 + std::strcspn(text.begin() + size + 1, ends);
  return text.substr(0, size);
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
  const std::array<char, 6> word_ends{' ', '\t', '\r', '\n', separator_, '\0'};
  words_.clear();
  while (words_.empty() && !rest_.empty()) {
    ++line_number_;
    while (!rest_.empty() && rest_.front() != '\n' && rest_.front() != '\r') {
      const std::string_view word = FirstWord(rest_, word_ends.data());
      if (StartsComment(word)) {
        rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_of("\r\n")));
        break;
      }
      if (!word.empty()) words_.push_back(word);
      if (words_.size() > kMaxWords) Refuse(fmt::format("more than {} values", kMaxWords));
      rest_.remove_prefix(word.size());
      if (rest_.starts_with(' ') || rest_.starts_with('\t') || rest_.starts_with(separator_))
        rest_.remove_prefix(1);
    }
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  }
  return !words_.empty();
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
