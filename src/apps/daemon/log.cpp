#include "apps/daemon/log.hpp"

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include <cstdlib>

namespace lookout {
namespace {

// The variable is inherited even where standard error is not, so systemd.exec(5) says to compare them.
bool ErrorsGoToJournal() {
  const char* stream = std::getenv("JOURNAL_STREAM");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  struct stat errors{};
  return stream != nullptr && fstat(STDERR_FILENO, &errors) == 0 &&
         fmt::format("{}:{}", errors.st_dev, errors.st_ino) == stream;
}

}  // namespace

Log::Log()
    : is_journal_(ErrorsGoToJournal()),
      logger_(std::make_unique<spdlog::logger>("", std::make_shared<spdlog::sinks::stderr_color_sink_st>())) {
  if (is_journal_) logger_->set_pattern("%v");
}

Log::~Log() = default;

void Log::Info(const std::string& line) { logger_->info(is_journal_ ? SD_INFO + line : line); }

void Log::Warn(const std::string& line) { logger_->warn(is_journal_ ? SD_WARNING + line : line); }

void Log::WarnRarely(const std::string& line, Instant now) {
  std::erase_if(told_, [&](const auto& told) { return now >= told.second + kRepeatInterval; });
  if (told_.emplace(line, now).second) Warn(line);
}

}  // namespace lookout
