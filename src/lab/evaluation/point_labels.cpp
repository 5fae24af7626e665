#include "lab/evaluation/point_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "core/base/input_error.hpp"
#include "io/host/read_file.hpp"
#include "io/recordings/capture/cloud_formats.hpp"
#include "io/recordings/capture/folder_listing.hpp"

namespace lookout {

PointTruth TruthOfClass(std::uint16_t point_class, ClassSet classes) {
  const auto is = [&](std::initializer_list<int> list) { return std::ranges::count(list, point_class) > 0; };
  const auto within = [&](int first, int last) { return point_class >= first && point_class <= last; };
  const auto choose = [](bool unscored, bool ground, bool road_user) {
    if (unscored) return PointTruth::kUnscored;
    if (ground) return PointTruth::kGround;
    return road_user ? PointTruth::kRoadUser : PointTruth::kOtherSolid;
  };
  if (classes == ClassSet::kPandaSet) return choose(within(0, 5), within(6, 12), within(13, 31));
  if (classes == ClassSet::kNuScenes) return choose(is({4, 10}), within(0, 1), within(5, 9));
  return choose(is({0, 1, 70}), is({40, 44, 48, 49, 60, 72}), within(10, 32) || within(252, 259));
}

std::vector<LabelledScan> FindPointLabels(const std::filesystem::path& folder) {
  ExpectFolder(folder);
  if (std::filesystem::exists(folder / "sequences")) return FindPointLabels(folder / "sequences");
  std::set<std::filesystem::path> sequences{folder};
  sequences.insert(std::filesystem::directory_iterator(folder), {});
  std::vector<LabelledScan> scans;
  for (const auto& sequence : sequences) {
    std::ranges::move(PairWithScans(sequence / "labels", ".label", sequence / "velodyne"),
                      std::back_inserter(scans));
  }
  if (scans.empty()) throw InputError(folder.string() + " has no velodyne/*.bin with labels/*.label");
  return scans;
}

std::vector<std::uint16_t> ReadPointClasses(const std::filesystem::path& file, std::size_t point_count) {
  constexpr std::size_t kLabelBytes = 4;  // The class, then the instance.
  const std::string bytes = ReadFile(file, kMaxLabelBytes);
  if (bytes.size() != point_count * kLabelBytes) {
    throw InputError(fmt::format("{} has {} bytes, but the {} points of its scan need {}", file.string(),
                                 bytes.size(), point_count, point_count * kLabelBytes));
  }
  std::vector<std::uint16_t> classes(point_count);
  for (std::size_t i = 0; i < point_count; ++i) {
    std::memcpy(&classes[i], &bytes[i * kLabelBytes], sizeof(classes[i]));
  }
  return classes;
}

std::vector<Point> ReadScan(const std::filesystem::path& file) {
  std::vector<Point> points;
  (HasExtension(file, {".bin"}) ? ReadBinCloud : ReadPcdCloud)(file, points);
  if (points.empty()) throw InputError(file.string() + " is empty, so its labels cannot be scored");
  return points;
}

}  // namespace lookout
