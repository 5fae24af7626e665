#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <vector>

#include "io/text/text_lines.hpp"
#include "lab/evaluation/labelled_boxes.hpp"

// What the readers of labels share. All throw InputError.
namespace lookout {

constexpr std::size_t kMaxLabelBytes = 64 << 20;
constexpr std::size_t kMaxBoxesInFrame = 2000;
constexpr int kMaxFrameNumber = 1'000'000;
constexpr double kMaxLabelValue = 1e6;

void ExpectFolder(const std::filesystem::path& folder);

// The line's word of that index.
float FiniteNumber(const TextLines& lines, std::size_t word);
int WholeNumber(const TextLines& lines, std::size_t word, int least, int most);
// Three words from there on.
Eigen::Vector3f FiniteVector(const TextLines& lines, std::size_t first_word);

struct LabelledScan {
  std::filesystem::path scan;
  std::filesystem::path labels;
};

// Each file of labels with the scan of the same name. Neither may lack the other.
std::vector<LabelledScan> PairWithScans(const std::filesystem::path& label_folder, const char* extension,
                                        const std::filesystem::path& scan_folder);

// A frame for each scan of a folder, by the number that is its name.
class NumberedFrames {
 public:
  NumberedFrames(std::filesystem::path scan_folder, const std::optional<LabelledView>& view);

  // The frame that a line of labels wants to add a box to.
  LabelledFrame& At(int number, const std::filesystem::path& file, std::size_t line_number);

  LabelledSequence Sequence() &&;

 private:
  std::filesystem::path scan_folder_;
  std::map<int, LabelledFrame> frames_;
};

}  // namespace lookout
