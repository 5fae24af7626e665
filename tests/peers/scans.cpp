#include "peers/scans.hpp"

#include <algorithm>
#include <iterator>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/recording.hpp"

namespace lookout::peers {

Scans ReadDrive(const std::filesystem::path& folder) {
  const LabelledSequence sequence = ReadLabelledBoxes(folder).at(0);
  if (sequence.frames.size() < 2) throw InputError(folder.string() + " has single scans, not a drive");
  const auto recording = OpenRecording(sequence.input);
  Scans scans;
  while (const std::optional<Input> input = recording->Next()) {
    const auto* const cloud = std::get_if<Cloud>(&*input);
    if (cloud == nullptr) continue;
    scans.push_back({.time = cloud->time, .labels = sequence.frames.at(scans.size())});
    std::ranges::copy_if(cloud->points, std::back_inserter(scans.back().points), IsReturn);
  }
  return scans;
}

Scans ReadGroundScans(const std::filesystem::path& folder) {
  Scans scans;
  for (const LabelledScan& files : FindPointLabels(folder)) {
    const std::vector<Point> points = ReadScan(files.scan);
    const std::vector<std::uint16_t> classes = ReadPointClasses(files.labels, points.size());
    Scan& scan = scans.emplace_back();
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!IsReturn(points[i])) continue;
      scan.points.push_back(points[i]);
      scan.point_truth.push_back(TruthOfClass(classes[i], ClassSet::kSemanticKitti));
    }
  }
  return scans;
}

}  // namespace lookout::peers
