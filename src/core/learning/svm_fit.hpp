#pragma once

#include <libsvm/svm.h>

#include <memory>
#include <span>
#include <vector>

#include "core/classification/sample.hpp"
#include "core/classification/svm.hpp"

namespace lookout {

// A C-SVC with probabilities, trained by LIBSVM. The time grows with the square of the number of samples.
class SvmFit {
 public:
  // `samples` are of two kinds or more. It seeds and draws from the C library's `rand`, as LIBSVM shuffles
  // with that: make one at a time.
  SvmFit(std::span<const Sample> samples, std::span<const FeatureGroup> groups, unsigned seed);

  [[nodiscard]] Svm ToSvm() const;

  // LIBSVM's own answer, which is the reference for the Svm's.
  [[nodiscard]] KindProbabilities Predict(const Features& features) const;

 private:
  [[nodiscard]] std::vector<svm_node> RowOf(const Features& features) const;

  std::vector<Svm::Input> inputs_;
  std::vector<std::vector<svm_node>> rows_;  // The model points into these.
  std::unique_ptr<svm_model, void (*)(svm_model*)> model_;
};

}  // namespace lookout
