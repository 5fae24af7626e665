#include "core/learning/learner.hpp"

#include <algorithm>
#include <vector>

#include "core/classification/model.hpp"
#include "core/learning/confusion.hpp"
#include "core/learning/convergence.hpp"
#include "core/learning/gate_controller.hpp"
#include "core/learning/guard.hpp"
#include "core/learning/path_learner.hpp"
#include "core/learning/reference_set.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr Duration kJudgingPeriod = 1s;
constexpr Duration kShortestRound = 5s;
constexpr std::size_t kBatchPerShelf = 150;
constexpr std::size_t kFewestInBatch = 100;
constexpr std::size_t kFewestOfKind = 10;
constexpr std::size_t kUndecidedKept = 400;
constexpr std::size_t kObservationsPerStrangeness = 100;

// People who have stopped are seen seldom, and are all that tells those who stand from posts.
constexpr int kWeightOfPause = 3;

// A new learner takes its first batches ungated.
constexpr int kUngatedRounds = 5;

// One odd batch is no new site.
constexpr int kStrangeBatchesToMove = 3;

// Fixtures of a person's size take minutes to prove themselves, so it is too early to rest before.
constexpr Duration kShortestWaking = 4min;

// One track in four is only ever used to test on. Its number is mixed, since neighbours get successive ones.
bool IsHeldOut(std::uint64_t track) { return (track * 0x9E3779B97F4A7C15U) >> 62 == 0; }

Pool PoolOf(const std::shared_ptr<const Model>& model) {
  const auto* const pool = std::get_if<Pool>(&model->method());
  return pool != nullptr ? *pool : Pool{.base = model};
}

double Churn(const Model& before, const Model& after, std::span<const Sample> samples) {
  const auto changed = std::ranges::count_if(samples, [&](const Sample& sample) {
    return Likeliest(before.Predict(sample.features)) != Likeliest(after.Predict(sample.features));
  });
  return static_cast<double>(changed) / static_cast<double>(std::max<std::size_t>(samples.size(), 1));
}

}  // namespace

class Learner::State {
 public:
  State(LearnerOptions options, const LearnedState& learned_state)
      : options_(std::move(options)),
        model_(learned_state.model ? learned_state.model : BuiltInModel()),
        pool_(PoolOf(model_)),
        labeller_(pool_.base) {
    for (const SiteMemory& memory : learned_state.sites) {
      const auto expert = std::ranges::find(pool_.experts, memory.site, &Expert::site);
      if (expert != pool_.experts.end()) sites_.emplace_back(memory, *expert, options_.method);
    }
    for (const Expert& expert : pool_.experts) {
      if (std::ranges::count(sites_, expert.site, &Site::id) == 0)
        sites_.emplace_back(SiteMemory{expert.site}, expert, options_.method);
      next_site_ = std::max(next_site_, expert.site + 1);
    }
  }

  void Add(const Observation& observation) {
    labeller_.Add(observation);
    if (!convergence_.is_resting() || !home_) return;
    strangeness_sum_ += 1 - sites_[*home_].expert()->Familiarity(observation.features);
    if (++strangeness_count_ % kObservationsPerStrangeness == 0) {
      convergence_.AddStrangeness(std::exchange(strangeness_sum_, 0) / kObservationsPerStrangeness);
    }
  }

  void Add(const TeacherLabel& label) { labeller_.Add(label); }
  void Add(const Walk& walk) { path_learner_.Add(walk, IsHeldOut(walk.track)); }

  bool Advance(Instant now) {
    if (now < judged_ + kJudgingPeriod) return false;
    if (judged_ == Instant::min() || convergence_.is_resting()) woken_ = now;
    judged_ = now;
    labeller_.Judge(now, [this](const Labeller::Verdict& verdict) { File(verdict); });
    if (LearnPaths()) return true;
    if (now < trained_ + kShortestRound || batch_.size() < kFewestInBatch) return false;
    return TakeBatch();
  }

  bool Finish() {
    labeller_.Judge(std::max(judged_, Instant{}) + 1h,
                    [this](const Labeller::Verdict& verdict) { File(verdict); });
    const bool has_new_paths = LearnPaths();
    return TakeBatch() || has_new_paths;
  }

