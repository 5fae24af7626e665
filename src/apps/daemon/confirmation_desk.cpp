#include "apps/daemon/confirmation_desk.hpp"

#include <fmt/format.h>

#include "apps/daemon/log.hpp"
#include "lookout/client/confirmation.hpp"

namespace lookout {

ConfirmationDesk::ConfirmationDesk(const Config& config, std::uint64_t run_id)
    : run_id_(run_id), local_(LocalConfirmEndpoint(config.endpoint, run_id)) {
  if (!config.confirm_endpoint.empty()) configured_.emplace(config.confirm_endpoint, config.keys);
}

void ConfirmationDesk::Describe(Log& log) const {
  if (configured_) log.Info(fmt::format("taking confirmations on {}", configured_->endpoint()));
}

void ConfirmationDesk::Tend(Log& log) {
  Serve(local_, "this computer", log);
  if (configured_) Serve(*configured_, "a peer at confirm.endpoint", log);
}

std::optional<Confirmation> ConfirmationDesk::Take() {
  Instant expiry = offer_expiry_;
  if (expiry == kNoOffer) return std::nullopt;
  const Instant now = Now();
  if (now > expiry || !offer_expiry_.compare_exchange_strong(expiry, kNoOffer)) return std::nullopt;
  taken_.Ring();
  return Confirmation{now};
}

void ConfirmationDesk::Serve(ConfirmationInlet& inlet, const char* sender, Log& log) {
  // A flood must not keep the main thread from its signals.
  constexpr int kMostAtOnce = 8;
  for (int served = 0; served < kMostAtOnce; ++served) {
    const std::optional<v1::ConfirmRequest> request = inlet.Receive();
    if (!request) return;
    const v1::ConfirmAnswer answer = Judge(*request);
    inlet.Answer(answer);
    if (answer.taken()) {
      has_taken_any_ = true;
      log.Info(fmt::format("confirmed from {}: what the lidars cannot see counts as empty", sender));
    } else {
      log.WarnRarely(fmt::format("a confirmation from {} was refused: {}", sender, answer.why_not()), Now());
    }
  }
}

v1::ConfirmAnswer ConfirmationDesk::Judge(const v1::ConfirmRequest& request) {
  const Instant given{Duration(request.monotonic_ns())};
  if (request.run_id() != run_id_) return NotTaken("it does not name this run of the daemon");
  if (given < started_) return NotTaken("the daemon started after it was given");
  if (given > Now()) return NotTaken("its time is in the future");
  if (Now() > given + kConfirmationLife) return NotTaken("it came too late");
  if (!HandOver(given + kConfirmationLife)) return NotTaken("the pipeline did not get to it in time");
  v1::ConfirmAnswer answer;
  answer.set_taken(true);
  return answer;
}

bool ConfirmationDesk::HandOver(Instant expiry) {
  offer_expiry_ = expiry;
  while (offer_expiry_.load() != kNoOffer && Now() < expiry) taken_.WaitUntil(expiry);
  return offer_expiry_.exchange(kNoOffer) == kNoOffer;
}

}  // namespace lookout
