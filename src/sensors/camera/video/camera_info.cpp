#include <algorithm>
#include <array>
#include <vector>

#include "core/base/input_error.hpp"
#include "core/camera/image.hpp"
#include "io/text/yaml_reader.hpp"
#include "sensors/camera/video/camera_calibration.hpp"

namespace lookout {
namespace {

constexpr double kLargestLensValue = 1e6;

std::vector<YamlValue> MatrixItems(const YamlValue& matrix, std::size_t least, std::size_t most) {
  std::vector<YamlValue> items;
  matrix.Map([&](YamlMap& map) {
    items = map.Require("data").List(least, most);
    for (const char* unused : {"rows", "cols", "dt"}) map.Find(unused);
  });
  return items;
}

void ReadPinhole(const YamlValue& matrix, Intrinsics& intrinsics) {
  const std::vector<YamlValue> k = MatrixItems(matrix, 9, 9);
  const auto number = [&](std::size_t i) { return k[i].Number(-kLargestLensValue, kLargestLensValue); };
  if (number(0) < 1 || number(4) < 1 || number(3) != 0 || number(6) != 0 || number(7) != 0 ||
      number(8) != 1) {
    matrix.Fail("expected fx, 0, cx, 0, fy, cy, 0, 0, 1 in pixels; has the camera been calibrated?");
  }
  intrinsics.focal_px = Eigen::Vector2d(number(0), number(4)).cast<float>();
  intrinsics.centre_px =
      Eigen::Vector2d(k[2].Number(0, intrinsics.width_px), k[5].Number(0, intrinsics.height_px))
          .cast<float>();
}

void ReadDistortion(YamlMap& root, Intrinsics& intrinsics) {
  // OpenCV pads a rational model with zeros for terms that ROS has no name for.
  constexpr std::array<std::size_t, 3> kTermCounts{5, 8, 4};
  constexpr std::size_t kMostTerms = 14;
  const auto name = root.Find("distortion_model");
  const std::size_t model = name ? name->Choice({"plumb_bob", "rational_polynomial", "equidistant"}) : 0;
  intrinsics.is_fisheye = model == 2;
  const auto terms = MatrixItems(root.Require("distortion_coefficients"), model == 1 ? 8 : 4, kMostTerms);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const double term = terms[i].Number(-kLargestLensValue, kLargestLensValue);
    if (i < kTermCounts[model]) {
      intrinsics.distortion[i] = static_cast<float>(term);
    } else if (term != 0) {
      terms[i].Fail("this distortion_model has only " + std::to_string(kTermCounts[model]) + " coefficients");
    }
  }
}

}  // namespace

Intrinsics ParseCameraInfo(const TextFile& file) {
  const YamlDocument document(file.content, file.path);
  if (document.root().type == YamlNode::Type::kEmpty) throw InputError(file.path.string() + " is empty");
  Intrinsics intrinsics;
  YamlValue(document).Map([&](YamlMap& root) {
    intrinsics.width_px = static_cast<int>(root.Require("image_width").Integer(1, kMaxImageSidePx));
    intrinsics.height_px = static_cast<int>(root.Require("image_height").Integer(1, kMaxImageSidePx));
    ReadPinhole(root.Require("camera_matrix"), intrinsics);
    ReadDistortion(root, intrinsics);
    for (const char* unused : {"camera_name", "rectification_matrix", "projection_matrix"}) root.Find(unused);
  });
  return intrinsics;
}

}  // namespace lookout
