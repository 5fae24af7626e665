#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "core/classification/forest.hpp"
#include "core/classification/pool.hpp"
#include "core/classification/svm.hpp"

namespace lookout {

// A trained classifier, whatever its method.
class Model {
 public:
  using Method = std::variant<Forest, Svm, Pool>;

  explicit Model(Method method);

  // The trailer is up to 255 numbers that mean nothing here. They are in the model's file and checksum, so
  // whatever saves, rolls back or records the model does the same to them.
  Model(Pool pool, std::vector<float> trailer);

  [[nodiscard]] KindProbabilities Predict(const Features& features) const {
    return std::visit([&](const auto& method) { return method.Predict(features); }, method_);
  }

  [[nodiscard]] const Method& method() const { return method_; }
  [[nodiscard]] const GroupSet& groups_in_use() const { return groups_in_use_; }
  [[nodiscard]] const std::vector<float>& trailer() const { return trailer_; }

 private:
  Method method_;
  GroupSet groups_in_use_;
  std::vector<float> trailer_;
};

// The file format of docs/classifier.md.
std::vector<std::byte> SerialiseModel(const Model& model);

// Throws InputError if the bytes are no model, are damaged, come from a newer release or need a feature that
// this one lacks.
std::shared_ptr<const Model> ParseModel(std::span<const std::byte> bytes);

// What `lookout train` makes with its defaults.
std::shared_ptr<const Model> BuiltInModel();

}  // namespace lookout
