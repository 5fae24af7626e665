#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/classification/pool.hpp"
#include "core/classification/sample.hpp"
#include "core/learning/confusion.hpp"

namespace lookout {

// Lets an expert into the model only if that makes it better here and no worse anywhere else.
class Guard {
 public:
  // `exam` is the fixed reference set, and must outlive it.
  Guard(const Pool& pool, std::span<const Sample> exam);

  // `in_use` with `expert` in it, if that passes. `here` and `elsewhere` are of tracks that no expert learned
  // from, at its own site and at each other.
  [[nodiscard]] std::optional<Pool> Admit(const Pool& in_use, const Expert& expert,
                                          std::span<const Sample> here,
                                          std::span<const std::vector<Sample>> elsewhere) const;

 private:
  [[nodiscard]] Confusion Examine(const Pool& pool) const;
  [[nodiscard]] bool Passes(const Pool& pool) const;

  std::span<const Sample> exam_;
  std::vector<KindProbabilities> base_answers_;
  Confusion base_result_;
};

}  // namespace lookout
