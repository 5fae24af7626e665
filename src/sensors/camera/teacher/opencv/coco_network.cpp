#include "sensors/camera/teacher/opencv/coco_network.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace lookout {
namespace {

// For each candidate: four numbers of its box, one that it is anything, and one for each class.
constexpr int kBoxNumbers = 5;
constexpr int kCandidateNumbers = kBoxNumbers + 80;

BoxLabel LabelOfCocoClass(std::ptrdiff_t index) {
  using enum BoxLabel;
  // Person, bicycle, car, motorbike, aeroplane, bus, train, truck.
  constexpr std::array kLabels{kPerson, kTwoWheeler, kVehicle, kTwoWheeler,
                               kOther,  kVehicle,    kVehicle, kVehicle};
  return index < std::ssize(kLabels) ? kLabels[index] : kOther;
}

// Other classes are left out: a bench or a hydrant is just what the lidar should learn to call unknown.
void AddCandidate(const Eigen::Vector2f& centre, const Eigen::Vector2f& size, std::ptrdiff_t coco_class,
                  float score, std::vector<ImageBox>& boxes) {
  const BoxLabel label = LabelOfCocoClass(coco_class);
  if (label != BoxLabel::kOther && centre.allFinite() && size.allFinite())
    boxes.push_back({{centre - size / 2, centre + size / 2}, label, std::min(score, 1.0F)});
}

void ReadYoloRows(const cv::Mat& rows, std::vector<ImageBox>& boxes) {
  constexpr float kLeastScore = 0.3F;
  if (rows.dims != 2 || rows.cols != kCandidateNumbers)
    throw std::runtime_error("it is no YOLO network of COCO's 80 classes");
  for (int i = 0; i < rows.rows; ++i) {
    const auto* row = rows.ptr<float>(i);
    const float* best = std::max_element(row + kBoxNumbers, row + kCandidateNumbers);
    if (*best > kLeastScore)
      AddCandidate({row[0], row[1]}, {row[2], row[3]}, best - row - kBoxNumbers, *best, boxes);
  }
}

void ReadFastestDetGrid(const cv::Mat& grid, std::vector<ImageBox>& boxes) {
  constexpr float kLeastScore = 0.65F;
  if (grid.dims != 4 || grid.size[1] != kCandidateNumbers)
    throw std::runtime_error("its output is not FastestDet's, of 1 x 85 x rows x columns");
  const auto sigmoid = [](float x) { return 1 / (1 + std::exp(-x)); };
  const int rows = grid.size[2];
  const int columns = grid.size[3];
  const cv::Mat cells = grid.reshape(1, {kCandidateNumbers, rows * columns}).t();
  for (int i = 0; i < cells.rows; ++i) {
    const auto* cell = cells.ptr<float>(i);
    const float* best = std::max_element(cell + kBoxNumbers, cell + kCandidateNumbers);
    const float score = std::pow(cell[0], 0.6F) * std::pow(*best, 0.4F);
    if (!(score > kLeastScore)) continue;
    const auto [row, column] = std::div(i, columns);
    AddCandidate({(column + std::tanh(cell[1])) / columns, (row + std::tanh(cell[2])) / rows},
                 {sigmoid(cell[3]), sigmoid(cell[4])}, best - cell - kBoxNumbers, score, boxes);
  }
}

void RequireFile(const std::filesystem::path& file) {
  if (!is_regular_file(file)) throw std::runtime_error("there is no file " + file.string());
}

// OpenCV reads past the end of the weights without a word.
cv::dnn::Net ReadDarknet(const std::filesystem::path& model) {
  constexpr std::uintmax_t kLongestHeaderBytes = 20;
  const auto layers = std::filesystem::path(model).replace_extension(".cfg");
  const auto weights = std::filesystem::path(model).replace_extension(".weights");
  RequireFile(layers);
  RequireFile(weights);
  cv::dnn::Net net = cv::dnn::readNetFromDarknet(layers, weights);
  std::uintmax_t bytes = 0;
  for (const std::string& name : net.getLayerNames()) {
    const cv::Ptr<cv::dnn::Layer> layer = net.getLayer(net.getLayerId(name));
    if (layer->type == "Region") continue;  // Its numbers are in the .cfg.
    for (const cv::Mat& blob : layer->blobs) bytes += blob.total() * blob.elemSize();
  }
  if (file_size(weights) <= bytes || file_size(weights) > bytes + kLongestHeaderBytes)
    throw std::runtime_error("the weights are cut short, or are not those of " + layers.string());
  return net;
}

}  // namespace

CocoNetwork::CocoNetwork(const std::filesystem::path& model) : is_darknet_(model.extension() != ".onnx") {
  if (is_darknet_ && model.extension() != ".weights" && model.extension() != ".cfg")
    throw std::runtime_error("expected a name that ends in .onnx, .weights or .cfg");
  RequireFile(model);
  try {
    net_ = is_darknet_ ? ReadDarknet(model) : cv::dnn::readNetFromONNX(model);
    Run(cv::Mat::zeros(1, 1, CV_8UC3));
  } catch (const cv::Exception& error) {
    throw std::runtime_error("OpenCV cannot use it: " + error.err);
  }
}

std::vector<ImageBox> CocoNetwork::Run(const cv::Mat& rgb) {
  const int side_px = is_darknet_ ? 320 : 352;
  net_.setInput(cv::dnn::blobFromImage(rgb, 1 / 255.0, {side_px, side_px}, {}, /*swapRB=*/!is_darknet_));
  std::vector<cv::Mat> outputs;
  net_.forward(outputs, net_.getUnconnectedOutLayersNames());
  std::vector<ImageBox> boxes;
  for (const cv::Mat& output : outputs) (is_darknet_ ? ReadYoloRows : ReadFastestDetGrid)(output, boxes);
  return boxes;
}

}  // namespace lookout
