#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lookout {

// Walks through a text file's lines as words, leaving out blank lines and comments. Errors name the line.
class TextLines {
 public:
  // Spaces and tabs part the words, and so does `separator`.
  TextLines(const std::filesystem::path& path, std::size_t max_bytes, char separator = ' ');
  // Of a file that has been read already.
  TextLines(std::filesystem::path path, std::string content, char separator = ' ');
  TextLines(const TextLines&) = delete;
  TextLines& operator=(const TextLines&) = delete;

  // False at the end.
  bool Next();

  // In place of Next() and words(), for a line that must be `count` numbers.
  bool NextNumbers(std::size_t count, std::vector<double>& numbers);

  // Never empty.
  [[nodiscard]] std::span<const std::string_view> words() const { return words_; }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  // What follows this line.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  // It may be NaN or infinite.
  [[nodiscard]] double Number(std::string_view word) const;
  void ExpectWords(std::size_t count) const;

  [[noreturn]] void Refuse(std::string_view cause) const;

 private:
  std::filesystem::path path_;
  std::string content_;
  std::string_view rest_;
  char separator_;
  std::size_t line_number_ = 0;
  std::vector<std::string_view> words_;
};

}  // namespace lookout
