#include "apps/setup/body_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/setup/voxels.hpp"

namespace lookout {
namespace {

constexpr float kBodyVoxelM = 0.12F;
constexpr float kBodyWithinM = 3;
constexpr float kLowestPartM = 0.15F;
constexpr double kLeastShareOfTurns = 0.85;
constexpr std::size_t kFewestTurns = 8;

// Takes one group of touching voxels out.
Eigen::AlignedBox3f TakePart(Voxels& voxels) {
  constexpr int kNeighbourhood = 27;
  Eigen::AlignedBox3f part;
  for (std::vector open{voxels.begin()->first}; !open.empty();) {
    const auto [x, y, z] = open.back();
    open.pop_back();
    const auto voxel = voxels.extract({x, y, z});
    if (!voxel) continue;
    part.extend(voxel.mapped().bounds);
    for (int i = 0; i < kNeighbourhood; ++i)
      open.push_back({x + i % 3 - 1, y + i / 3 % 3 - 1, z + i / 9 - 1});
  }
  return part;
}

std::vector<Eigen::AlignedBox3f> LastingParts(const SegmenterOptions& options,
                                              std::span<const SampledTurn> turns, float floor_m) {
  constexpr float kMaskMarginM = 0.05F;
  const Eigen::Vector3f& sensor_m = options.mount.position_m;
  Eigen::AlignedBox3f region(sensor_m.array() - kBodyWithinM, sensor_m.array() + kBodyWithinM);
  region.min().z() = floor_m + kLowestPartM;
  Voxels voxels =
      LastingVoxels(turns, options.mount, region, Eigen::Array3f::Constant(kBodyVoxelM), kLeastShareOfTurns);
  std::erase_if(voxels, [&](const auto& entry) {
    const Eigen::Vector3f place_m = entry.second.bounds.center();
    return (place_m - sensor_m).norm() < options.min_range_m ||
           std::ranges::any_of(
               options.body,
               [&](const Eigen::AlignedBox3f& box) { return box.exteriorDistance(place_m) < kMaskMarginM; });
  });
  std::vector<Eigen::AlignedBox3f> parts;
  while (!voxels.empty()) parts.push_back(TakePart(voxels));

  // A wall or a kerb that the vehicle drives along stays put too, but it runs on out of the region. So do the
  // rings that its other beams draw on it.
  const auto runs_on = [&](const Eigen::AlignedBox3f& part) {
    return (part.max() - sensor_m).cwiseMax(sensor_m - part.min()).head<2>().maxCoeff() >
           kBodyWithinM - 2 * kBodyVoxelM;
  };
  const std::vector<Eigen::AlignedBox3f> all = parts;
  std::erase_if(parts, [&](const Eigen::AlignedBox3f& part) {
    return std::ranges::any_of(all, [&](const Eigen::AlignedBox3f& other) {
      const Eigen::AlignedBox2f from_above(other.min().head<2>(), other.max().head<2>());
      return runs_on(other) && from_above.exteriorDistance(part.center().head<2>()) < kBodyVoxelM;
    });
  });
  return parts;
}

// A mast is too thin, and a roof or a rail too flat.
bool MayBeSomebody(const Eigen::AlignedBox3f& part) {
  constexpr float kLeastOfSomebodyM = 0.22F;
  return part.sizes().head<2>().maxCoeff() > kLeastOfSomebodyM && part.sizes().z() > kLeastOfSomebodyM;
}

// The rings on one surface are parts of their own until they are joined.
void JoinNeighbours(std::vector<Eigen::AlignedBox3f>& parts) {
  constexpr float kJoinedWithinM = 0.2F;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (std::size_t j = i + 1; j < parts.size(); ++j) {
      if (parts[i].exteriorDistance(parts[j]) > kJoinedWithinM) continue;
      parts[i].extend(parts[j]);
      parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(j));
      j = i;
    }
  }
}

}  // namespace

void CheckBody(const Config& config, const Survey& survey, float floor_m, Findings& findings) {
  findings.About("vehicle");
  std::vector<Eigen::AlignedBox3f> parts;
  bool has_enough_turns = false;
  for (std::size_t i = 0; survey.has_driven() && i < survey.lidars().size(); ++i) {
    // While it stands, everything stays put.
    std::vector<SampledTurn> turns;
    std::ranges::copy_if(survey.lidars()[i].turns, std::back_inserter(turns), &SampledTurn::is_under_way);
    if (turns.size() < kFewestTurns) continue;
    has_enough_turns = true;
    std::ranges::copy(LastingParts(config.perception.lidars[i].segmenter, turns, floor_m),
                      std::back_inserter(parts));
  }
  if (!has_enough_turns) {
    return findings.Note(
        "To find the returns that come from the vehicle itself, drive it a few metres all through a check, "
        "among walls or posts by which its motion can be measured.");
  }
  if (parts.empty()) return findings.Fine("No unmasked returns travel with it.");

  JoinNeighbours(parts);
  std::size_t number = config.perception.lidars.front().segmenter.body.size();
  for (const Eigen::AlignedBox3f& part : parts) {
    const std::string found = fmt::format(
        "Returns in {{x_m: [{:.2f}, {:.2f}], y_m: [{:.2f}, {:.2f}], z_m: [{:.2f}, {:.2f}]}} travel with it.",
        part.min().x(), part.max().x(), part.min().y(), part.max().y(), part.min().z(), part.max().z());
    if (number >= kMaxBodyBoxes || MayBeSomebody(part)) {
      findings.Fault(
          found +
          " If that is a part of it, and not somebody who kept pace, cover it with a box in 'vehicle.body'.");
      continue;
    }
    findings.Fault(found + " A box below masks them. Nothing inside a box is ever seen.");
    for (int axis = 0; axis < 3; ++axis) {
      findings.Set(fmt::format("body.{}.{}_m.0", number, "xyz"[axis]), part.min()[axis]);
      findings.Set(fmt::format("body.{}.{}_m.1", number, "xyz"[axis]), part.max()[axis]);
    }
    ++number;
  }
}

}  // namespace lookout
