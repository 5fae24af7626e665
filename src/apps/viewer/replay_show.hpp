#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>

#include "apps/viewer/board.hpp"
#include "apps/viewer/still_maker.hpp"

namespace lookout {

// Shows a recording as pages ask: "play", "pause", "step 1", "step -1" or "seek SECONDS".
class ReplayShow {
 public:
  // Makes the first still, so it throws InputError if the recording is of no use.
  ReplayShow(std::filesystem::path input, Config config);

  // Until the board is closed. It plays only while a page is open.
  void Run(Board& board);

 private:
  void Obey(const std::string& command, const Board& board);
  bool StepOn(double wanted_from_s = 0);
  bool Reach(double time_s, const Board& board);
  void Seek(double time_s, const Board& board);
  [[nodiscard]] const StillMaker::Still& shown() const { return stills_[shown_]; }
  [[nodiscard]] FrameBytes MakeFrame() const;

  std::filesystem::path input_;
  Config config_;
  StillMaker maker_;
  std::deque<StillMaker::Still> stills_;  // The latest that were made, for going back at once.
  std::size_t kept_bytes_ = 0;
  std::size_t shown_ = 0;
  double first_s_ = 0;
  std::optional<double> length_s_;
  std::string trouble_;
  bool is_playing_ = true;
};

}  // namespace lookout
