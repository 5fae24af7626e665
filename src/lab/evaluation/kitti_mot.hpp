#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "lab/evaluation/kitti_labels.hpp"
#include "lab/evaluation/report.hpp"

// KITTI's tracking benchmark in 3D, as Weng, Wang, Held and Kitani defined it for AB3DMOT in 2020.
namespace lookout {

struct MotSequence {
  std::vector<KittiLabel> truth;    // Of all types.
  std::vector<KittiLabel> results;  // Of the type that is scored.
};

struct MotCounts {
  double boxes = 0;  // Of the truth, without those that are ignored.
  double missed = 0;
  double wrong = 0;
  double switches = 0;
  double matches = 0;  // With ignored boxes too.
  double overlap_sum = 0;

  [[nodiscard]] double Mota() const { return Percent(boxes - missed - wrong - switches, boxes); }
  [[nodiscard]] double Motp() const { return Percent(overlap_sum, matches); }
};

struct MotScores {
  MotCounts unfiltered;
  MotCounts best;  // Of the tracks whose mean score reaches the threshold that gives the best MOTA.
  double samota = 0;
  std::vector<Xy> mota_by_recall;
};

// `type` is Car, Pedestrian or Cyclist.
MotScores ScoreKittiMot(std::span<const MotSequence> sequences, std::string_view type);

}  // namespace lookout
