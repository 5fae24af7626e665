#include "lab/evaluation/label_files.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/folder_listing.hpp"

namespace lookout {

void ExpectFolder(const std::filesystem::path& folder) {
  if (std::error_code unreadable; !std::filesystem::is_directory(folder, unreadable)) {
    throw InputError(folder.string() + " is no folder");
  }
}

float FiniteNumber(const TextLines& lines, std::size_t word) {
  const double number = lines.Number(lines.words()[word]);
  if (std::isnan(number) || std::abs(number) > kMaxLabelValue) {
    lines.Refuse(fmt::format("value {} is out of range: {}", word + 1, number));
  }
  return static_cast<float>(number);
}

int WholeNumber(const TextLines& lines, std::size_t word, int least, int most) {
  const double number = lines.Number(lines.words()[word]);
  if (number != std::floor(number) || number < least || number > most) {
    lines.Refuse(
        fmt::format("value {} must be a whole number from {} to {}, not {}", word + 1, least, most, number));
  }
  return static_cast<int>(number);
}

Eigen::Vector3f FiniteVector(const TextLines& lines, std::size_t first_word) {
  return {FiniteNumber(lines, first_word), FiniteNumber(lines, first_word + 1),
          FiniteNumber(lines, first_word + 2)};
}

std::vector<LabelledScan> PairWithScans(const std::filesystem::path& label_folder, const char* extension,
                                        const std::filesystem::path& scan_folder) {
  std::map<std::filesystem::path, std::filesystem::path> labels;
  for (const auto& file : ListFiles(label_folder, {extension})) labels.emplace(file.stem(), file);
  std::vector<LabelledScan> pairs;
  for (const auto& scan : ListFiles(scan_folder, {".bin", ".pcd"})) {
    const auto found = labels.extract(scan.stem());
    if (!found) {
      throw InputError(fmt::format("{} has no labels: {}{} is missing", scan.string(),
                                   (label_folder / scan.stem()).string(), extension));
    }
    pairs.push_back({scan, found.mapped()});
  }
  if (!labels.empty()) {
    const auto& [stem, file] = *labels.begin();
    throw InputError(
        fmt::format("{} has no scan: {}.bin is missing", file.string(), (scan_folder / stem).string()));
  }
  return pairs;
}

NumberedFrames::NumberedFrames(std::filesystem::path scan_folder, const std::optional<LabelledView>& view)
    : scan_folder_(std::move(scan_folder)) {
  for (const auto& scan : ListFiles(scan_folder_, {".bin", ".pcd"})) {
    const std::string stem = scan.stem();
    const std::string_view name = stem;
    int number = 0;
    const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
    if (error != std::errc() || end != name.end() ||
        (!frames_.empty() && number <= frames_.rbegin()->first)) {
      throw InputError(scan.string() + ": a scan's name must be its frame's number, all of one width");
    }
    frames_.emplace(number, LabelledFrame{.scan = scan, .view = view});
  }
}

LabelledFrame& NumberedFrames::At(int number, const std::filesystem::path& file, std::size_t line_number) {
  const auto found = frames_.find(number);
  if (found == frames_.end()) {
    throw InputError(fmt::format("{}:{}: frame {} has no scan in {}", file.string(), line_number, number,
                                 scan_folder_.string()));
  }
  if (found->second.boxes.size() == kMaxBoxesInFrame) {
    throw InputError(
        fmt::format("{}:{}: more than {} boxes in a frame", file.string(), line_number, kMaxBoxesInFrame));
  }
  return found->second;
}

LabelledSequence NumberedFrames::Sequence() && {
  if (frames_.empty()) throw InputError(scan_folder_.string() + " holds no scans");
  LabelledSequence sequence{scan_folder_, {}};
  for (auto& [number, frame] : frames_) sequence.frames.push_back(std::move(frame));
  return sequence;
}

}  // namespace lookout