  [[nodiscard]] const std::shared_ptr<const Model>& model() const { return model_; }

  [[nodiscard]] LearningProgress progress() const {
    LearningProgress progress = progress_;
    progress.is_resting = convergence_.is_resting();
    progress.trusts_teacher = labeller_.trusts_teacher();
    progress.sites = pool_.experts.size();
    return progress;
  }

  // A site whose expert was never let in has taught nothing that is worth keeping.
  [[nodiscard]] LearnedState learned_state() const {
    LearnedState learned{model_ == BuiltInModel() ? nullptr : model_};
    for (const Site& site : sites_) {
      if (IsInUse(site)) learned.sites.push_back({site.id(), site.learned().All(), site.held_out().All()});
    }
    return learned;
  }

 private:
  [[nodiscard]] bool IsInUse(const Site& site) const {
    return std::ranges::count(pool_.experts, site.id(), &Expert::site) > 0;
  }

  void File(const Labeller::Verdict& verdict) {
    if (options_.on_verdict) options_.on_verdict(verdict);
    const bool is_labelled = verdict.source != Labeller::Source::kNone;
    SampleStore& store = !is_labelled ? undecided_ : IsHeldOut(verdict.track) ? held_out_ : batch_;
    for (const Observation& observation : verdict.observations) {
      // A walker who is yet to prove it resembles those who have, and would make them all seem foreign.
      if (!is_labelled && observation.speed_mps > 0) continue;
      const bool has_paused = verdict.source == Labeller::Source::kMotion && observation.speed_mps == 0;
      for (int i = has_paused ? kWeightOfPause : 1; i > 0; --i)
        store.Add({observation.features, verdict.kind}, random_);
    }
    if (is_labelled) progress_.samples += verdict.observations.size();
  }

  bool LearnPaths() {
    const std::optional<PathWeights> weights = path_learner_.Propose(PathWeightsOf(model_.get()));
    if (!weights) return false;
    Adopt(ToTrailer(*weights));
    return true;
  }

  void Adopt(std::vector<float> trailer) {
    model_ = std::make_shared<Model>(pool_, std::move(trailer));
    ++progress_.adoptions;
  }

  bool TakeBatch() {
    if (batch_.KindsWith(kFewestOfKind) < 2) return false;
    trained_ = judged_;
    const std::vector<Sample> batch = batch_.All();
    const std::vector<Sample> held_out = held_out_.All();
    batch_.Clear();
    held_out_.Clear();

    Confusion confusion;
    for (const Sample& sample : batch)
      confusion.Add(sample.kind, Likeliest(model_->Predict(sample.features)));
    convergence_.AddAgreement(confusion.BalancedAccuracy());
    if (convergence_.is_resting()) return false;

    const bool needs_update = FindHome(batch);
    if (!home_) return false;
    Site& site = sites_[*home_];
    if (!needs_update && strange_batches_ > 0) return false;
    site.HoldOut(held_out);
    site.Weigh(batch, pool_);
    for (Site& each : sites_) {
      if (&each != &site || !needs_update) each.Pass(&each != &site);
    }
    const double churn = needs_update ? Train(site, batch) : 0;
    const bool is_adopted = needs_update && Offer(site);
    if (is_adopted || judged_ >= woken_ + kShortestWaking)
      convergence_.AddRound(churn, confusion.BalancedAccuracy(), is_adopted);
    return is_adopted;
  }

