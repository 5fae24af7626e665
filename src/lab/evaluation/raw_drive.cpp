#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "io/host/read_file.hpp"
#include "lab/evaluation/box_formats.hpp"
#include "lab/evaluation/kitti_labels.hpp"

namespace lookout {
namespace {

class TrackletFile {
 public:
  explicit TrackletFile(std::filesystem::path path) : path_(std::move(path)) {
    const std::string text = ReadFile(path_, kMaxLabelBytes);
    for (auto at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
      line_ends_.push_back(static_cast<std::ptrdiff_t>(at));
    }
    const auto parsed =
        document_.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (!parsed) Refuse(parsed.offset, fmt::format("not valid XML ({})", parsed.description()));
  }

  void AddTo(NumberedFrames& frames) const {
    int track = 0;
    for (const pugi::xml_node& tracklet : Items(document_.document_element(), "tracklets")) {
      const std::string_view type = tracklet.child_value("objectType");
      if (!IsKittiType(type)) Refuse(tracklet.offset_debug(), "objectType is none of KITTI's types");
      const Eigen::Vector3f size_m(Number(tracklet, "l", 0), Number(tracklet, "w", 0),
                                   Number(tracklet, "h", 0));
      auto frame = static_cast<int>(Number(tracklet, "first_frame", 0));
      for (const pugi::xml_node& pose : Items(tracklet, "poses")) {
        const UprightBox box{
            .centre_m = {Number(pose, "tx"), Number(pose, "ty"), Number(pose, "tz") + size_m.z() / 2},
            .size_m = size_m,
            .heading_rad = WrapAngle(Number(pose, "rz"))};
        frames.At(frame++, path_, LineAt(pose.offset_debug()))
            .boxes.push_back({track, KindOfKittiType(type), box});
      }
      ++track;
    }
  }

 private:
  [[nodiscard]] std::size_t LineAt(std::ptrdiff_t offset) const {
    return 1 + (std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
  }

  [[noreturn]] void Refuse(std::ptrdiff_t offset, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", path_.string(), LineAt(offset), cause));
  }

  [[nodiscard]] pugi::xml_node Child(const pugi::xml_node& parent, const char* name) const {
    const pugi::xml_node child = parent.child(name);
    if (!child) Refuse(parent.offset_debug(), fmt::format("<{}> has no <{}>", parent.name(), name));
    return child;
  }

  [[nodiscard]] pugi::xml_object_range<pugi::xml_named_node_iterator> Items(const pugi::xml_node& parent,
                                                                            const char* list) const {
    return Child(parent, list).children("item");
  }

  [[nodiscard]] float Number(const pugi::xml_node& parent, const char* name,
                             double least = -kMaxLabelValue) const {
    const pugi::xml_node node = Child(parent, name);
    const std::string_view text = node.child_value();
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end() || std::isnan(number) || number < least ||
        number > kMaxLabelValue) {
      Refuse(node.offset_debug(), fmt::format("<{}> must be a number from {} to {}, not {:?}", name, least,
                                              kMaxLabelValue, text.substr(0, 30)));
    }
    return static_cast<float>(number);
  }

  std::filesystem::path path_;
  std::vector<std::ptrdiff_t> line_ends_;
  pugi::xml_document document_;
};

}  // namespace

LabelledSequence ReadRawDrive(const std::filesystem::path& drive) {
  const auto day = std::filesystem::exists(drive / "calib_cam_to_cam.txt") ? drive : drive / "..";
  NumberedFrames frames(drive / "velodyne_points/data", LabelledView{ReadKittiCamera(day)});
  TrackletFile(drive / "tracklet_labels.xml").AddTo(frames);
  return std::move(frames).Sequence();
}

}  // namespace lookout
