#pragma once

#include <functional>
#include <optional>
#include <string>

#include "io/config/config_arguments.hpp"
#include "lab/evaluation/report.hpp"

namespace lookout {

// The options that every evaluation has. It must stay in place until they are parsed.
class ReportArguments {
 public:
  void AddTo(CLI::App& command);

  // Prints and writes the report. A file that cannot be written is refused before the work begins.
  void Deliver(const std::function<Report(const Config&)>& evaluate) const;

 private:
  ConfigArguments config_;
  bool json_ = false;
  std::optional<std::string> html_;
};

// The options of the evaluations that simulate.
struct RunArguments {
  std::vector<std::uint32_t> seeds;
  double seconds = 20;

  void AddTo(CLI::App& command);
  [[nodiscard]] Duration Length() const { return FromSeconds(seconds); }
};

}  // namespace lookout
