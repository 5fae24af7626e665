#include "core/learning/convergence.hpp"

#include <algorithm>

namespace lookout {
namespace {

constexpr double kCalmChurn = 0.03;
constexpr double kCalmAgreement = 0.8;
constexpr int kCalmRoundsToRest = 30;

}  // namespace

bool RiseAlarm::Add(double value) {
  mean_ += (value - mean_) / ++count_;
  excess_ = std::max(0.0, excess_ + value - mean_ - tolerance_);
  return excess_ > limit_;
}

void Convergence::AddRound(double churn, double agreement, bool was_adopted) {
  // A batch is small, so one poor one is no reason to begin again.
  const bool is_calm = churn < kCalmChurn && agreement >= kCalmAgreement;
  calm_rounds_ = was_adopted ? 0 : std::max(0, calm_rounds_ + (is_calm ? 1 : -1));
  if (was_adopted) Wake();
}

void Convergence::AddAgreement(double agreement) {
  if (disagreement_.Add(1 - agreement) && is_resting()) Wake();
}

void Convergence::AddStrangeness(double strangeness) {
  if (strangeness_.Add(strangeness)) Wake();
}

void Convergence::Wake() {
  calm_rounds_ = 0;
  disagreement_.Reset();
  strangeness_.Reset();
}

bool Convergence::is_resting() const { return calm_rounds_ >= kCalmRoundsToRest; }

}  // namespace lookout
