#include "core/learning/site.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/classification/model.hpp"
#include "core/learning/shape_groups.hpp"
#include "core/learning/svm_fit.hpp"

namespace lookout {
namespace {

constexpr std::size_t kLearnedPerShelf = 900;
constexpr std::size_t kKeptPerShelfWhileAway = 300;
constexpr std::size_t kHeldOutPerShelf = 300;

constexpr std::size_t kExpertTrees = 24;
constexpr int kReplantedPerRound = 4;
constexpr std::size_t kShownToTree = 8000;
constexpr std::size_t kLearnedPerRehearsed = 16;
constexpr std::size_t kSvmSamplesPerShelf = 250;

constexpr std::size_t kFamiliarityTrees = 8;
constexpr int kFamiliarityLeaves = 128;
constexpr std::size_t kFamiliarityRehearsed = 600;
constexpr std::size_t kFamiliarPerShelf = 600;

constexpr std::size_t kFewestTaught = 10;
constexpr float kWeightRetention = 0.9F;

TreeOptions ExpertTrees() {
  return {.groups = ShapeGroups(),
          .max_depth = 16,
          .max_leaves = 300,
          .tests_per_leaf = 96,
          .samples_per_split = 60};
}

TreeOptions FamiliarityTrees() {
  TreeOptions options = ExpertTrees();
  options.max_depth = 10;
  options.max_leaves = kFamiliarityLeaves;
  return options;
}

// A leaf splits only after many samples, so a small set is shown more often.
int PassesOver(std::span<const Sample> samples) {
  return std::clamp(static_cast<int>(kShownToTree / samples.size()), 2, 12);
}

void DrawSamples(std::span<const Sample> from, std::size_t count, std::mt19937_64& random,
                 std::vector<Sample>& drawn) {
  std::ranges::sample(from, std::back_inserter(drawn), static_cast<std::ptrdiff_t>(count), random);
}

// Each kind's weight moves towards exp(-loss), which ranks as the loss does and stays above zero.
void Reweigh(std::span<const Sample> batch, const auto& predict, KindProbabilities& weights) {
  KindProbabilities losses{};
  std::bitset<kKindCount> present;
  for (const Sample& sample : batch) {
    const KindProbabilities answer = predict(sample.features);
    const auto truth = static_cast<std::size_t>(sample.kind);
    present.set(truth);
    for (std::size_t kind = 0; kind < kKindCount; ++kind) {
      losses[kind] -= std::log(std::max(0.01F, kind == truth ? answer[kind] : 1 - answer[kind]));
    }
  }
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    if (!present[kind] || weights[kind] == 0) continue;
    weights[kind] = std::lerp(std::exp(-losses[kind] / static_cast<float>(batch.size())), weights[kind],
                              kWeightRetention);
  }
}

}  // namespace

Site::Site(const SiteMemory& memory, std::optional<Expert> expert, Method method)
    : id_(memory.site),
      method_(method),
      random_(memory.site),
      learned_(kLearnedPerShelf),
      held_out_(kHeldOutPerShelf),
      expert_(std::move(expert)) {
  learned_.Add(memory.learned, random_);
  held_out_.Add(memory.held_out, random_);
}

Standing Site::StandingOn(std::span<const Sample> batch) const {
  Standing standing{.activity = static_cast<float>(trained_.count() + 1) / (kRecentBatches + 2)};
  if (!expert_) return standing;
  float count = 0;
  for (const Sample& sample : batch) {
    if (sample.kind == Kind::kUnknown) continue;
    const KindProbabilities answer = expert_->model->Predict(sample.features);
    ++count;
    standing.confidence += (std::ranges::max(answer) - standing.confidence) / count;
    standing.agreement += ((Likeliest(answer) == sample.kind ? 1.0F : 0.0F) - standing.agreement) / count;
    standing.familiarity += (expert_->Familiarity(sample.features) - standing.familiarity) / count;
  }
  return standing;
}

void Site::Weigh(std::span<const Sample> batch, const Pool& pool) {
  if (!expert_) return;
  Reweigh(
      batch, [&](const Features& features) { return expert_->model->Predict(features); }, expert_->weights);
  Reweigh(batch, [&](const Features& features) { return pool.BaseAnswer(features); }, expert_->base_weights);
}

void Site::Pass(bool is_elsewhere) {
  trained_ <<= 1;
  if (!is_elsewhere) return;
  forest_.reset();
  learned_.Thin(kKeptPerShelfWhileAway, random_);
}

void Site::Learn(std::span<const Sample> batch, std::span<const Sample> rehearsal,
                 std::span<const Sample> foreign) {
  trained_ <<= 1;
  trained_.set(0);
  ++rounds_;
  learned_.Add(batch, random_);
  Expert expert = expert_.value_or(Expert{});
  expert.site = id_;
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    float& weight = expert.weights[kind];
    if (weight == 0) weight = Expert().weights[kind];
    if (learned_.CountOf(static_cast<Kind>(kind)) < kFewestTaught) weight = 0;
  }
  expert.model = method_ == Method::kSvm ? FitSvm(rehearsal) : GrowForest(batch, rehearsal);
  expert.familiarity = GrowFamiliarity(rehearsal, foreign);
  expert_ = std::move(expert);
}

std::shared_ptr<const Model> Site::GrowForest(std::span<const Sample> batch,
                                              std::span<const Sample> rehearsal) {
  std::vector<Sample> all = learned_.All();
  DrawSamples(rehearsal, all.size() / kLearnedPerRehearsed, random_, all);
  if (forest_) {
    forest_->Learn(batch, 1);
    for (int tree = 0; tree < kReplantedPerRound; ++tree) forest_->Replant(all, PassesOver(all));
  } else {
    forest_.emplace(kExpertTrees, ExpertTrees(), random_()).Learn(all, PassesOver(all));
  }
  return std::make_shared<Model>(forest_->ToForest());
}

std::shared_ptr<const Model> Site::FitSvm(std::span<const Sample> rehearsal) {
  std::vector<Sample> shown;
  learned_.Draw(kSvmSamplesPerShelf, random_, shown);
  DrawSamples(rehearsal, shown.size() / kLearnedPerRehearsed, random_, shown);
  return std::make_shared<Model>(SvmFit(shown, ShapeGroups(), random_()).ToSvm());
}

// Grown anew each time, because what was foreign a moment ago may have been labelled since.
std::shared_ptr<const Forest> Site::GrowFamiliarity(std::span<const Sample> rehearsal,
                                                    std::span<const Sample> foreign) {
  std::vector<Sample> shown;
  learned_.Draw(kFamiliarPerShelf, random_, shown);
  const std::size_t familiar_count = shown.size();
  DrawSamples(rehearsal, std::min(kFamiliarityRehearsed, familiar_count), random_, shown);
  // The sensor's height may tell one site from another. But if it told the site from the world at large, all
  // that is seen here would be familiar, even a first car.
  for (std::size_t i = familiar_count; i < shown.size(); ++i) {
    shown[i].features[feature::kView.first] =
        shown[random_() % familiar_count].features[feature::kView.first];
  }
  DrawSamples(foreign, familiar_count / 2, random_, shown);
  for (std::size_t i = 0; i < shown.size(); ++i)
    shown[i].kind = i < familiar_count ? Expert::kFamiliar : Kind::kUnknown;
  OnlineForest forest(kFamiliarityTrees, FamiliarityTrees(), random_());
  forest.Learn(shown, PassesOver(shown));
  return std::make_shared<Forest>(forest.ToForest());
}

}  // namespace lookout
