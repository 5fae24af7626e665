#include <gmock/gmock.h>

#include <array>
#include <variant>

#include "core/camera/smoke_model.hpp"
#include "core/classification/model.hpp"
#include "core/learning/learned_state.hpp"
#include "io/store/state_folder.hpp"
#include "pilot/navigation/policy.hpp"
#include "stored/stored_files.hpp"
#include "support/scratch_folder.hpp"

// The expected values are what release 0.1.0's own code makes of these files.
namespace lookout {
namespace {

// Features that later releases add come after these.
constexpr std::size_t kReleasedFeatureCount = feature::kFace.first + feature::kFace.size;

StoredLearnedState ReadAsGeneration(const std::string& name) {
  const ScratchFolder folder;
  folder.Write("generation-000001.learned", ReleasedText(name));
  StoredLearnedState stored = StateFolder(folder.path()).Read();
  EXPECT_THAT(stored.refusals, testing::IsEmpty());
  return stored;
}

std::uint32_t DigestOf(std::span<const Sample> samples) {
  Digest digest;
  for (const Sample& sample : samples)
    digest.Add(std::array{sample.kind}).Add(std::span(sample.features).first(kReleasedFeatureCount));
  return digest.value();
}

// The features are those of site.learned's samples, which no change to the pipeline can alter.
void ExpectMeanPrediction(const Model& model, const KindProbabilities& expected) {
  const auto samples = ParseLearnedState(ReleasedBytes("site.learned")).sites.at(0).learned;
  KindProbabilities mean{};
  for (const Sample& sample : samples) {
    const KindProbabilities each = model.Predict(sample.features);
    for (std::size_t i = 0; i < kKindCount; ++i) mean[i] += each[i] / static_cast<float>(samples.size());
  }
  EXPECT_THAT(mean, testing::Pointwise(testing::FloatNear(1e-4F), expected));
}

// On a grid on which each of `size` features runs from -1.5 to 5.5.
int SmokyPlaces(const NeighbourVote& vote, int size) {
  int count = 0;
  for (int place = 0; place < 1 << (3 * size); ++place) {
    Eigen::ArrayXf features(size);
    for (int i = 0; i < size; ++i) features[i] = static_cast<float>(place >> (3 * i) & 7) - 1.5F;
    count += vote.IsSmoke(features) ? 1 : 0;
  }
  return count;
}

// A checksum is taken of what was read, so it covers every value. It also names the model in snapshots.
TEST(StoredModel, AForestOpensWhole) {
  const auto model = ParseModel(ReleasedBytes("forest.model"));
  EXPECT_EQ(std::get<Forest>(model->method()).nodes().size(), 1676);
  EXPECT_EQ(ChecksumOf(model), 0xCD29CFBDU);
  ExpectMeanPrediction(*model, {0.38937F, 0.54719F, 0.02879F, 0.03466F});
}

TEST(StoredModel, AnSvmOpensWhole) {
  const auto model = ParseModel(ReleasedBytes("svm.model"));
  EXPECT_EQ(std::get<Svm>(model->method()).vector_count(), 336);
  EXPECT_EQ(ChecksumOf(model), 0x70FB4862U);
  ExpectMeanPrediction(*model, {0.35812F, 0.58278F, 0.04231F, 0.01679F});
}

TEST(StoredModel, LearnedStateGivesItsExpertAndPathWeights) {
  const StoredLearnedState stored = ReadAsGeneration("site.learned");
  const auto& model = stored.learned_state.model;
  ASSERT_NE(model, nullptr);
  EXPECT_EQ(stored.Status().progress.sites, 1);
  EXPECT_EQ(stored.Status().model.Text(), "1-0baf46f1");
  ExpectMeanPrediction(*model, {0.12375F, 0.87625F, 0.00000F, 0.00000F});
  EXPECT_NE(PathWeightsOf(model.get()), BuiltInPathWeights());
  EXPECT_EQ(Digest().Add(PathWeightsOf(model.get())).value(), 0x98302FBDU);
}

TEST(StoredModel, LearnedStateGivesEverySample) {
  const std::vector<SiteMemory> sites = ReadAsGeneration("site.learned").learned_state.sites;
  ASSERT_EQ(sites.size(), 1);
  EXPECT_EQ(sites[0].site, 1);
  EXPECT_EQ(sites[0].learned.size(), 364);
  EXPECT_EQ(sites[0].held_out.size(), 192);
  EXPECT_EQ(DigestOf(sites[0].learned), 0x1558F9A2U);
  EXPECT_EQ(DigestOf(sites[0].held_out), 0xA662CE60U);
}

TEST(StoredModel, TheEarliestLearnedStateOfFormat1OpensToo) {
  const StoredLearnedState stored = ReadAsGeneration("format_1.learned");
  ASSERT_NE(stored.learned_state.model, nullptr);
  EXPECT_EQ(stored.Status().progress.sites, 1);
  EXPECT_EQ(stored.Status().model.Text(), "1-032f49c3");
  EXPECT_EQ(Likeliest(stored.learned_state.model->Predict({})), Kind::kCyclist);
  const Sample& sample = stored.learned_state.sites.at(0).held_out.at(0);
  EXPECT_EQ(sample.kind, Kind::kPedestrian);
  EXPECT_EQ(sample.features[feature::kStature.first], 1.75F);
}

TEST(StoredModel, ASmokeModelOpensWhole) {
  const auto model = ParseSmokeModel(ReleasedBytes("smoke.model"));
  EXPECT_TRUE(SerialiseSmokeModel(*model) == ReleasedBytes("smoke.model"));
  EXPECT_EQ(SmokyPlaces(model->tiles, 4), 3566);
  EXPECT_EQ(SmokyPlaces(model->strips, 2), 4);
}

TEST(StoredModel, APathModelOpensWhole) {
  const PathWeights weights = ParsePathWeights(ReleasedBytes("paths.model"));
  EXPECT_EQ(Digest().Add(weights).value(), 0xE7A490A1U);
}

TEST(StoredModel, APolicyOpensWhole) {
  const Policy policy = ReadPolicy(Released("pilot.policy"));
  EXPECT_EQ(policy.value.size(), 10946);
  EXPECT_EQ(policy.social.size(), 9761);
  EXPECT_EQ(Digest().Add(policy.value).Add(policy.social).value(), 0x45CB921CU);
}

}  // namespace
}  // namespace lookout
