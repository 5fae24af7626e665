// The Sobel entropy of every tile of a 640 x 480 image, by Lookout and by OpenCV on one thread.

#include <benchmark/benchmark.h>

#include <cmath>
#include <iostream>
#include <opencv2/imgproc.hpp>

#include "core/camera/smoke_detector.hpp"
#include "sensors/camera/video/image_file.hpp"

namespace lookout {
namespace {

constexpr int kWidthPx = 640;
constexpr int kHeightPx = 480;

// Keeps its buffers, as TileMeter does.
class OpenCvEntropy {
 public:
  const std::vector<float>& Measure(const cv::Mat& image) {
    cv::spatialGradient(image, across_, down_);
    across_.convertTo(float_across_, CV_32F);
    down_.convertTo(float_down_, CV_32F);
    cv::magnitude(float_across_, float_down_, length_);
    length_.convertTo(slopes_, CV_8U);
    entropies_bits_.clear();
    for (int y = 0; y < kHeightPx; y += kTileSidePx) {
      for (int x = 0; x < kWidthPx; x += kTileSidePx) {
        entropies_bits_.push_back(EntropyBits(slopes_({x, y, kTileSidePx, kTileSidePx})));
      }
    }
    return entropies_bits_;
  }

 private:
  float EntropyBits(const cv::Mat& tile) {
    constexpr int kBins = 256;
    constexpr std::array<float, 2> kRange{0, kBins};
    constexpr double kArea = kTileSidePx * kTileSidePx;
    const float* range = kRange.data();
    cv::calcHist(&tile, 1, nullptr, {}, counts_, 1, &kBins, &range);
    cv::max(counts_, 1, logs_);
    cv::log(logs_, logs_);
    return static_cast<float>(std::log2(kArea) - counts_.dot(logs_) / kArea / std::numbers::ln2);
  }

  cv::Mat across_, down_, float_across_, float_down_, length_, slopes_, counts_, logs_;
  std::vector<float> entropies_bits_;
};

template <typename Work>
void Register(const char* name, Work work) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
  benchmark::RegisterBenchmark(name, [work](benchmark::State& state) {
    for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(work());
  })->Unit(benchmark::kMillisecond);
}

void Compare(GreyImage source) {
  GreyImage image{kWidthPx, kHeightPx, std::vector<std::uint8_t>(std::size_t{kWidthPx} * kHeightPx)};
  const cv::Mat matrix(kHeightPx, kWidthPx, CV_8U, image.pixels.data());
  cv::setNumThreads(0);
  cv::resize(cv::Mat(source.height_px, source.width_px, CV_8U, source.pixels.data()), matrix, matrix.size());

  const TileGrid grid = TileGrid::Covering(kWidthPx, kHeightPx);
  TileMeter meter;
  OpenCvEntropy peer;
  const auto ours = meter.Measure(image, grid);
  const auto& theirs = peer.Measure(matrix);
  float gap_bits = 0;
  for (std::size_t i = 0; i < ours.size(); ++i)
    gap_bits = std::max(gap_bits, std::abs(ours[i].entropy_bits - theirs[i]));
  std::cout << "The two differ by at most " << gap_bits << " bits.\n";

  SmokeDetector detector({Intrinsics::Ideal(kWidthPx, kHeightPx, 1), {}}, nullptr);
  Instant now;
  Register("lookout_entropy", [&] { return meter.Measure(image, grid).data(); });
  Register("opencv_entropy", [&] { return peer.Measure(matrix).data(); });
  Register("lookout_whole_detector",
           [&] { return detector.Judge(image, now += std::chrono::milliseconds(33)); });
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace lookout

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::cerr << "usage: camera_benchmark IMAGE\n";
    return 2;
  }
  lookout::Compare(lookout::ReadImage(argv[1]));
}
