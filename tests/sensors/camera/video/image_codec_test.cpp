#include "sensors/camera/video/image_codec.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/base/input_error.hpp"
#include "sensors/camera/video/image_file.hpp"
#include "support/property.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_pictures.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

VideoFrame Uncompressed(const GreyImage& image, PixelFormat format, int padding_bytes) {
  const int step = format == PixelFormat::kYuyv || format == PixelFormat::kUyvy ? 2 : 1;
  const int stride = (image.width_px + 1) / 2 * 2 * step + padding_bytes;
  VideoFrame frame{format, image.width_px, image.height_px, stride};
  frame.bytes.assign(
      stride * (image.height_px + (format == PixelFormat::kNv12 ? (image.height_px + 1) / 2 : 0)), 128);
  for (int i = 0; i < std::ssize(image.pixels); ++i) {
    frame.bytes[i / image.width_px * stride + i % image.width_px * step +
                (format == PixelFormat::kUyvy ? 1 : 0)] = image.pixels[i];
  }
  return frame;
}

int LargestDifference(const GreyImage& a, const GreyImage& b) {
  int largest = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    largest = std::max(largest, std::abs(a.pixels[i] - b.pixels.at(i)));
  return largest;
}

TEST(ImageCodec, EveryUncompressedFormatGivesItsBrightnessAtAnySizeAndStride) {
  ExpectProperty([] {
    const GreyImage image = Ramp(*rc::gen::inRange(1, 80), *rc::gen::inRange(1, 20));
    const auto format =
        *rc::gen::element(PixelFormat::kGrey, PixelFormat::kYuyv, PixelFormat::kUyvy, PixelFormat::kNv12);
    VideoFrame frame = Uncompressed(image, format, *rc::gen::inRange(0, 9));
    GreyImage decoded;
    RC_ASSERT(DecodeGrey(frame, decoded));
    RC_ASSERT(decoded.pixels == image.pixels);
    RC_ASSERT(DecodeGrey(CompressedFrame(Compress(frame)).value(), decoded));
    RC_ASSERT(LargestDifference(image, decoded) <= 6);

    frame.bytes.resize(frame.bytes.size() - frame.stride_bytes);
    RC_ASSERT_FALSE(DecodeGrey(frame, decoded));
    RC_ASSERT(Compress(frame).empty());
  });
}

TEST(ImageCodec, VideoRangeIsStretchedToBlackAndWhite) {
  VideoFrame frame = Uncompressed({4, 1, {0, 16, 235, 255}}, PixelFormat::kYuyv, 0);
  frame.is_full_range = false;
  GreyImage decoded;
  ASSERT_TRUE(DecodeGrey(frame, decoded));
  EXPECT_THAT(decoded.pixels, testing::ElementsAre(0, 0, 255, 255));
}

TEST(ImageCodec, AFileCutShortIsCorruptAndDamageIsSurvived) {
  const GreyImage image = Ramp(64, 48);
  for (const auto& whole : {Compress(GreyFrame(image)), EncodePng(image)}) {
    ExpectProperty([&] {
      const auto place = rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, whole.size() - 20));
      GreyImage decoded;
      const auto cut = CompressedFrame({whole.begin(), whole.begin() + *place});
      if (cut) RC_ASSERT_FALSE(DecodeGrey(*cut, decoded));

      auto bytes = whole;
      bytes[*place] ^= *rc::gen::arbitrary<std::uint8_t>();
      if (const auto damaged = CompressedFrame(bytes); damaged && DecodeGrey(*damaged, decoded)) {
        RC_ASSERT(std::ssize(decoded.pixels) == damaged->width_px * damaged->height_px);
      }
    });
  }
}

TEST(ImageCodec, AWebcamsJpegMayLackItsHuffmanTablesAndBePadded) {
  std::vector<std::uint8_t> bytes = Compress(GreyFrame(Ramp(64, 48)));
  const auto find_marker = [&](std::uint8_t code) {
    return std::ranges::search(bytes, std::array<std::uint8_t, 2>{0xFF, code}).begin();
  };
  bytes.erase(find_marker(0xC4), find_marker(0xDA));
  bytes.resize(bytes.size() + 100);
  GreyImage decoded;
  ASSERT_TRUE(DecodeGrey(CompressedFrame(bytes).value(), decoded));
  EXPECT_LE(LargestDifference(decoded, Ramp(64, 48)), 4);
}

TEST(ImageCodec, StrayBytesBeforeAMarkerAreNoDamageAndHideNoCut) {
  const std::vector<std::uint8_t> sound = Compress(GreyFrame(Ramp(64, 48)));
  for (const std::uint8_t marker : {0xDA, 0xD9}) {
    std::vector<std::uint8_t> bytes = sound;
    bytes.insert(std::ranges::search(bytes, std::array<std::uint8_t, 2>{0xFF, marker}).begin(), 16, 0);
    GreyImage decoded;
    ASSERT_TRUE(DecodeGrey(CompressedFrame(bytes).value(), decoded));
    EXPECT_LE(LargestDifference(decoded, Ramp(64, 48)), 4);
    bytes.resize(bytes.size() - 40);
    EXPECT_FALSE(DecodeGrey(CompressedFrame(bytes).value(), decoded));
  }
}

TEST(ImageFile, WhatIsWrittenIsReadAndWhatIsNoImageIsNamed) {
  const ScratchFolder folder;
  WriteImage(folder.path() / "a.png", Ramp(33, 7));
  EXPECT_EQ(ReadImage(folder.path() / "a.png").pixels, Ramp(33, 7).pixels);
  WriteImage(folder.path() / "wide.png", Ramp(kMaxImageSidePx + 1, 1));
  for (const auto& file :
       {folder.path() / "wide.png", folder.Write("b.jpg", "text"), folder.Write("c.jpg", "")}) {
    EXPECT_THAT([&] { ReadImage(file); },
                ThrowsMessage<InputError>(HasSubstr(file.string() + ": not a JPEG or PNG")));
  }
}

}  // namespace
}  // namespace lookout
