#include "pilot/navigation/policy.hpp"

#include <cstdio>

#include "core/base/input_error.hpp"
#include "core/base/model_bytes.hpp"
#include "io/host/input_file.hpp"
#include "pilot/navigation/social_network.hpp"
#include "pilot/navigation/value_network.hpp"

namespace lookout {
namespace {

constexpr ModelFormat kPolicyFormat{"LKTPILOT", 1, "it is not a policy of lookout-pilot"};

Weights ReadWeights(ModelReader& reader, const WeightPlan& plan) {
  constexpr float kLargestWeight = 1000;  // So that no layer overflows.
  Weights weights(plan.size());
  for (float& weight : weights) weight = reader.ReadNumber();
  RequireIntact(weights.cwiseAbs().maxCoeff() < kLargestWeight, "a weight is too large");
  return weights;
}

}  // namespace

std::vector<std::byte> SerialisePolicy(const Policy& policy) {
  std::vector<std::byte> bytes;
  for (const Weights* weights : {&policy.value, &policy.social}) {
    for (const float weight : *weights) AppendBytes(bytes, weight);
  }
  return SealModel(kPolicyFormat, bytes);
}

Policy ParsePolicy(std::span<const std::byte> bytes) {
  ModelReader reader(UnsealModel(kPolicyFormat, bytes));
  Policy policy{ReadWeights(reader, ValueNetwork().plan()), ReadWeights(reader, SocialNetwork().plan())};
  RequireIntact(reader.left() == 0, "something follows its end");
  return policy;
}

Policy ReadPolicy(const std::filesystem::path& file) {
  constexpr std::size_t kMostBytes = 1 << 20;
  std::vector<char> bytes(kMostBytes);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), OpenInputFile(file).get()));
  try {
    return ParsePolicy(std::as_bytes(std::span(bytes)));
  } catch (const InputError& error) {
    throw InputError(file.string() + ": " + error.what());
  }
}

}  // namespace lookout
