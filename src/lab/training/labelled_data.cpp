#include "lab/training/labelled_data.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "lab/evaluation/labelled_boxes.hpp"
#include "lab/evaluation/place_grid.hpp"
#include "lab/training/sample_collection.hpp"

namespace lookout {
namespace {

constexpr std::size_t kOneHeldOutIn = 5;

bool IsHeldOutSequence(std::size_t index, std::size_t count) {
  return count > 1 && (count - 1 - index) % kOneHeldOutIn == 0;
}

// Holds out the second track of each kind, the seventh, and so on: a kind's only track is learned from.
class TrackSplit {
 public:
  bool IsHeldOut(int track, Kind kind) {
    const auto [entry, is_new] = is_held_out_.try_emplace(track);
    if (is_new) entry->second = track_counts_[static_cast<std::size_t>(kind)]++ % kOneHeldOutIn == 1;
    return entry->second;
  }

 private:
  std::map<int, bool> is_held_out_;
  std::array<std::size_t, kKindCount> track_counts_{};
};

Ownership OwnershipByBox(std::span<const Point> scan, std::span<const LabelledBox> boxes) {
  constexpr float kMarginM = 0.15F;  // Boxes are drawn tight, and leave out mirrors and swinging limbs.
  std::vector<Eigen::Vector3f> places_m;
  places_m.reserve(scan.size());
  for (const Point& point : scan) places_m.emplace_back(point.x_m, point.y_m, point.z_m);
  const PlaceGrid grid(places_m);
  Ownership ownership{std::vector<int>(scan.size(), kNoThing), {}};
  for (int thing = 0; const LabelledBox& label : boxes) {
    ownership.kind_of_thing.push_back(label.kind);
    for (const std::uint32_t i : grid.Near(label.box, kMarginM)) {
      int& owner = ownership.thing_of_point[i];
      if (owner == kNoThing && label.box.Holds(places_m[i], kMarginM)) owner = thing;
    }
    ++thing;
  }
  return ownership;
}

std::optional<Kind> KindOfPointClass(std::uint16_t point_class, ClassSet classes) {
  using Numbers = std::initializer_list<int>;
  const auto choose = [&](Numbers pedestrian, Numbers cyclist, Numbers vehicle,
                          Numbers unsure) -> std::optional<Kind> {
    const auto is = [&](Numbers numbers) { return std::ranges::count(numbers, point_class) > 0; };
    if (is(pedestrian)) return Kind::kPedestrian;
    if (is(cyclist)) return Kind::kCyclist;
    if (is(vehicle)) return Kind::kVehicle;
    // Such as a tram, or a bicycle that may or may not be ridden.
    if (is(unsure) || TruthOfClass(point_class, classes) == PointTruth::kRoadUser) return std::nullopt;
    return Kind::kUnknown;
  };
  if (classes == ClassSet::kPandaSet) return choose({30, 31}, {}, {13, 14, 15, 16, 22, 23}, {0});
  if (classes == ClassSet::kNuScenes) return choose({5}, {}, {7, 8, 9}, {10});
  return choose({30, 254}, {31, 32, 253, 255}, {10, 13, 18, 252, 257, 258}, {0, 1});
}

Ownership OwnershipByClass(std::span<const std::uint16_t> point_classes, ClassSet classes) {
  Ownership ownership{{point_classes.begin(), point_classes.end()}, {}, false};
  for (const std::uint16_t point_class : point_classes) {
    while (ownership.kind_of_thing.size() <= point_class) {
      ownership.kind_of_thing.push_back(KindOfPointClass(ownership.kind_of_thing.size(), classes));
    }
  }
  return ownership;
}

}  // namespace

void LabelledData::HoldOutAll() {
  held_out.insert(held_out.end(), to_learn.begin(), to_learn.end());
  to_learn.clear();
}

LabelledData ReadDataWithBoxes(const std::filesystem::path& folder) {
  LabelledData data{folder.string()};
  const std::vector<LabelledSequence> sequences = ReadLabelledBoxes(folder);
  TrackSplit tracks;
  for (std::size_t sequence = 0; sequence < sequences.size(); ++sequence) {
    const std::vector<LabelledFrame>& frames = sequences[sequence].frames;
    for (std::size_t index = 0; index < frames.size(); ++index) {
      const LabelledFrame& frame = frames[index];
      const auto is_held_out = [&](Kind kind, int thing) {
        if (sequences.size() > 1) return IsHeldOutSequence(sequence, sequences.size());
        if (thing != kNoThing) return tracks.IsHeldOut(frame.boxes[thing].track, kind);
        return (frames.size() - index) * kOneHeldOutIn <= frames.size();
      };
      const auto add = [&](const Cluster& cluster, Kind kind, int thing) {
        const Eigen::Vector3f middle_m(cluster.box.centre_m.x(), cluster.box.centre_m.y(),
                                       (cluster.bottom_m + cluster.top_m) / 2);
        if (thing == kNoThing && !frame.IsLabelledAt(middle_m)) return;
        (is_held_out(kind, thing) ? data.held_out : data.to_learn).push_back({Describe(cluster), kind});
      };
      const std::vector<Point> scan = ReadScan(frame.scan);
      LabelClusters(scan, EstimateBeamLayout(scan), OwnershipByBox(scan, frame.boxes), add);
    }
  }
  return data;
}

LabelledData ReadDataWithPointClasses(const std::filesystem::path& folder, ClassSet classes) {
  std::map<std::filesystem::path, std::vector<LabelledScan>> sequences;
  for (const LabelledScan& files : FindPointLabels(folder))
    sequences[files.scan.parent_path()].push_back(files);
  LabelledData data{folder.string()};
  for (std::size_t index = 0; const auto& sequence : sequences) {
    std::vector<Sample>& samples =
        IsHeldOutSequence(index++, sequences.size()) ? data.held_out : data.to_learn;
    for (const LabelledScan& files : sequence.second) {
      const std::vector<Point> scan = ReadScan(files.scan);
      LabelClusters(scan, EstimateBeamLayout(scan),
                    OwnershipByClass(ReadPointClasses(files.labels, scan.size()), classes),
                    [&](const Cluster& cluster, Kind kind, int /*thing*/) {
                      samples.push_back({Describe(cluster), kind});
                    });
    }
  }
  return data;
}

}  // namespace lookout
