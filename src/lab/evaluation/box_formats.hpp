#pragma once

#include <filesystem>

#include "lab/evaluation/label_files.hpp"

namespace lookout {

// A drive of KITTI's raw data with its tracklet_labels.xml, in the folder of its day.
LabelledSequence ReadRawDrive(const std::filesystem::path& drive);

// A folder with boxes.csv and velodyne/.
LabelledSequence ReadBoxTable(const std::filesystem::path& folder);

}  // namespace lookout
