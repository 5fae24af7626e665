#include "lab/training/apprentice.hpp"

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

Apprentice::Apprentice(Method method, const Knowledge& knowledge, std::size_t most_sites)
    : learner_({method, most_sites, [this](const Labeller::Verdict& verdict) { Audit(verdict); }},
               knowledge) {}

void Apprentice::Visit(const SiteExperience& site, const std::function<void(Duration)>& each_second) {
  constexpr std::uint64_t kTracksPerVisit = 1'000'003;
  truths_.clear();
  Duration told{};
  for (auto [glimpse, truth] : site.glimpses) {
    const Duration since_start = glimpse.time.time_since_epoch();
    glimpse.time = start_ + since_start;
    glimpse.track += first_track_;
    glimpse.reset_count += first_track_;
    if (truth) truths_[{glimpse.track, glimpse.time}] = *truth;
    learner_.Add(glimpse);
    if (truth && teacher_wrong_share_) Teach(glimpse, *truth, *teacher_wrong_share_);
    learner_.Advance(glimpse.time);
    while (told + std::chrono::seconds(1) <= since_start) each_second(told += std::chrono::seconds(1));
  }
  start_ += site.length;
  first_track_ += kTracksPerVisit;
}

// Its errors are those of whole tracks, which no number of images averages out.
void Apprentice::Teach(const Glimpse& glimpse, Kind truth, double wrong_share) {
  constexpr float kSureness = 0.8F;
  Dice dice(glimpse.track, 0);
  const bool is_wrong = dice.Uniform() < wrong_share;
  const auto other = 1 + static_cast<std::size_t>(dice.Uniform() * (kKindCount - 1));
  const Kind said =
      is_wrong ? static_cast<Kind>((static_cast<std::size_t>(truth) + other) % kKindCount) : truth;
  learner_.Add(Lesson{glimpse.track, glimpse.time, said, kSureness});
}

void Apprentice::Audit(const Labeller::Verdict& verdict) {
  for (const Glimpse& glimpse : verdict.glimpses) {
    const auto truth = truths_.find({glimpse.track, glimpse.time});
    if (truth == truths_.end()) continue;
    const bool is_human = truth->second == Kind::kPedestrian;
    const bool said_human = Likeliest(learner_.model()->Predict(glimpse.features)) == Kind::kPedestrian;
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
  for (const auto& [glimpse, truth] : site.glimpses) {
    if (truth) confusion.Add(*truth, Likeliest(model.Predict(glimpse.features)));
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
