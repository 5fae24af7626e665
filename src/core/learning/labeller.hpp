#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>

#include "core/classification/sample.hpp"
#include "core/learning/place_memory.hpp"
#include "core/learning/track_file.hpp"

namespace lookout {

class Model;

// Turns tracks into labelled samples, by how they move and by what a teacher says of them.
class Labeller {
 public:
  enum class Source : std::uint8_t { kNone, kMotion, kStillness, kTeacher };

  struct Verdict {
    std::uint64_t track = 0;
    Source source = Source::kNone;  // With none, the kind means nothing.
    Kind kind = Kind::kUnknown;
    std::span<const Observation> observations;
  };
  using Listener = std::function<void(const Verdict&)>;

  // `base` may be null.
  explicit Labeller(std::shared_ptr<const Model> base);

  void Add(const Observation& observation);
  void Add(const TeacherLabel& label);

  // Judges the tracks that have ended or shown enough by `now`.
  void Judge(Instant now, const Listener& listen);

  // It is not believed while what it says is too often at odds with size, motion and the base model.
  [[nodiscard]] bool trusts_teacher() const;

 private:
  struct Case {
    TrackFile file;
    std::vector<Observation> unjudged;
    Instant last_seen;
    Instant last_kept = Instant::min();
    float last_kept_range_m = 0;
    bool is_audited = false;
  };

  Verdict Decide(std::uint64_t track, Case& open);

  std::shared_ptr<const Model> base_;
  std::map<std::uint64_t, Case> cases_;
  PlaceMemory places_;
  float teacher_audits_ = 0;
  float teacher_contradictions_ = 0;
};

}  // namespace lookout