  // Sets `home_`, and returns whether that learner is to be trained.
  bool FindHome(std::span<const Sample> batch) {
    std::vector<Standing> standings;
    standings.reserve(sites_.size());
    for (const Site& site : sites_) standings.push_back(site.StandingOn(batch));
    const bool is_new = home_ && sites_[*home_].rounds() < kUngatedRounds && !IsInUse(sites_[*home_]);
    if (options_.most_sites == 1 && !sites_.empty()) home_ = 0;
    if (is_new || (options_.most_sites == 1 && home_)) return true;
    const std::optional<std::size_t> found = LearnerAtHome(standings);
    strange_batches_ = found ? 0 : strange_batches_ + 1;
    if (home_ && !found && strange_batches_ < kStrangeBatchesToMove) return false;
    if (std::exchange(home_, found) != found) woken_ = judged_;
    if (home_) return NeedsUpdate(standings[*home_]) || sites_[*home_].rounds() < kUngatedRounds;

    const auto unproven = std::ranges::find_if(sites_, [&](const Site& site) { return !IsInUse(site); });
    if (unproven != sites_.end()) {
      sites_.erase(unproven);
    } else if (sites_.size() >= std::min(options_.most_sites, Pool::kMaxExperts)) {
      const std::optional<std::size_t> dropped = LearnerToDrop(standings);
      if (!dropped) return false;
      // The newcomer takes its number, so the old expert speaks on until the new one has passed the guard.
      sites_[*dropped] = Site({sites_[*dropped].id()}, std::nullopt, options_.method);
      home_ = dropped;
      return true;
    }
    home_ = sites_.size();
    strange_batches_ = 0;
    sites_.emplace_back(SiteMemory{next_site_++}, std::nullopt, options_.method);
    return true;
  }

  // Returns the churn.
  double Train(Site& site, std::span<const Sample> batch) {
    constexpr std::size_t kForeignPerShelf = 200;
    std::vector<Sample> foreign = undecided_.All();
    for (const Site& other : sites_) {
      if (&other != &site) other.learned().Draw(kForeignPerShelf, random_, foreign);
    }
    const std::optional<Expert> before = site.expert();
    site.Learn(batch, BuiltInReferenceSet().rehearsal, foreign);
    ++progress_.rounds;
    return before ? Churn(*before->model, *site.expert()->model, site.held_out().All()) : 1;
  }

  bool Offer(const Site& site) {
    if (site.held_out().KindsWith(kFewestOfKind) < 2) return false;
    if (!guard_) guard_.emplace(pool_, BuiltInReferenceSet().exam);
    std::vector<std::vector<Sample>> elsewhere;
    for (const Site& other : sites_) {
      if (&other != &site && IsInUse(other)) elsewhere.push_back(other.held_out().All());
    }
    const std::optional<Pool> admitted =
        guard_->Admit(pool_, *site.expert(), site.held_out().All(), elsewhere);
    if (!admitted) return false;
    pool_ = *admitted;
    Adopt(model_->trailer());
    return true;
  }

  LearnerOptions options_;
  std::shared_ptr<const Model> model_;
  Pool pool_;  // What the model in use consists of.
  Labeller labeller_;
  PathLearner path_learner_;
  std::optional<Guard> guard_;
  Convergence convergence_;
  std::vector<Site> sites_;
  std::optional<std::size_t> home_;  // The site that the last batch was from.
  int strange_batches_ = 0;          // Running.
  std::uint32_t next_site_ = 1;

  std::mt19937_64 random_{1};
  SampleStore batch_{kBatchPerShelf};
  SampleStore held_out_{kBatchPerShelf};
  SampleStore undecided_{kUndecidedKept};

  Instant judged_ = Instant::min();
  Instant trained_ = Instant::min();
  Instant woken_;
  double strangeness_sum_ = 0;
  std::size_t strangeness_count_ = 0;
  LearningProgress progress_;
};

Learner::Learner(const LearnerOptions& options, const LearnedState& learned_state)
    : state_(std::make_unique<State>(options, learned_state)) {}
Learner::~Learner() = default;

void Learner::Add(const Observation& observation) { state_->Add(observation); }
void Learner::Add(const TeacherLabel& label) { state_->Add(label); }
void Learner::Add(const Walk& walk) { state_->Add(walk); }
bool Learner::Advance(Instant now) { return state_->Advance(now); }
bool Learner::Finish() { return state_->Finish(); }
const std::shared_ptr<const Model>& Learner::model() const { return state_->model(); }
LearningProgress Learner::progress() const { return state_->progress(); }
LearnedState Learner::learned_state() const { return state_->learned_state(); }

}  // namespace lookout
