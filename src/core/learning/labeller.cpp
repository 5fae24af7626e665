#include "core/learning/labeller.hpp"

#include <algorithm>
#include <cmath>

#include "core/classification/model.hpp"
#include "core/learning/shape_groups.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostCases = 1024;
constexpr std::size_t kObservationsPerVerdict = 10;
constexpr Duration kLongestUnjudged = 6s;
constexpr Duration kCaseLifetime = 30s;

// What stands still shows nothing new until it is seen from elsewhere, or much later.
constexpr float kNewViewM = 0.5F;
constexpr Duration kNewViewOfFixture = 15s;
constexpr Duration kNewViewOfTraveller = 500ms;

constexpr float kAuditRetention = 0.97F;
constexpr float kMostContradicted = 0.4F;
constexpr float kAuditsToBelieveSilence = 3;

}  // namespace

Labeller::Labeller(std::shared_ptr<const Model> base) : base_(std::move(base)) {}

void Labeller::Add(const Observation& observation) {
  if (cases_.size() >= kMostCases && !cases_.contains(observation.track)) return;
  Case& open = cases_[observation.track];
  open.last_seen = observation.time;
  open.file.Add(observation, base_ ? std::optional(base_->Predict(observation.features)) : std::nullopt);
  if (observation.speed_mps == 0) places_.Add(observation);

  const float range_m = observation.features[feature::kNearestRange.first];
  const bool is_new_view =
      observation.speed_mps > 0 || std::abs(range_m - open.last_kept_range_m) > kNewViewM ||
      observation.time >= open.last_kept + (open.file.has_moved() ? kNewViewOfTraveller : kNewViewOfFixture);
  if (!is_new_view || open.unjudged.size() >= kObservationsPerVerdict) return;
  open.unjudged.push_back(observation);
  open.last_kept = observation.time;
  open.last_kept_range_m = range_m;
}

void Labeller::Add(const TeacherLabel& label) {
  if (cases_.size() >= kMostCases && !cases_.contains(label.track)) return;
  Case& open = cases_[label.track];
  open.last_seen = std::max(open.last_seen, label.time);
  open.file.Add(label);
}

void Labeller::Judge(Instant now, const Listener& listen) {
  for (auto& [track, open] : cases_) {
    if (open.unjudged.empty() || now - open.unjudged.front().time < kLongestUnjudged) continue;
    listen(Decide(track, open));
    open.unjudged = std::vector<Observation>();
  }
  std::erase_if(cases_, [&](const auto& each) { return now - each.second.last_seen > kCaseLifetime; });
}

bool Labeller::trusts_teacher() const {
  return teacher_contradictions_ <= kMostContradicted * teacher_audits_;
}

Labeller::Verdict Labeller::Decide(std::uint64_t track, Case& open) {
  const TrackFile& file = open.file;
  const auto label = [&](Source source, Kind kind) {
    std::erase_if(open.unjudged, [&](const Observation& each) {
      return !FitsKind(LengthM(each.features), TopM(each.features), kind);
    });
    return Verdict{track, source, kind, open.unjudged};
  };
  const std::optional<Kind> taught = file.ByTeacher();
  const bool is_contradicted = taught && file.Contradicts(*taught);
  if (taught && !std::exchange(open.is_audited, true)) {
    teacher_audits_ = kAuditRetention * teacher_audits_ + 1;
    teacher_contradictions_ = kAuditRetention * teacher_contradictions_ + (is_contradicted ? 1 : 0);
  }
  if (const std::optional<Kind> kind = file.ByMotion()) {
    // A track that stops may have been left behind on a post.
    std::erase_if(open.unjudged,
                  [&](const Observation& each) { return each.speed_mps == 0 && !places_.IsNew(each); });
    return label(Source::kMotion, *kind);
  }
  if (file.IsFixture(places_.Tenure(open.unjudged.back())) && !(trusts_teacher() && file.is_detected()))
    return label(Source::kStillness, Kind::kUnknown);
  if (trusts_teacher() && taught && !is_contradicted) return label(Source::kTeacher, *taught);
  if (trusts_teacher() && teacher_audits_ >= kAuditsToBelieveSilence && file.IsOverlookedByTeacher()) {
    return label(Source::kTeacher, Kind::kUnknown);
  }
  return label(Source::kNone, Kind::kUnknown);
}

}  // namespace lookout
