#pragma once

#include <functional>
#include <map>
#include <optional>

#include "core/learning/confusion.hpp"
#include "core/learning/learner.hpp"
#include "lab/training/site_experience.hpp"

namespace lookout {

// How well the two experts of P-N learning correct the model's pedestrians.
struct Corrections {
  double false_positives = 0;
  double false_negatives = 0;
  double by_p = 0;
  double rightly_by_p = 0;
  double by_n = 0;
  double rightly_by_n = 0;

  [[nodiscard]] double PrecisionP() const;
  [[nodiscard]] double RecallP() const;
  [[nodiscard]] double PrecisionN() const;
  [[nodiscard]] double RecallN() const;

  // The moduli of the eigenvalues of the errors' recursion, the larger first. Errors die out if both are
  // under 1.
  [[nodiscard]] std::array<double, 2> Eigenvalues() const;
};

// A Learner that is taken through sites, any number of times, as if every track were new.
class OfflineLearner {
 public:
  OfflineLearner(Method method, const LearnedState& learned_state,
                 std::size_t most_sites = LearnerOptions().most_sites);

  // Gives it a teacher, who is wrong about this share of the tracks.
  void Hire(double wrong_share) { teacher_wrong_share_ = wrong_share; }

  // `each_second` hears the time since this visit began.
  void Visit(const SiteExperience& site, const std::function<void(Duration)>& each_second = [](Duration) {});

  [[nodiscard]] const Learner& learner() const { return learner_; }
  [[nodiscard]] const Corrections& corrections() const { return corrections_; }

 private:
  void Teach(const Observation& observation, Kind truth, double wrong_share);
  void Audit(const Labeller::Verdict& verdict);

  Learner learner_;
  std::optional<double> teacher_wrong_share_;
  Instant start_;  // Of this visit.
  std::uint64_t first_track_ = 0;
  std::map<std::pair<std::uint64_t, Instant>, Kind> truths_;  // Of this visit.
  Corrections corrections_;
};

Confusion ScoreOn(const Model& model, const SiteExperience& site);
double ErrorRate(const Confusion& confusion);

}  // namespace lookout
