#include "lab/training/evaluate_learning.hpp"

#include <algorithm>
#include <cmath>

#include "core/classification/model.hpp"
#include "lab/training/offline_learner.hpp"
#include "lab/training/trainer.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr int kMostVisitsToRest = 6;

double PedestrianF1(const Model& model, const SiteExperience& exam) {
  return 100 * ScoreOn(model, exam).F1(Kind::kPedestrian);
}

double PercentWrong(const Model& model, const SiteExperience& exam) {
  return 100 * ErrorRate(ScoreOn(model, exam));
}

// One visit, with the share of the exam that is right after each twentieth of it.
Plot::Curve LearningCurve(std::string name, OfflineLearner& learner, const SitePair& site) {
  const auto step = std::max<Duration>(1s, std::chrono::floor<std::chrono::seconds>(site.school.length / 20));
  Plot::Curve curve{std::move(name), {}};
  const auto note = [&](Duration time) {
    curve.points.push_back(
        {static_cast<float>(Seconds(time) / Seconds(site.school.length)),
         static_cast<float>(1 - ErrorRate(ScoreOn(*learner.learner().model(), site.exam)))});
  };
  note({});
  learner.Visit(site.school, [&](Duration time) {
    if (time % step == Duration{}) note(time);
  });
  note(site.school.length);
  return curve;
}

// The mean change of accuracy from step to step so far, which tends to zero as learning settles.
Plot::Curve Instability(const Plot::Curve& accuracy) {
  Plot::Curve curve{accuracy.name, {}};
  float sum = 0;
  for (std::size_t i = 1; i < accuracy.points.size(); ++i) {
    sum += std::abs(accuracy.points[i][1] - accuracy.points[i - 1][1]);
    curve.points.push_back({accuracy.points[i][0], sum / static_cast<float>(i)});
  }
  return curve;
}

Model TrainedOnTruth(const SiteExperience& school, Method method) {
  std::vector<Sample> samples;
  for (const auto& [observation, truth] : school.observations) {
    if (truth) samples.push_back({observation.features, *truth});
  }
  return Train({.method = method, .scenes = 0}, samples, [](double) {}).model;
}

class LearningExaminer {
 public:
  explicit LearningExaminer(const LearningTrial& trial) : trial_(trial) {}

  void FromNothing() {
    OfflineLearner learner(trial_.method, {BlankModel()});
    Describe("hall_from_nothing", learner, trial_.hall);
    const Model supervised = TrainedOnTruth(trial_.hall.school, trial_.method);
    accuracy_.rows.push_back(
        {"hall_true_labels",
         {NAN, PercentWrong(supervised, trial_.hall.exam), NAN, PedestrianF1(supervised, trial_.hall.exam)}});
  }

  void FromBuiltIn() {
    OfflineLearner at_hall(trial_.method, {});
    Describe("hall", at_hall, trial_.hall);
    OfflineLearner learner(trial_.method, {});
    Describe("plant", learner, trial_.plant);
    SettleAndMove(learner);
  }

  void Forgetting(const char* name, std::size_t most_sites) {
    OfflineLearner learner(trial_.method, {BlankModel()}, most_sites);
    ScoreTable::Row row{name, {}};
    Plot::Curve curve{name, {}};
    for (const SitePair* site : {&trial_.plant, &trial_.hall, &trial_.plant}) {
      learner.Visit(site->school);
      row.values.push_back(100 - PercentWrong(*learner.learner().model(), trial_.plant.exam));
      curve.points.push_back(
          {static_cast<float>(row.values.size()) / 3, static_cast<float>(row.values.back() / 100)});
    }
    forgetting_.rows.push_back(row);
    forgetting_plot_.curves.push_back(curve);
  }

  void WithTeacher(const char* name, double wrong_share, Duration length) {
    OfflineLearner learner(trial_.method, {});
    learner.Hire(wrong_share);
    const double built_in = PercentWrong(*BuiltInModel(), trial_.plant.exam);
    double worst = built_in;
    double last = built_in;
    std::uint32_t scored = 0;
    Duration time{};
    for (; time < length; time += trial_.plant.school.length) {
      learner.Visit(trial_.plant.school, [&](Duration) {
        if (std::exchange(scored, learner.learner().progress().adoptions) ==
            learner.learner().progress().adoptions)
          return;
        last = PercentWrong(*learner.learner().model(), trial_.plant.exam);
        worst = std::max(worst, last);
      });
    }
    teacher_.rows.push_back({name, {Seconds(time) / 3600, built_in, worst, last}});
  }

  [[nodiscard]] Report Finish() const {
    return {"Learning (simulated)",
            {accuracy_, experts_, forgetting_, teacher_, convergence_},
            {accuracy_plot_, instability_plot_, forgetting_plot_}};
  }

