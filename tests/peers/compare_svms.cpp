#include <fmt/core.h>

#include <opencv2/ml.hpp>

#include "core/learning/reference_set.hpp"
#include "core/learning/shape_groups.hpp"
#include "core/learning/svm_fit.hpp"
#include "peers/comparisons.hpp"
#include "peers/exam.hpp"

namespace lookout::peers {
namespace {

void PutScaled(const Features& features, const Svm& like, cv::Mat& rows, int row) {
  std::ranges::transform(like.parameters().inputs, rows.ptr<float>(row),
                         [&](const Svm::Input& input) { return input.Of(features); });
}

// With the same inputs and kernel as `like`, and SvmFit's cost.
cv::Ptr<cv::ml::SVM> TrainOpenCv(std::span<const Sample> samples, const Svm& like) {
  constexpr double kCost = 8;
  cv::Mat rows(static_cast<int>(samples.size()), static_cast<int>(like.parameters().inputs.size()), CV_32F);
  cv::Mat kinds(rows.rows, 1, CV_32S);
  for (int row = 0; row < rows.rows; ++row) {
    PutScaled(samples[row].features, like, rows, row);
    kinds.at<int>(row) = static_cast<int>(samples[row].kind);
  }
  cv::Ptr<cv::ml::SVM> svm = cv::ml::SVM::create();
  svm->setC(kCost);
  svm->setGamma(like.parameters().gamma);
  svm->setTermCriteria({cv::TermCriteria::EPS, 0, 1e-3});  // By default it gives up after 1,000 steps.
  svm->train(rows, cv::ml::ROW_SAMPLE, kinds);
  return svm;
}

}  // namespace

void CompareSvms(ComparisonTable& table) {
  cv::setNumThreads(0);
  const std::vector<Sample>& labels = BuiltInReferenceSet().rehearsal;
  const SvmFit libsvm(labels, ShapeGroups(), 1);
  const Svm svm = libsvm.ToSvm();
  const cv::Ptr<cv::ml::SVM> opencv = TrainOpenCv(labels, svm);
  cv::Mat row(1, opencv->getVarCount(), CV_32F);
  const auto ask_opencv = [&](const Features& features) {
    PutScaled(features, svm, row, 0);
    return static_cast<Kind>(static_cast<int>(opencv->predict(row)));
  };

  const Outcome ours = SitExam([&](const Features& features) { return Likeliest(svm.Predict(features)); });
  table.Add("SVM, a prediction", "LIBSVM",
            SitExam([&](const Features& features) { return Likeliest(libsvm.Predict(features)); }), ours);
  table.Add("SVM, a prediction", "OpenCV", SitExam(ask_opencv), ours);
}

}  // namespace lookout::peers
