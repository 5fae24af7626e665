#include "core/learning/svm_fit.hpp"

#include <gmock/gmock.h>

#include "core/classification/model.hpp"
#include "lab/simulation/dice.hpp"

namespace lookout {
namespace {

constexpr std::array kBlobGroups{feature::kStature, feature::kOutline};

// Overlapping clouds, one for each kind, in features of very different scale.
std::vector<Sample> Blobs(std::span<const Kind> kinds, std::size_t count, std::uint64_t seed) {
  Dice dice(seed, 0);
  std::vector<Sample> samples(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Kind kind = samples[i].kind = kinds[i % kinds.size()];
    for (int axis = 0; axis < static_cast<int>(kKindCount); ++axis) {
      const float centre = axis == static_cast<int>(kind) ? 3 : 0;
      samples[i].features[feature::kStature.first + axis] =
          (centre + dice.Normal()) * (axis == 0 ? 1000 : 0.01F);
    }
  }
  return samples;
}

TEST(SvmFit, PredictsAsLibsvmDoesAlsoFromItsFile) {
  using enum Kind;
  for (const std::vector<Kind>& kinds :
       {std::vector{kVehicle, kPedestrian}, std::vector{kCyclist, kUnknown, kVehicle},
        std::vector{kPedestrian, kVehicle, kUnknown, kCyclist}}) {
    const SvmFit fit(Blobs(kinds, 300, 1), kBlobGroups, 1);
    const auto model = ParseModel(SerialiseModel(Model(fit.ToSvm())));
    // LIBSVM couples three kinds or more by an iteration, which it stops early.
    const float tolerance = kinds.size() == 2 ? 1e-4F : 5e-3F;
    int right = 0;
    for (const Sample& sample : Blobs(kinds, 200, 2)) {
      const KindProbabilities answer = model->Predict(sample.features);
      ASSERT_THAT(answer, testing::Pointwise(testing::FloatNear(tolerance), fit.Predict(sample.features)));
      right += Likeliest(answer) == sample.kind ? 1 : 0;
    }
    EXPECT_GT(right, 175);
  }
}

TEST(SvmFit, IsDecidedByItsSeed) {
  const auto samples = Blobs(std::array{Kind::kUnknown, Kind::kPedestrian}, 100, 1);
  const auto bytes = [&](unsigned seed) {
    return SerialiseModel(Model(SvmFit(samples, kBlobGroups, seed).ToSvm()));
  };
  EXPECT_EQ(bytes(1), bytes(1));
  EXPECT_NE(bytes(1), bytes(2));
}

}  // namespace
}  // namespace lookout
