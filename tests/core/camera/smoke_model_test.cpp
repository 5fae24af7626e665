#include "core/camera/smoke_model.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "core/base/input_error.hpp"
#include "core/camera/painting.hpp"
#include "core/camera/strip_detector.hpp"
#include "core/classification/model.hpp"

namespace lookout {
namespace {

TEST(NeighbourVote, IsTheMajorityOfTwentyWithTiesForSmoke) {
  constexpr int kCount = 300;
  constexpr int kSmoky = 140;
  Eigen::ArrayXXf examples(kCount, 2);
  for (int i = 0; i < kCount; ++i) examples.row(i) << Speckle(i, 1), 1000 * Speckle(i, 2);
  const Eigen::Array2f variances = (examples.rowwise() - examples.colwise().mean()).square().colwise().mean();
  const NeighbourVote vote(examples, kSmoky);
  int ties = 0;
  for (int query = 0; query < 100; ++query) {
    const Eigen::Array2f features(Speckle(query, 3), 1000 * Speckle(query, 4));
    std::vector<int> order(kCount);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int i) {
      return ((examples.row(i).transpose() - features).square() / variances).sum();
    });
    const auto votes = std::count_if(order.begin(), order.begin() + 20, [](int i) { return i < kSmoky; });
    EXPECT_EQ(vote.IsSmoke(features), votes >= 10) << query;
    if (votes == 10) ++ties;
  }
  EXPECT_GT(ties, 0);
}

TEST(TileChange, ThePapersChangeIsTheSameAtAnyFrameRate) {
  const TileChange at_15_hz{{.entropy_bits = 6}, {.entropy_bits = 5}, 1 / 15.0F};
  const TileChange at_30_hz{{.entropy_bits = 4.5F}, {.entropy_bits = 5}, 1 / 30.0F};
  EXPECT_TRUE(at_15_hz.AsStrip().isApprox(StripFeatures(5, 1)));
  EXPECT_TRUE(at_30_hz.AsStrip().isApprox(StripFeatures(5, 1)));
}

TEST(StripDetector, CallsTheStripsOfLowEntropySmoke) {
  Eigen::ArrayXXf examples = Eigen::ArrayXXf::Zero(40, 2);
  examples.col(0).tail(20) = 7;
  const SmokeModel model{BuiltInSmokeModel()->tiles, {examples, 20}};
  const GreyImage image =
      Paint(120, 90, [](int x, int y) { return x < 80 ? 128 + 30 * Speckle(x, y) : 128; });
  EXPECT_THAT(StripDetector(120, 90, model).Judge(image, {}), testing::ElementsAre(false, false, true));
}

TEST(SmokeModel, SurvivesItsFile) {
  const auto bytes = SerialiseSmokeModel(*BuiltInSmokeModel());
  EXPECT_EQ(SerialiseSmokeModel(*ParseSmokeModel(bytes)), bytes);
}

TEST(SmokeModel, AForeignDamagedOrNewerFileIsRefusedByName) {
  const auto expect_refusal = [](std::span<const std::byte> bytes, const char* cause) {
    EXPECT_THAT([&] { ParseSmokeModel(bytes); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  };
  expect_refusal({}, "not a Lookout smoke model");
  expect_refusal(SerialiseModel(*BuiltInModel()), "not a Lookout smoke model");
  auto bytes = SerialiseSmokeModel(*BuiltInSmokeModel());
  expect_refusal(std::span(bytes).first(bytes.size() - 9), "checksum");
  bytes[40] ^= std::byte{1};
  expect_refusal(bytes, "checksum");
  expect_refusal(SealModel({"LKTSMOKE", 2, ""}, {}), "newer release");
  expect_refusal(SealModel({"LKTSMOKE", 1, ""}, std::vector(4, std::byte{0xFF})), "too many");
  const Eigen::ArrayXXf not_numbers = Eigen::ArrayXXf::Constant(20, 2, NAN);
  expect_refusal(SerialiseSmokeModel({BuiltInSmokeModel()->tiles, {not_numbers, 5}}), "out of range");
}

}  // namespace
}  // namespace lookout
