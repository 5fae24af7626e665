#include "apps/setup/mount_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/setup/alignment.hpp"
#include "apps/setup/floor_fit.hpp"

namespace lookout {
namespace {

// A road's camber and a vehicle's load account for less.
constexpr float kFaultyHeightM = 0.1F;
constexpr float kFaultyTiltRad = Radians(2.0F);
constexpr float kFaultyPlaceM = 0.1F;
constexpr float kFaultyYawRad = Radians(1.0F);

// A wall can pass for a floor, but with few returns; and a table, but with many beneath it.
constexpr float kLeastFloorSupport = 0.01F;
constexpr float kMostSunken = 0.01F;
constexpr float kFarTiltRad = Radians(10.0F);

Mount Turned(const Mount& mount, float roll_rad, float pitch_rad) {
  return {mount.position_m, WrapAngle(mount.roll_rad + roll_rad), mount.pitch_rad + pitch_rad, mount.yaw_rad};
}

// A fit that began far off is repeated from its own result, and must then stay.
std::optional<FloorFit> FitNear(const LidarSurvey& lidar, const Mount& guess) {
  const std::optional<FloorFit> first = FitFloor(lidar, guess);
  if (!first) return std::nullopt;
  std::optional<FloorFit> fit = first;
  if ((first->up - guess.Rotation().row(2).transpose()).norm() > kFarTiltRad)
    fit = FitFloor(lidar, first->Levelled(guess));
  const bool is_sound = fit && (fit->up - first->up).norm() < kFaultyTiltRad &&
                        fit->support > kLeastFloorSupport && fit->sunken < kMostSunken;
  return is_sound ? fit : std::nullopt;
}

// A ceiling looks like a floor, so the configured side is believed unless the sky is on it.
std::optional<FloorFit> FindFloor(const LidarSurvey& lidar, const Mount& mount,
                                  std::optional<float> expected_m, Findings& findings) {
  const auto is_as_expected = [&](const std::optional<FloorFit>& fit) {
    return fit && expected_m && std::abs(fit->height_m - *expected_m) < kFaultyHeightM;
  };
  std::optional<FloorFit> fit = FitNear(lidar, mount);
  if (is_as_expected(fit)) return fit;
  if (std::optional<FloorFit> flipped = FitNear(lidar, Turned(mount, Radians(180.0F), 0))) {
    if (!fit && FacesTheSky(lidar, *flipped)) return flipped;
    const std::string doubt = fmt::format(
        "What is taken for a ceiling lies {:.2f} m off. If that is the floor, the lidar is upside down: add "
        "180 to 'mount.roll_deg', and check again.",
        flipped->height_m);
    is_as_expected(flipped) ? findings.Fault(doubt) : findings.Note(doubt);
    if (!fit) fit = FitFloorUnder(lidar, *flipped);
    return fit && fit->sunken < kMostSunken ? fit : std::nullopt;
  }
  if (fit) return fit;
  constexpr float kFurtherRad = Radians(30.0F);
  for (const Mount& guess : {Turned(mount, 0, kFurtherRad), Turned(mount, 0, -kFurtherRad),
                             Turned(mount, kFurtherRad, 0), Turned(mount, -kFurtherRad, 0)}) {
    const std::optional<FloorFit> other = FitNear(lidar, guess);
    if (other && (!fit || other->support > fit->support)) fit = other;
  }
  return fit;
}

// Moving the origin to the floor would displace whatever else has been measured from the lidar.
bool IsOriginBound(const Config& config) {
  return config.perception.lidars.size() > 1 || !config.cameras.empty() ||
         !config.perception.lidars.front().segmenter.body.empty();
}

void TellOfFloor(const Mount& configured, const Mount& found, float height_m, bool has_height,
                 Findings& findings) {
  const float tilt_rad = std::acos(std::min(configured.Rotation().row(2).dot(found.Rotation().row(2)), 1.0F));
  const auto tenths = [](float angle_rad) {
    return std::round(10 * Degrees(angle_rad)) / 10 + 0.0F;
  };  // Never -0.
  const std::string stance =
      fmt::format("It is {:.2f} m above the floor, with a roll of {:.1f} and a pitch of {:.1f} degrees.",
                  height_m, tenths(found.roll_rad), tenths(found.pitch_rad));
  const float too_high_m = configured.position_m.z() - found.position_m.z();
  const bool is_height_wrong = has_height && std::abs(too_high_m) > kFaultyHeightM;
  if (tilt_rad > Radians(90.0F)) {
    findings.Fault(stance + " That is the other way up than configured.");
  } else if (tilt_rad > kFaultyTiltRad || is_height_wrong) {
    findings.Fault(fmt::format(
        "{} The configured mount is {:.1f} degrees{} off. The floor is taken to be level.", stance,
        Degrees(tilt_rad), has_height ? fmt::format(" and {:.2f} m", std::abs(too_high_m)) : ""));
  } else {
    findings.Fine(stance);
  }
  findings.Set("mount.z_m", found.position_m.z(), 3);
  findings.Set("mount.roll_deg", Degrees(found.roll_rad));
  findings.Set("mount.pitch_deg", Degrees(found.pitch_rad));
}

void CheckAgainstFirst(const Survey& survey, std::size_t index, const Mount& first, const Mount& own,
                       float floor_m, Findings& findings) {
  if (survey.has_stirred())
    return findings.Note("Its place beside the first lidar is refined only while the vehicle stands still.");
  const std::optional<Mount> aligned =
      Align(UprightPlaces(survey.lidars().front(), first, floor_m), survey.lidars()[index], own, floor_m);
  if (!aligned) {
    return findings.Note(
        "Its place beside the first lidar cannot be refined: both must see the same walls or posts, in more "
        "than one direction, and it must be configured to within about half a metre and 15 degrees.");
  }
  const float off_m = (aligned->position_m - own.position_m).norm();
  const float off_rad = std::abs(WrapAngle(aligned->yaw_rad - own.yaw_rad));
  const std::string text =
      fmt::format("By what both see, it is {:.2f} m and {:.1f} degrees of yaw from where it is configured.",
                  off_m, Degrees(off_rad));
  off_m > kFaultyPlaceM || off_rad > kFaultyYawRad ? findings.Fault(text) : findings.Fine(text);
  findings.Set("mount.x_m", aligned->position_m.x(), 3);
  findings.Set("mount.y_m", aligned->position_m.y(), 3);
  findings.Set("mount.yaw_deg", Degrees(WrapAngle(aligned->yaw_rad)));
}

}  // namespace

std::optional<float> CheckMounts(const Config& config, const Survey& survey, Findings& findings) {
  const std::vector<LidarOptions>& lidars = config.perception.lidars;
  Mount first = lidars.front().segmenter.mount;
  std::optional<float> floor_m;
  if (first.position_m.z() > 0) floor_m = 0;
  for (std::size_t i = 0; i < lidars.size(); ++i) {
    if (survey.lidars()[i].turns.empty()) continue;
    findings.AboutLidar(i);
    Mount mount = lidars[i].segmenter.mount;
    const bool has_height = floor_m.has_value();
    const auto expected_m = has_height ? std::optional(mount.position_m.z() - *floor_m) : std::nullopt;
    if (const std::optional<FloorFit> fit = FindFloor(survey.lidars()[i], mount, expected_m, findings)) {
      if (!floor_m) floor_m = IsOriginBound(config) ? mount.position_m.z() - fit->height_m : 0;
      mount = fit->Levelled(mount);
      mount.position_m.z() = *floor_m + fit->height_m;
      TellOfFloor(lidars[i].segmenter.mount, mount, fit->height_m, has_height, findings);
    } else {
      findings.Note(
          "No floor is in sight, so its height and tilt are not checked. Try again with more open floor "
          "around it.");
    }
    if (i == 0) first = mount;
    if (i > 0 && floor_m) CheckAgainstFirst(survey, i, first, mount, *floor_m, findings);
  }
  return floor_m;
}

}  // namespace lookout
