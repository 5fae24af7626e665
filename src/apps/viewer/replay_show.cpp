#include "apps/viewer/replay_show.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/base/input_error.hpp"

namespace lookout {
namespace {

using ShowClock = std::chrono::steady_clock;

constexpr std::size_t kMostKeptBytes = 192 << 20;

// A seek runs the pipeline over all that lies between if that is no more than the first, so that ids are
// those of a replay. Otherwise it begins the second before its goal.
constexpr double kLongestExactSeekS = 20;
constexpr double kWarmUpS = 3;

// So that a few steps back need no second seek.
constexpr double kKeptBeforeSeekS = 0.5;

constexpr double kLongestPauseS = 0.5;  // At a gap in the recording.

std::size_t BytesOf(const StillMaker::Still& still) {
  return still.scenery.json.size() + still.scenery.blocks.size();
}

}  // namespace

ReplayShow::ReplayShow(std::filesystem::path input, Config config)
    : input_(std::move(input)), config_(std::move(config)), maker_(input_, config_, 0) {
  if (!StepOn()) throw InputError(trouble_.empty() ? input_.string() + " holds nothing to show" : trouble_);
  first_s_ = shown().time_s;
}

bool ReplayShow::StepOn(double wanted_from_s) {
  if (shown_ + 1 < stills_.size()) {
    ++shown_;
    return true;
  }
  std::optional<StillMaker::Still> still;
  try {
    if (trouble_.empty()) still = maker_.Next(wanted_from_s);
  } catch (const InputError& error) {
    trouble_ = error.what();
  }
  if (!still) {
    if (!stills_.empty() && trouble_.empty()) length_s_ = shown().time_s;
    return false;
  }
  // Those without scenery are only passed through.
  while (!stills_.empty() && (kept_bytes_ > kMostKeptBytes || stills_.back().time_s < wanted_from_s)) {
    kept_bytes_ -= BytesOf(stills_.front());
    stills_.pop_front();
  }
  kept_bytes_ += BytesOf(stills_.emplace_back(*std::move(still)));
  shown_ = stills_.size() - 1;
  return true;
}

// False if it has ended with nothing to show.
bool ReplayShow::Reach(double time_s, const Board& board) {
  constexpr double kNearEnoughS = 0.04;
  if (stills_.empty() || time_s < stills_.front().time_s ||
      time_s > stills_.back().time_s + kLongestExactSeekS) {
    stills_.clear();
    kept_bytes_ = 0;
    trouble_.clear();
    maker_ = StillMaker(input_, config_, time_s < kLongestExactSeekS ? 0 : time_s - kWarmUpS);
  }
  shown_ = 0;
  while ((stills_.empty() || shown().time_s < time_s - kNearEnoughS) && !board.is_closed() &&
         StepOn(time_s - kKeptBeforeSeekS)) {
  }
  return !stills_.empty() && !shown().scenery.blocks.empty();
}

void ReplayShow::Seek(double time_s, const Board& board) {
  try {
    // The length was an estimate, and the goal may lie past the end.
    if (!Reach(std::max(time_s, first_s_), board) && !board.is_closed()) {
      stills_.clear();
      Reach(std::min(time_s, maker_.length_s()), board);
    }
  } catch (const InputError& error) {
    trouble_ = error.what();
  }
  if (stills_.empty()) stills_.emplace_back().time_s = time_s;
}

void ReplayShow::Obey(const std::string& command, const Board& board) {
  constexpr std::string_view kSeek = "seek ";
  double time_s = 0;
  if (command == "play") {
    if (length_s_ && shown().time_s >= *length_s_) Seek(0, board);
    is_playing_ = true;
  } else if (command == "pause" || command.starts_with("step ")) {
    is_playing_ = false;
    if (command == "step 1") StepOn();
    if (command == "step -1" && shown_ > 0) {
      --shown_;
    } else if (command == "step -1") {
      Seek(shown().time_s - 0.1, board);
    }
  } else if (command.starts_with(kSeek) &&
             std::from_chars(command.data() + kSeek.size(), command.data() + command.size(), time_s).ec ==
                 std::errc() &&
             std::isfinite(time_s)) {
    Seek(time_s, board);
  }
}

FrameBytes ReplayShow::MakeFrame() const {
  const double length_s = length_s_.value_or(std::max(maker_.length_s(), stills_.back().time_s));
  std::string source = (input_.has_filename() ? input_ : input_.parent_path()).filename();
  for (const std::string& warning : maker_.Warnings()) source += " · " + warning;
  return ToFrame({.source = source,
                  .trouble = shown_ + 1 == stills_.size() ? trouble_ : "",
                  .play = PlayState{shown().time_s, length_s, is_playing_}},
                 shown().scenery);
}

void ReplayShow::Run(Board& board) {
  board.Post(MakeFrame());
  Instant shown_at = ShowClock::now();
  while (!board.is_closed()) {
    Instant due = ShowClock::now() + std::chrono::seconds(1);
    const bool plays = is_playing_ && board.is_watched();
    if (!plays) shown_at = ShowClock::now();
    if (plays) {
      // The next is made while this one is on show.
      const double time_s = shown().time_s;
      is_playing_ = StepOn() && shown_ > 0;
      due = shown_at + FromSeconds(std::clamp(shown().time_s - time_s, 0.0, kLongestPauseS));
      if (is_playing_) --shown_;
    }
    if (const std::optional<std::string> command = board.NextCommand(due)) {
      Obey(*command, board);
      shown_at = ShowClock::now();
    } else if (!plays || ShowClock::now() < due) {
      continue;
    } else if (is_playing_) {
      ++shown_;
      shown_at = std::max(due, ShowClock::now() - FromSeconds(kLongestPauseS / 10));
    }
    board.Post(MakeFrame());
  }
}

}  // namespace lookout
