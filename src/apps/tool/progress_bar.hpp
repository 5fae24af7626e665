#pragma once

#include <string>

#include "core/base/time.hpp"

namespace lookout {

// Shows how far long work has come, on standard error and only at a terminal. Short work shows nothing.
class ProgressBar {
 public:
  explicit ProgressBar(std::string title);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void Show(double fraction_done);

 private:
  std::string title_;
  bool at_terminal_;
  bool drawn_ = false;
  Instant next_draw_;
};

}  // namespace lookout
