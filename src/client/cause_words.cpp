#include "lookout/client/cause_words.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace lookout {
namespace {

struct CauseWords {
  const char* what;
  const char* remedy;
};

// The Python client and the viewer have the same words, which a test compares.
CauseWords WordsFor(v1::CauseKind kind) {
  constexpr const char* kLookThere =
      "back off until the beams reach the place, or look and run `lookout confirm`";
  switch (kind) {
    case v1::CAUSE_KIND_RETURN:
      return {"an obstacle", "remove it, or drive away from it"};
    case v1::CAUSE_KIND_TRACK:
      return {"something that moves", "wait until it has left"};
    case v1::CAUSE_KIND_REMEMBERED:
      return {"something remembered", kLookThere};
    case v1::CAUSE_KIND_STEP:
      return {"a step in the ground", "drive round it, or raise vehicle.step_m if it is safe to cross"};
    case v1::CAUSE_KIND_HIDDEN:
      return {"something that left the beams", kLookThere};
    case v1::CAUSE_KIND_NO_FLOOR:
      return {"no floor in sight", "drive round it, or move until the beams find the floor there"};
    case v1::CAUSE_KIND_NEVER_SEEN:
      return {"a place never seen", kLookThere};
    case v1::CAUSE_KIND_SHADOW:
      return {"a shadow", "move until the beams get past what casts it"};
    case v1::CAUSE_KIND_SMOKE:
      return {"smoke, dust or a dirty window", "wait for clear air, or clean the window"};
    case v1::CAUSE_KIND_LOST_PACKETS:
      return {"no fresh rays", "check the lidar's health, its cable and the network"};
    case v1::CAUSE_KIND_DOUBTFUL_POSE:
      return {"a doubtful pose", kLookThere};
    default:
      return {"a cause of a newer release", "update this program to read it"};
  }
}

}  // namespace

std::string CauseInWords(const v1::Cause& cause, std::int64_t time_ns) {
  const auto [what, remedy] = WordsFor(cause.kind());
  const double lasted_s = 1e-9 * (static_cast<double>(time_ns) - static_cast<double>(cause.since_ns()));
  std::ostringstream words;
  words << std::fixed << std::setprecision(1) << what << " at (" << cause.place().x() << ", "
        << cause.place().y() << ") m for " << std::max(0.0, lasted_s) << " s: " << remedy;
  return words.str();
}

}  // namespace lookout
