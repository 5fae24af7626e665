#pragma once

#include <optional>
#include <vector>

#include "core/learning/experience.hpp"

namespace lookout {

// All that is known of one track, and the verdicts that follow from it.
class TrackFile {
 public:
  // `base_answer` is the word of the model that never learns, if there is one. Were the learner's own heard,
  // it would come to teach itself.
  void Add(const Observation& observation, const std::optional<KindProbabilities>& base_answer);
  void Add(const TeacherLabel& label);

  // The P-expert: what moves as only one kind does.
  [[nodiscard]] std::optional<Kind> ByMotion() const;

  // The N-expert: whether it has never moved, and is no parked vehicle and no person who stands.
  [[nodiscard]] bool IsFixture(Duration tenure) const;
  [[nodiscard]] bool is_detected() const { return detection_count_ > 0; }

  // The kind whose odds, multiplied over all of the teacher's detections, are high enough.
  [[nodiscard]] std::optional<Kind> ByTeacher() const;
  [[nodiscard]] bool IsOverlookedByTeacher() const;
  [[nodiscard]] bool Contradicts(Kind kind) const;

  [[nodiscard]] bool has_moved() const { return has_moved_; }

 private:
  [[nodiscard]] float MeanBaseAnswer(Kind kind) const;

  int observation_count_ = 0;
  Instant first_seen_;
  Instant last_seen_;
  Eigen::Vector2d origin_m_ = Eigen::Vector2d::Zero();
  std::uint32_t reset_count_ = 0;
  double reach_m_ = 0;  // From the origin.
  bool has_moved_ = false;
  int moving_count_ = 0;
  int company_count_ = 0;
  float speed_sum_mps_ = 0;
  float length_sum_m_ = 0;
  float longest_m_ = 0;
  float tallest_m_ = 0;

  bool has_base_ = false;
  KindProbabilities base_sums_{};
  KindProbabilities base_peaks_{};

  KindProbabilities teacher_log_odds_{};
  int detection_count_ = 0;
  int overlooked_count_ = 0;
};

// Whether a cluster of this size can be the whole of that kind, or a telling part.
bool FitsKind(float length_m, float top_m, Kind kind);

}  // namespace lookout
