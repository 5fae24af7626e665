#include "core/classification/model.hpp"

#include <gmock/gmock.h>

#include <boost/crc.hpp>
#include <random>
#include <string>

#include "core/base/input_error.hpp"
#include "core/classification/online_forest.hpp"

namespace lookout {
namespace {

using namespace std::string_literals;
using testing::HasSubstr, testing::ThrowsMessage;

// Written out by hand, so that it stands for the files that users hold: never change it. One tree, which
// says pedestrian above 1 m.
const std::string kFormatOne =
    "LKTMODEL\1\0\0\0F"
    "\1\0\11stature.0"
    "\1\0"
    "\0\0\0\0\0\0\0\0\0\0\x80\x3F"
    "\xFF\xFF\xFF\0\0\0"
    "\xFF\xFF\x33\xCC\0\0"s;

// Pedestrian against unknown, on the top less 1 m, with gamma 1, bias -1, slope -1 and one vector, at 0.5
// with weight 2.
const std::string kFormatOneSvm =
    "LKTMODEL\1\0\0\0S"
    "\1\0\11stature.0"
    "\0\0\x80\x3F\0\0\x80\x3F"
    "\0\0\x80\x3F"
    "\1\1\0\0\0\x80\xBF\0\0\x80\xBF\0\0\0\0"
    "\1\0\0\0\0\0\0\x3F\0\0\0\x40"s;

std::string Sealed(std::string body) {
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  for (const int shift : {0, 8, 16, 24}) body.push_back(static_cast<char>(crc.checksum() >> shift));
  return body;
}

std::shared_ptr<const Model> Parse(const std::string& file) {
  return ParseModel(std::as_bytes(std::span(file)));
}

std::string WithByte(std::string file, std::size_t at, char byte) {
  file[at] = byte;
  return file;
}

TEST(ModelFile, FormatOneStillOpens) {
  const auto model = Parse(Sealed(kFormatOne));
  Features features{};
  EXPECT_EQ(model->Predict(features), (KindProbabilities{1, 0, 0, 0}));
  features[feature::kStature.first] = 1.7F;
  EXPECT_EQ(model->Predict(features), (KindProbabilities{0.2F, 0.8F, 0, 0}));
}

TEST(ModelFile, AnSvmOfFormatOneGivesWhatWasWorkedOutByHand) {
  const std::string file = Sealed(kFormatOneSvm);
  const auto model = Parse(file);
  const auto at_top = [&](float top_m) {
    Features features{};
    features[feature::kStature.first] = top_m;
    return model->Predict(features);
  };
  const auto near = [](KindProbabilities expected) {
    return testing::Pointwise(testing::FloatNear(1e-4F), expected);
  };
  EXPECT_THAT(at_top(1.5F), near({0.2689F, 0.7311F, 0, 0}));  // 1 / (1 + exp(1 - 2)).
  EXPECT_THAT(at_top(0.5F), near({0.5657F, 0.4343F, 0, 0}));  // 1 / (1 + exp(1 - 2 / e)).
  EXPECT_EQ(at_top(50), at_top(2));
  EXPECT_TRUE(std::ranges::equal(SerialiseModel(*model), std::as_bytes(std::span(file))));
}

TEST(ModelFile, RefusalsNameTheCause) {
  const auto expect_refusal = [](const std::string& file, const char* cause) {
    EXPECT_THAT([&] { Parse(file); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_refusal("", "not a Lookout model");
  expect_refusal("lidars:\n  - model: auto\n", "not a Lookout model");
  expect_refusal(Sealed(WithByte(kFormatOne, 8, 2)), "newer release");
  expect_refusal(Sealed(WithByte(kFormatOne, 16, 'x')), "'xtature.0'");
  expect_refusal(Sealed(kFormatOne + "more"), "follows its end");
  expect_refusal(Sealed(WithByte(kFormatOne, 25, 0)), "no trees");
  expect_refusal(Sealed(WithByte(kFormatOne, 27, 1)), "no name");
  expect_refusal(Sealed(WithByte(kFormatOne, 38, 0x7F)), "not finite");
  expect_refusal(Sealed(WithByte(kFormatOne, 41, 0)), "no votes");
  expect_refusal(Sealed(WithByte(kFormatOne, 12, 'X')), "method is unknown");
  expect_refusal(Sealed(WithByte(kFormatOneSvm, 36, '\xBF')), "gamma");
  expect_refusal(Sealed(WithByte(kFormatOneSvm, 36, 0x7F)), "out of range");
  expect_refusal(Sealed(WithByte(kFormatOneSvm, 37, 7)), "too many");
  expect_refusal(Sealed(WithByte(kFormatOneSvm, 38, 4)), "not of two kinds");
  expect_refusal(Sealed(WithByte(kFormatOneSvm, 38, 0)), "not of two kinds");
  expect_refusal(Sealed(WithByte(kFormatOneSvm, 55, 0x7F)), "cut short");
}

TEST(ModelFile, EveryCutAndEveryFlippedBitIsRefused) {
  for (const std::string& body : {kFormatOne, kFormatOneSvm}) {
    const std::string file = Sealed(body);
    for (std::size_t at = 0; at < file.size(); ++at) {
      EXPECT_THROW(Parse(file.substr(0, at)), InputError);
      if (at < body.size()) {
        EXPECT_THROW(Parse(Sealed(file.substr(0, at))), InputError);
      }
      for (int bit = 0; bit < 8; ++bit) {
        EXPECT_THROW(Parse(WithByte(file, at, static_cast<char>(file[at] ^ (1 << bit)))), InputError);
      }
    }
  }
}

// Three kinds, told apart by a slanted and a straight border in features of very different scale.
std::vector<Sample> Puzzle(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> unit(0, 1);
  std::vector<Sample> samples(count);
  for (Sample& sample : samples) {
    const std::array values{unit(random), unit(random), unit(random)};
    sample.features[feature::kStature.first] = 1000 * values[0];
    sample.features[feature::kStature.first + 1] = 0.01F * values[1];
    sample.features[feature::kStature.first + 2] = values[2];
    if (values[0] > values[1]) sample.kind = values[2] > 0.5F ? Kind::kPedestrian : Kind::kVehicle;
  }
  return samples;
}

double ErrorOnNewSamples(const Forest& model) {
  const auto samples = Puzzle(1000, 99);
  const auto wrong = std::ranges::count_if(samples, [&](const Sample& sample) {
    return Likeliest(model.Predict(sample.features)) != sample.kind;
  });
  return static_cast<double>(wrong) / static_cast<double>(samples.size());
}

OnlineForest PuzzleForest(std::size_t trees, std::uint64_t seed, int max_leaves = 1000) {
  return {trees, {.groups = {feature::kStature}, .max_leaves = max_leaves}, seed};
}

TEST(OnlineForest, ImprovesWithEachBatchAndKnowsItsError) {
  OnlineForest forest = PuzzleForest(20, 1);
  forest.Learn(Puzzle(100, 1), 1);
  const double early_error = ErrorOnNewSamples(forest.ToForest());
  const double out_of_bag_error = forest.Learn(Puzzle(2000, 2), 4);
  const double error = ErrorOnNewSamples(forest.ToForest());
  EXPECT_LT(error, 0.04);
  EXPECT_LT(error, early_error / 2);
  EXPECT_NEAR(out_of_bag_error, error, 0.02);
}

TEST(OnlineForest, KnowsNothingBeforeItHasLearned) {
  EXPECT_EQ(PuzzleForest(3, 1).ToForest().Predict({}), (KindProbabilities{1, 0, 0, 0}));
}

TEST(OnlineForest, StopsGrowingAtItsLimit) {
  OnlineForest forest = PuzzleForest(2, 1, 5);
  forest.Learn(Puzzle(2000, 1), 4);
  EXPECT_EQ(forest.ToForest().nodes().size(), 2 * 9);
}

TEST(OnlineForest, IsDecidedByItsSeed) {
  const auto bytes = [](std::uint64_t seed) {
    OnlineForest forest = PuzzleForest(4, seed);
    forest.Learn(Puzzle(500, 1), 2);
    return SerialiseModel(Model(forest.ToForest()));
  };
  EXPECT_EQ(bytes(1), bytes(1));
  EXPECT_NE(bytes(1), bytes(2));
}

TEST(ModelFile, KeepsEveryPrediction) {
  OnlineForest forest = PuzzleForest(70, 1);  // More trees than descend at once.
  forest.Learn(Puzzle(500, 1), 2);
  const Model model(forest.ToForest());
  const auto parsed = ParseModel(SerialiseModel(model));
  for (const Sample& sample : Puzzle(200, 2)) {
    EXPECT_EQ(parsed->Predict(sample.features), model.Predict(sample.features));
  }
}

}  // namespace
}  // namespace lookout
