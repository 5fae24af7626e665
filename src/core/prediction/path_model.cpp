#include "core/prediction/path_model.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/model_bytes.hpp"

namespace lookout {
namespace {

constexpr ModelFormat kPathFormat{"LKTPATHS", 1, "it is not a model of paths"};

// Companions are this near, and their strides differ by less than this.
constexpr float kCompanionWithinM = 2.5F;
constexpr float kCompanionStrideM = 0.3F;

// People give way to whom they would pass within a metre in the next ten strides.
constexpr float kMeetingWithinM = 5;
constexpr float kMeetingStrides = 10;

// From 1 at nothing to 0 at the limit. It takes the square of the share of that limit.
float Nearness(float share_squared) {
  const float rest = std::max(1 - share_squared, 0.0F);
  return rest * rest;
}

struct Company {
  Eigen::Vector2f lag_m = Eigen::Vector2f::Zero();     // Of their stride behind their companions'.
  Eigen::Vector2f middle_m = Eigen::Vector2f::Zero();  // Of the companions.
  Eigen::Vector2f meeting_m = Eigen::Vector2f::Zero();
};

Company CompanyOf(const Walker& walker, std::span<const Walker> crowd) {
  Company company;
  float companions = 0.3F;  // So that a doubtful one counts for little.
  for (const Walker& other : crowd) {
    const Eigen::Vector2f apart_m = other.place_m - walker.place_m;
    const float apart_m2 = apart_m.squaredNorm();
    if (apart_m2 >= kMeetingWithinM * kMeetingWithinM || apart_m2 == 0) continue;
    const Eigen::Vector2f closing_m = other.stride_m() - walker.stride_m();
    const float closing_m2 = closing_m.squaredNorm();
    const float fellowship = Nearness(apart_m2 / (kCompanionWithinM * kCompanionWithinM)) *
                             Nearness(closing_m2 / (kCompanionStrideM * kCompanionStrideM));
    company.lag_m += fellowship * closing_m;
    company.middle_m += fellowship * apart_m;
    companions += fellowship;

    const float strides = -apart_m.dot(closing_m) / (closing_m2 + 1e-3F);
    if (strides <= 0 || strides >= kMeetingStrides) continue;
    const Eigen::Vector2f miss_m = apart_m + strides * closing_m;
    company.meeting_m += Nearness(miss_m.squaredNorm()) * (1 - strides / kMeetingStrides) * closing_m2 /
                         (closing_m2 + 0.02F) * miss_m;
  }
  company.lag_m /= companions;
  company.middle_m /= companions;
  return company;
}

}  // namespace

// The factors only bring the terms to a like size.
Pulls PullsOn(const Walker& walker, std::span<const Walker> crowd) {
  const Eigen::Vector2f way_m = walker.strides_m.rightCols<2>().rowwise().sum();
  const Eigen::Vector2f ahead = way_m.isZero() ? Eigen::Vector2f::UnitX() : way_m.normalized();
  const float stride_m = walker.stride_m().norm();
  const Eigen::Matrix<float, 2, kPastStrides> changes = 8 * (walker.strides_m.colwise() - walker.stride_m());
  const float raggedness =
      (changes.leftCols<kPastStrides - 2>() - 2 * changes.middleCols<kPastStrides - 2>(1) +
       changes.rightCols<kPastStrides - 2>())
          .colwise()
          .norm()
          .mean();
  const Company company = CompanyOf(walker, crowd);

  Eigen::Matrix<float, 2, Pulls::kCount> vectors;
  vectors << changes.col(5), changes.col(4), changes.middleCols<2>(2).rowwise().mean(),
      changes.leftCols<2>().rowwise().mean(), 15 * company.lag_m, company.middle_m, 4 * company.meeting_m,
      2 * stride_m * ahead, std::min(8 * stride_m, 1.0F) * ahead, 4 * walker.custom.swerve_m,
      20 * walker.custom.lag_m;
  Pulls pulls;
  pulls.into_world << ahead.x(), -ahead.y(), ahead.y(), ahead.x();
  pulls.vectors = vectors.transpose().lazyProduct(pulls.into_world);
  pulls.gates << 1, std::min(5 * stride_m, 1.0F) - 0.7F, raggedness / (raggedness + 0.3F) - 0.3F;
  return pulls;
}

const PathOffsets& CorrectionShapes() {
  static const PathOffsets shapes = [] {
    const auto shares = Eigen::Array<float, 1, kPathSteps>::LinSpaced(1.0F / kPathSteps, 1).eval();
    return (PathOffsets() << shares, shares.square()).finished();
  }();
  return shapes;
}

PathOffsets Correct(const PathWeights& weights, const Pulls& pulls) {
  Eigen::Matrix2f amounts_m;
  for (Eigen::Index axis = 0; axis < 2; ++axis)
    amounts_m.row(axis) =
        pulls.Terms(static_cast<int>(axis)).transpose().lazyProduct(weights.middleCols<2>(2 * axis));
  return amounts_m.lazyProduct(CorrectionShapes());
}

std::vector<std::byte> SerialisePathWeights(const PathWeights& weights) {
  return SealModel(kPathFormat, std::as_bytes(std::span(weights.data(), weights.size())));
}

PathWeights ParsePathWeights(std::span<const std::byte> bytes) {
  ModelReader reader(UnsealModel(kPathFormat, bytes));
  PathWeights weights;
  for (float& weight : weights.reshaped()) weight = reader.ReadNumber();
  RequireIntact(reader.left() == 0, "something follows its end");
  return weights;
}

}  // namespace lookout
