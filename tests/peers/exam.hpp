#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "core/learning/reference_set.hpp"
#include "peers/comparison_table.hpp"
#include "peers/timing.hpp"

namespace lookout::peers {

// Asks a classifier about each sample of the reference set's exam. The time is for one.
template <typename Ask>
Outcome SitExam(const Ask& ask) {
  const std::vector<Sample>& exam = BuiltInReferenceSet().exam;
  std::ptrdiff_t right = 0;
  const Duration time = QuickestPass([&] {
    right = std::ranges::count_if(exam,
                                  [&](const Sample& sample) { return ask(sample.features) == sample.kind; });
  });
  return {time / std::ssize(exam), fmt::format("{:.1f} % right", 100.0 * right / exam.size())};
}

}  // namespace lookout::peers
