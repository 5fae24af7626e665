#pragma once

#include <span>
#include <vector>

#include "core/camera/smoke_view.hpp"
#include "core/learning/experience.hpp"
#include "core/perception/image_boxes.hpp"
#include "core/perception/snapshot.hpp"
#include "core/tracking/assignment.hpp"

namespace lookout {

// By its size.
bool FitsKind(const TrackReport& track, Kind kind);

// Tells which tracks a teacher's boxes are of. It allocates only when it is made.
class BoxMatcher {
 public:
  BoxMatcher();

  // `view` is what that camera makes of the air and the light. Valid until the next call.
  std::span<const TeacherLabel> Match(const ImageBoxes& found, const Snapshot& snapshot,
                                      const SmokeView& view);

 private:
  // A track as the camera saw it.
  struct Figure {
    const TrackReport* track = nullptr;
    Eigen::AlignedBox2f bounds_px;
    float nearest_m = 0;
    std::size_t direction = 0;
    bool is_whole = false;
  };

  void Project(const ImageBoxes& found, const Snapshot& snapshot);
  [[nodiscard]] bool IsOverlooked(const Figure& figure, const ImageBoxes& found) const;

  std::vector<Figure> figures_;
  Assignment assignment_{kMaxTracks};
  std::vector<TeacherLabel> labels_;
};

}  // namespace lookout
