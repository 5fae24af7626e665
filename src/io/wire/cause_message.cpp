#include "io/wire/cause_message.hpp"

#include "lookout/client/cause_words.hpp"

namespace lookout {

// Kinds are converted by number.
static_assert(v1::CauseKind_ARRAYSIZE == kCauseKindCount + 1);

void FillCause(const Cause& cause, Duration unix_offset, v1::Cause& out) {
  out.set_kind(static_cast<v1::CauseKind>(static_cast<int>(cause.kind) + 1));
  out.mutable_place()->set_x(cause.place_m.x());
  out.mutable_place()->set_y(cause.place_m.y());
  out.set_since_ns((cause.since + unix_offset).time_since_epoch().count());
}

std::string CauseInWords(const Cause& cause, Instant now) {
  v1::Cause message;
  FillCause(cause, {}, message);
  return CauseInWords(message, now.time_since_epoch().count());
}

}  // namespace lookout
