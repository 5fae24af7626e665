#include "lab/training/offline_learner.hpp"

#include <Eigen/LU>
#include <complex>

#include "core/classification/model.hpp"
#include "lab/evaluation/report.hpp"
#include "lab/simulation/dice.hpp"

namespace lookout {

double Corrections::PrecisionP() const { return Ratio(rightly_by_p, by_p); }
double Corrections::RecallP() const { return Ratio(rightly_by_p, false_negatives); }
double Corrections::PrecisionN() const { return Ratio(rightly_by_n, by_n); }
double Corrections::RecallN() const { return Ratio(rightly_by_n, false_positives); }

// An expert's (1 - P) / P x R is its wrong corrections over the errors that it is there to correct.
std::array<double, 2> Corrections::Eigenvalues() const {
  const Eigen::Matrix2d step{{1 - RecallN(), Ratio(by_p - rightly_by_p, false_negatives)},
                             {Ratio(by_n - rightly_by_n, false_positives), 1 - RecallP()}};
  const double middle = step.trace() / 2;
  const std::complex<double> spread = std::sqrt(std::complex<double>(middle * middle - step.determinant()));
  return {std::abs(middle + spread), std::abs(middle - spread)};
}

OfflineLearner::OfflineLearner(Method method, const LearnedState& learned_state, std::size_t most_sites)
    : learner_({method, most_sites, [this](const Labeller::Verdict& verdict) { Audit(verdict); }},
               learned_state) {}

void OfflineLearner::Visit(const SiteExperience& site, const std::function<void(Duration)>& each_second) {
  constexpr std::uint64_t kTracksPerVisit = 1'000'003;
  truths_.clear();
  Duration told{};
  for (auto [observation, truth] : site.observations) {
    const Duration since_start = observation.time.time_since_epoch();
    observation.time = start_ + since_start;
    observation.track += first_track_;
    observation.reset_count += first_track_;
    if (truth) truths_[{observation.track, observation.time}] = *truth;
    learner_.Add(observation);
    if (truth && teacher_wrong_share_) Teach(observation, *truth, *teacher_wrong_share_);
    learner_.Advance(observation.time);
    while (told + std::chrono::seconds(1) <= since_start) each_second(told += std::chrono::seconds(1));
  }
  start_ += site.length;
  first_track_ += kTracksPerVisit;
}

// Its errors are those of whole tracks, which no number of images averages out.
void OfflineLearner::Teach(const Observation& observation, Kind truth, double wrong_share) {
  constexpr float kSureness = 0.8F;
  Dice dice(observation.track, 0);
  const bool is_wrong = dice.Uniform() < wrong_share;
  const auto other = 1 + static_cast<std::size_t>(dice.Uniform() * (kKindCount - 1));
  const Kind said =
      is_wrong ? static_cast<Kind>((static_cast<std::size_t>(truth) + other) % kKindCount) : truth;
  learner_.Add(TeacherLabel{observation.track, observation.time, said, kSureness});
}

void OfflineLearner::Audit(const Labeller::Verdict& verdict) {
  for (const Observation& observation : verdict.observations) {
    const auto truth = truths_.find({observation.track, observation.time});
    if (truth == truths_.end()) continue;
    const bool is_human = truth->second == Kind::kPedestrian;
    const bool said_human = Likeliest(learner_.model()->Predict(observation.features)) == Kind::kPedestrian;
    const double error = is_human != said_human ? 1 : 0;
    (said_human ? corrections_.false_positives : corrections_.false_negatives) += error;
    if (said_human && verdict.source == Labeller::Source::kStillness) {
      ++corrections_.by_n;
      corrections_.rightly_by_n += error;
    } else if (!said_human && verdict.source == Labeller::Source::kMotion &&
               verdict.kind == Kind::kPedestrian) {
      ++corrections_.by_p;
      corrections_.rightly_by_p += error;
    }
  }
}

Confusion ScoreOn(const Model& model, const SiteExperience& site) {
  Confusion confusion;
  for (const auto& [observation, truth] : site.observations) {
    if (truth) confusion.Add(*truth, Likeliest(model.Predict(observation.features)));
  }
  return confusion;
}

double ErrorRate(const Confusion& confusion) {
  double wrong = 0;
  double all = 0;
  for (const Kind kind : {Kind::kUnknown, Kind::kPedestrian, Kind::kCyclist, Kind::kVehicle}) {
    wrong += confusion.Count(kind) * (1 - confusion.Recall(kind));
    all += confusion.Count(kind);
  }
  return Ratio(wrong, all);
}

}  // namespace lookout
