#pragma once

#include <Eigen/Geometry>
#include <filesystem>
#include <optional>
#include <vector>

#include "core/base/kind.hpp"
#include "io/recordings/capture/kitti_text.hpp"
#include "lab/evaluation/upright_box.hpp"

namespace lookout {

// In the frame of its scan.
struct LabelledBox {
  int track = 0;  // The same for one object throughout a sequence.
  // kUnknown is known to be no road user. Nothing if it may be taken either way: a truck, a tram, a sitter.
  std::optional<Kind> kind{};
  UprightBox box{};
};

// Where the labels are complete, for data that was labelled in a camera's picture.
struct LabelledView {
  KittiCamera camera;
  std::vector<Eigen::AlignedBox2d> dont_care_px{};

  [[nodiscard]] bool Covers(const Eigen::Vector3f& place_m) const;
};

struct LabelledFrame {
  std::filesystem::path scan;
  std::vector<LabelledBox> boxes{};
  std::optional<LabelledView> view{};  // Nothing if it is labelled all round.

  // Whether a road user there would have a box.
  [[nodiscard]] bool IsLabelledAt(const Eigen::Vector3f& place_m) const {
    return !view || view->Covers(place_m);
  }
};

struct LabelledSequence {
  std::filesystem::path input;  // For `OpenRecording`, which gives a cloud for each frame.
  std::vector<LabelledFrame> frames;
};

// Any folder of scans with boxes that docs/evaluation.md lists. Each frame of KITTI's object set, or of a
// table without times.txt, is a sequence of its own. Throws InputError rather than leave anything out.
std::vector<LabelledSequence> ReadLabelledBoxes(const std::filesystem::path& folder);

}  // namespace lookout
