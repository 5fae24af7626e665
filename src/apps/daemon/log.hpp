#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/base/time.hpp"

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming): theirs.
}

namespace lookout {

// The daemon's lines on standard error. In the journal they have a priority, and neither time nor colour. A
// call may block, so only the main thread makes any.
class Log {
 public:
  static constexpr Duration kRepeatInterval = std::chrono::minutes(10);

  Log();
  ~Log();

  void Info(const std::string& line);
  void Warn(const std::string& line);

  // For a trouble that may come again and again: the same words are told once in kRepeatInterval.
  void WarnRarely(const std::string& line, Instant now);

 private:
  bool is_journal_;
  std::unique_ptr<spdlog::logger> logger_;
  std::map<std::string, Instant> told_;
};

}  // namespace lookout
