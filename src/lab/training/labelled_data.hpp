#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/classification/sample.hpp"
#include "lab/evaluation/point_labels.hpp"

namespace lookout {

// The clusters of one folder of labelled scans, as the segmenter cuts them.
struct LabelledData {
  std::string name;
  std::vector<Sample> to_learn{};
  std::vector<Sample> held_out{};

  void HoldOutAll();
};

// Both hold out every fifth sequence, counting from the last, and throw InputError for bad files.

// Of a single sequence it holds out every fifth road user of each kind, with all its sightings, and the other
// things in the last fifth of the scans.
LabelledData ReadDataWithBoxes(const std::filesystem::path& folder);

// Of a single sequence it holds out nothing, since point classes do not say which object is which.
LabelledData ReadDataWithPointClasses(const std::filesystem::path& folder, ClassSet classes);

}  // namespace lookout
