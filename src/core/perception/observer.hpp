#pragma once

#include <cstddef>

#include "core/base/time.hpp"
#include "core/learning/experience.hpp"
#include "core/perception/snapshot.hpp"
#include "core/prediction/path_fit.hpp"
#include "core/rays/ray_batch.hpp"
#include "core/segmentation/point_label.hpp"
#include "core/tracking/sweep.hpp"

namespace lookout {

// Whoever runs Perception hears its results here, on the calling thread. Arguments last for the call.
class PerceptionObserver {
 public:
  virtual ~PerceptionObserver() = default;

  virtual void OnSnapshot(const Snapshot& snapshot) = 0;

  // Before its returns are labelled.
  virtual void OnRays(std::size_t /*lidar*/, const RayBatch& /*rays*/) {}

  virtual void OnSweep(const Sweep& /*sweep*/) {}

  // Only with `PerceptionOptions::learns`.
  virtual void OnObservation(const Observation& /*observation*/) {}
  virtual void OnTeacherLabel(const TeacherLabel& /*label*/) {}
  virtual void OnWalk(const Walk& /*walk*/) {}

  // Asked once for each lidar. Labelling single returns costs time, so only those who want it get it.
  virtual PointLabelSink* LabelSink(std::size_t /*lidar*/) { return nullptr; }

  // A stopwatch for the stage times in health, and for nothing else. Without one they are zero.
  virtual Instant StopwatchTime() { return {}; }
};

}  // namespace lookout