 private:
  void Describe(const char* name, OfflineLearner& learner, const SitePair& site) {
    const std::shared_ptr<const Model> before = learner.learner().model();
    const Plot::Curve curve = LearningCurve(name, learner, site);
    accuracy_plot_.curves.push_back(curve);
    instability_plot_.curves.push_back(Instability(curve));
    const Model& after = *learner.learner().model();
    accuracy_.rows.push_back({name,
                              {PercentWrong(*before, site.exam), PercentWrong(after, site.exam),
                               PedestrianF1(*before, site.exam), PedestrianF1(after, site.exam)}});
    const Corrections& made = learner.corrections();
    experts_.rows.push_back({name,
                             {100 * made.PrecisionP(), 100 * made.RecallP(), 100 * made.PrecisionN(),
                              100 * made.RecallN(), made.Eigenvalues()[0], made.Eigenvalues()[1],
                              100 * instability_plot_.curves.back().points.back()[1]}});
  }

  // Its best includes a further visit after being woken.
  void SettleAndMove(OfflineLearner& learner) {
    const SiteExperience& school = trial_.plant.school;
    const auto is_resting = [&] { return learner.learner().progress().is_resting; };
    const auto percent_right = [&](const Learner& each) {
      return 100 - PercentWrong(*each.model(), trial_.plant.exam);
    };
    Duration lived = school.length;
    double best = percent_right(learner.learner());
    for (int visit = 1; visit < kMostVisitsToRest && !is_resting(); ++visit, lived += school.length) {
      learner.Visit(school);
      best = std::max(best, percent_right(learner.learner()));
    }
    if (!is_resting()) return convergence_.rows.push_back({"plant_then_hall", {NAN, NAN, best, NAN}});

    const double at_rest = percent_right(learner.learner());
    OfflineLearner wakeful(trial_.method, learner.learner().learned_state());
    wakeful.Visit(school);
    best = std::max(best, percent_right(wakeful.learner()));
    double woke_s = NAN;
    learner.Visit(trial_.hall.school, [&](Duration time) {
      if (std::isnan(woke_s) && !is_resting()) woke_s = Seconds(time);
    });
    convergence_.rows.push_back({"plant_then_hall", {Seconds(lived) / 60, at_rest, best, woke_s}});
  }

  const LearningTrial& trial_;
  ScoreTable accuracy_{
      "accuracy",
      "Clusters of other tracks, in %, before and after one visit",
      {{"wrong_before"}, {"wrong_after"}, {"pedestrian_f1_before"}, {"pedestrian_f1_after"}}};
  ScoreTable experts_{"experts",
                      "The P and N experts' corrections, in %, and stability",
                      {{"p_precision"},
                       {"p_recall"},
                       {"n_precision"},
                       {"n_recall"},
                       {"eigenvalue_1", 2},
                       {"eigenvalue_2", 2},
                       {"mean_change", 2}}};
  ScoreTable forgetting_{"forgetting",
                         "Right at the plant, in %, from nothing",
                         {{"after_plant"}, {"after_hall"}, {"after_plant_again"}}};
  ScoreTable teacher_{
      "teacher", "Wrong at the plant, in %, with a teacher", {{"hours"}, {"built_in"}, {"worst"}, {"last"}}};
  ScoreTable convergence_{
      "convergence",
      "Rest and waking",
      {{"rests_by_minute", 0}, {"right_at_rest"}, {"right_at_best"}, {"wakes_after_s", 0}}};
  Plot accuracy_plot_{"Accuracy against experience", "of the visit", "right"};
  Plot instability_plot_{"Mean change of accuracy", "of the visit", "change"};
  Plot forgetting_plot_{"At the plant, after plant, hall and plant", "of the three visits", "right"};
};

}  // namespace

Report EvaluateLearning(const LearningTrial& trial, const std::function<void(double)>& progress) {
  LearningExaminer examiner(trial);
  const std::vector<std::function<void()>> steps{
      [&] { examiner.FromNothing(); },
      [&] { examiner.FromBuiltIn(); },
      [&] { examiner.Forgetting("pool", Pool::kMaxExperts); },
      [&] { examiner.Forgetting("single_forest", 1); },
      [&] { examiner.WithTeacher("right", 0, trial.plant.school.length); },
      [&] { examiner.WithTeacher("always_wrong", 1, trial.plant.school.length); },
      [&] { examiner.WithTeacher("wrong_in_30_percent", 0.3, trial.with_teacher); }};
  for (std::size_t step = 0; step < steps.size(); ++step) {
    progress(static_cast<double>(step) / static_cast<double>(steps.size()));
    steps[step]();
  }
  return examiner.Finish();
}

}  // namespace lookout
