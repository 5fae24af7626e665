#include "apps/tool/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace lookout {

using namespace std::chrono_literals;

ProgressBar::ProgressBar(std::string title)
    : title_(std::move(title)),
      at_terminal_(isatty(STDERR_FILENO) != 0),
      next_draw_(std::chrono::steady_clock::now() + 500ms) {}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::Show(double fraction_done) {
  if (!at_terminal_) return;
  const Instant now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;
  drawn_ = true;
  constexpr std::size_t kWidth = 30;
  const double done = std::clamp(fraction_done, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(done * kWidth), '#');
  fmt::print(stderr, "\r{} [{:<{}}] {:3.0f} %", title_, filled, kWidth, 100 * done);
}

}  // namespace lookout
