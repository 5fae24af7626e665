#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/base/input_error.hpp"
#include "lab/evaluation/box_formats.hpp"

namespace lookout {
namespace {

std::optional<Kind> KindOfTableClass(const TextLines& lines, std::string_view name) {
  if (name == "pedestrian") return Kind::kPedestrian;
  if (name == "cyclist") return Kind::kCyclist;
  if (name == "car") return Kind::kVehicle;
  if (name == "other") return Kind::kUnknown;
  if (name != "ambiguous") {
    lines.Refuse(fmt::format("{:?} is not pedestrian, cyclist, car, other or ambiguous", name.substr(0, 30)));
  }
  return std::nullopt;
}

}  // namespace

LabelledSequence ReadBoxTable(const std::filesystem::path& folder) {
  constexpr std::array<std::string_view, 12> kColumns{
      "frame", "track", "source_class", "class", "x", "y", "z", "l", "w", "h", "yaw", "points"};
  const auto file = folder / "boxes.csv";
  TextLines lines(file, kMaxLabelBytes, ',');
  if (!lines.Next() || !std::ranges::equal(lines.words(), kColumns)) {
    lines.Refuse(fmt::format("expected the header {}", fmt::join(kColumns, ",")));
  }
  NumberedFrames frames(folder / "velodyne", std::nullopt);
  std::map<std::string_view, int> tracks;
  std::set<std::pair<int, int>> seen;
  while (lines.Next()) {
    // The source's name for a class may have spaces in it, so the columns after it count from the end.
    if (lines.words().size() < kColumns.size()) lines.ExpectWords(kColumns.size());
    const std::size_t x = lines.words().size() - 8;
    const int frame = WholeNumber(lines, 0, 0, std::numeric_limits<int>::max());
    const LabelledBox box{
        .track = tracks.emplace(lines.words()[1], tracks.size()).first->second,
        .kind = lines.words()[2] == "model-labelled" ? std::nullopt
                                                     : KindOfTableClass(lines, lines.words()[x - 1]),
        .box = {FiniteVector(lines, x), FiniteVector(lines, x + 3), FiniteNumber(lines, x + 6)}};
    if (box.box.size_m.minCoeff() <= 0) lines.Refuse("l, w and h must be above 0");
    if (!seen.emplace(frame, box.track).second) lines.Refuse("this track is in this frame twice");
    frames.At(frame, file, lines.line_number()).boxes.push_back(box);
  }
  return std::move(frames).Sequence();
}

}  // namespace lookout
