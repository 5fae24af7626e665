#pragma once

#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace lookout::peers {

// What one side took for one piece of work, and how well it did.
struct Outcome {
  Duration time{};
  std::string quality{};
};

// To three digits, in µs or ms.
std::string TimeText(Duration time);

class ComparisonTable {
 public:
  void Add(std::string_view work, std::string_view peer, const Outcome& theirs, const Outcome& ours);

  [[nodiscard]] std::string Markdown() const;

 private:
  std::string rows_;
};

}  // namespace lookout::peers
