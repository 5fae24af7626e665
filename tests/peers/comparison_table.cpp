#include "peers/comparison_table.hpp"

#include <fmt/core.h>

namespace lookout::peers {

std::string TimeText(Duration time) {
  const double time_ms = Milliseconds(time);
  const bool is_short = time_ms < 0.1;
  const double value = is_short ? 1e3 * time_ms : time_ms;
  const int decimals = (value < 100 ? 1 : 0) + (value < 10 ? 1 : 0) + (value < 1 ? 1 : 0);
  return fmt::format("{:.{}f} {}", value, decimals, is_short ? "µs" : "ms");
}

void ComparisonTable::Add(std::string_view work, std::string_view peer, const Outcome& theirs,
                          const Outcome& ours) {
  rows_ += fmt::format("| {} | {} | {} | {} | {:.1f} | {} | {} |\n", work, peer, TimeText(theirs.time),
                       TimeText(ours.time), Seconds(theirs.time) / Seconds(ours.time), theirs.quality,
                       ours.quality);
}

std::string ComparisonTable::Markdown() const {
  return "| work | peer | its time | Lookout's | ratio | its quality | Lookout's |\n"
         "|---|---|---|---|---|---|---|\n" +
         rows_;
}

}  // namespace lookout::peers
