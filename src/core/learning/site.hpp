#pragma once

#include <bitset>
#include <optional>
#include <random>
#include <span>

#include "core/classification/online_forest.hpp"
#include "core/classification/pool.hpp"
#include "core/learning/learned_state.hpp"
#include "core/learning/method.hpp"
#include "core/learning/sample_store.hpp"

namespace lookout {

// How an expert does on road users that it has not yet seen, in shares from 0 to 1. Fixtures do not count,
// since new sorts of them prove themselves for minutes on end at one and the same site.
struct Standing {
  float confidence = 0;
  float agreement = 0;  // With the labels.
  float familiarity = 0;
  float activity = 0;  // How often it has lately been trained.
};

// One learner of the pool: an expert in the making, and the samples that it comes from.
class Site {
 public:
  Site(const SiteMemory& memory, std::optional<Expert> expert, Method method);

  [[nodiscard]] Standing StandingOn(std::span<const Sample> batch) const;

  // Scores the expert and the base on a batch that neither has learned, for their weights in the vote.
  void Weigh(std::span<const Sample> batch, const Pool& pool);

  // `rehearsal` is of the world at large, and `foreign` of whatever else the expert is to keep quiet on.
  void Learn(std::span<const Sample> batch, std::span<const Sample> rehearsal,
             std::span<const Sample> foreign);
  void HoldOut(std::span<const Sample> samples) { held_out_.Add(samples, random_); }

  // A batch has gone by without it. If that was another site's, most of its memory is freed.
  void Pass(bool is_elsewhere);

  [[nodiscard]] std::uint32_t id() const { return id_; }
  [[nodiscard]] const std::optional<Expert>& expert() const { return expert_; }
  [[nodiscard]] int rounds() const { return rounds_; }
  [[nodiscard]] const SampleStore& learned() const { return learned_; }
  [[nodiscard]] const SampleStore& held_out() const { return held_out_; }

 private:
  static constexpr std::size_t kRecentBatches = 10;

  std::shared_ptr<const Model> GrowForest(std::span<const Sample> batch, std::span<const Sample> rehearsal);
  std::shared_ptr<const Model> FitSvm(std::span<const Sample> rehearsal);
  std::shared_ptr<const Forest> GrowFamiliarity(std::span<const Sample> rehearsal,
                                                std::span<const Sample> foreign);

  std::uint32_t id_;
  Method method_;
  std::mt19937_64 random_;
  SampleStore learned_;
  SampleStore held_out_;
  std::optional<OnlineForest> forest_;
  std::optional<Expert> expert_;
  std::bitset<kRecentBatches> trained_;
  int rounds_ = 0;
};

}  // namespace lookout
