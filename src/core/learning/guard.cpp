#include "core/learning/guard.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lookout {
namespace {

// An expert that fails is asked to speak only of what it knows better.
constexpr std::array kFamiliarityBars{0.25F, 0.4F, 0.55F, 0.7F, 0.8F, 0.9F, 0.97F};
constexpr double kChanceF1 = 0.003;
constexpr std::size_t kFewestHeldOut = 60;

// What one model gets right and another wrong.
struct Exchange {
  double mended = 0;
  double broken = 0;
  double balanced_gain = 0;
};

Exchange Compare(const Pool& before, const Pool& after, std::span<const Sample> samples) {
  Exchange exchange;
  Confusion old_answers;
  Confusion new_answers;
  for (const Sample& sample : samples) {
    const KindProbabilities base_answer = before.BaseAnswer(sample.features);
    const Kind was = Likeliest(before.Vote(sample.features, base_answer));
    const Kind is = Likeliest(after.Vote(sample.features, base_answer));
    old_answers.Add(sample.kind, was);
    new_answers.Add(sample.kind, is);
    if (was != is && is == sample.kind) ++exchange.mended;
    if (was != is && was == sample.kind) ++exchange.broken;
  }
  exchange.balanced_gain = new_answers.BalancedAccuracy() - old_answers.BalancedAccuracy();
  return exchange;
}

// By more than chance would give, and not by favouring the commonest kind.
bool IsBetter(const Exchange& exchange) {
  return exchange.mended - exchange.broken > std::max(2.0, std::sqrt(exchange.mended + exchange.broken)) &&
         exchange.balanced_gain > 0;
}

}  // namespace

Guard::Guard(const Pool& pool, std::span<const Sample> exam) : exam_(exam) {
  for (const Sample& sample : exam) base_answers_.push_back(pool.BaseAnswer(sample.features));
  base_result_ = Examine({.base = pool.base});
}

Confusion Guard::Examine(const Pool& pool) const {
  Confusion confusion;
  for (std::size_t i = 0; i < exam_.size(); ++i) {
    confusion.Add(exam_[i].kind, Likeliest(pool.Vote(exam_[i].features, base_answers_[i])));
  }
  return confusion;
}

// A gain in one kind pays for no loss in another.
bool Guard::Passes(const Pool& pool) const {
  const Confusion result = Examine(pool);
  const auto holds = [&](Kind kind) { return result.F1(kind) >= base_result_.F1(kind) - kChanceF1; };
  return result.MacroF1() >= base_result_.MacroF1() &&
         std::ranges::all_of(std::array{Kind::kUnknown, Kind::kPedestrian, Kind::kCyclist, Kind::kVehicle},
                             holds);
}

std::optional<Pool> Guard::Admit(const Pool& in_use, const Expert& expert, std::span<const Sample> here,
                                 std::span<const std::vector<Sample>> elsewhere) const {
  if (here.size() < kFewestHeldOut) return std::nullopt;
  Pool candidate = in_use;
  std::erase_if(candidate.experts, [&](const Expert& each) { return each.site == expert.site; });
  candidate.experts.push_back(expert);
  const auto is_harmed = [&](const std::vector<Sample>& samples) {
    constexpr double kChanceShare = 0.005;
    const Exchange exchange = Compare(in_use, candidate, samples);
    return exchange.broken - exchange.mended > kChanceShare * static_cast<double>(samples.size());
  };
  for (const float bar : kFamiliarityBars) {
    candidate.experts.back().least_familiarity = bar;
    if (IsBetter(Compare(in_use, candidate, here)) && Passes(candidate) &&
        std::ranges::none_of(elsewhere, is_harmed)) {
      return candidate;
    }
  }
  return std::nullopt;
}

}  // namespace lookout
