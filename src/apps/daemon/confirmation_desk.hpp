#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/doorbell.hpp"
#include "core/perception/inputs.hpp"
#include "io/config/config.hpp"
#include "io/wire/confirmation_inlet.hpp"

namespace lookout {

class Log;

// Takes confirmations from clients, hands those that are fresh to the perceiving thread, and answers whether
// it took them. None is left waiting for later.
class ConfirmationDesk {
 public:
  // Throws as ConfirmationInlet does.
  ConfirmationDesk(const Config& config, std::uint64_t run_id);

  void Describe(Log& log) const;

  // For the main thread. It waits for the perceiving one, but only while a confirmation is fresh.
  void Tend(Log& log);

  [[nodiscard]] bool has_taken_any() const { return has_taken_any_; }

  // For the perceiving thread. It neither allocates nor locks.
  std::optional<Confirmation> Take();

 private:
  static constexpr Instant kNoOffer = Instant::min();

  void Serve(ConfirmationInlet& inlet, const char* sender, Log& log);
  v1::ConfirmAnswer Judge(const v1::ConfirmRequest& request);
  bool HandOver(Instant expiry);

  const std::uint64_t run_id_;
  const Instant started_ = Now();
  ConfirmationInlet local_;
  std::optional<ConfirmationInlet> configured_;
  bool has_taken_any_ = false;

  // The thread that resets it decides: the perceiving one takes the offer, and the main one withdraws it.
  std::atomic<Instant> offer_expiry_ = kNoOffer;
  Doorbell taken_;
};

}  // namespace lookout
