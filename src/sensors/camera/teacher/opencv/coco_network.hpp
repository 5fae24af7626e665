#pragma once

#include <filesystem>
#include <opencv2/dnn.hpp>
#include <vector>

#include "core/camera/image_box.hpp"

namespace lookout {

// A network of COCO's 80 classes: a darknet YOLO, or an ONNX model with the input and output of FastestDet.
class CocoNetwork {
 public:
  // Throws an exception that says what is wrong with the file.
  explicit CocoNetwork(const std::filesystem::path& model);

  // In fractions of the picture. One thing may have several boxes.
  std::vector<ImageBox> Run(const cv::Mat& rgb);

 private:
  bool is_darknet_;
  cv::dnn::Net net_;
};

}  // namespace lookout
