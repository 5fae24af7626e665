#include "sensors/camera/video/image_codec.hpp"

#include <libyuv/convert.h>
#include <libyuv/convert_from_argb.h>
#include <libyuv/planar_functions.h>
#include <spng.h>
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>

namespace lookout {
namespace {

using Bytes = std::vector<std::uint8_t>;
using JpegCodec = std::unique_ptr<void, int (*)(tjhandle)>;
using PngCodec = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

constexpr int kJpegQuality = 90;

struct Shape {
  PixelFormat format;
  int width_px;
  int height_px;
};

bool IsAllowedSize(int width_px, int height_px) {
  return std::min(width_px, height_px) > 0 && std::max(width_px, height_px) <= kMaxImageSidePx;
}

PngCodec PngDecoder(const Bytes& bytes) {
  constexpr std::size_t kMaxMetadataBytes = 1 << 22;
  PngCodec png(spng_ctx_new(0), spng_ctx_free);
  spng_set_chunk_limits(png.get(), kMaxMetadataBytes, kMaxMetadataBytes);
  spng_set_png_buffer(png.get(), bytes.data(), bytes.size());
  return png;
}

// Of no size if there is no header.
Shape ShapeInHeader(const Bytes& bytes) {
  spng_ihdr header{};
  if (spng_get_ihdr(PngDecoder(bytes).get(), &header) == 0) {
    return {PixelFormat::kPng, static_cast<int>(header.width), static_cast<int>(header.height)};
  }
  Shape shape{PixelFormat::kJpeg, 0, 0};
  int ignored = 0;
  tjDecompressHeader3(JpegCodec(tjInitDecompress(), tjDestroy).get(), bytes.data(), bytes.size(),
                      &shape.width_px, &shape.height_px, &ignored, &ignored);
  return shape;
}

bool HoldsItsPixels(const VideoFrame& frame) {
  if (!IsAllowedSize(frame.width_px, frame.height_px)) return false;
  if (frame.is_compressed()) {
    const Shape shape = ShapeInHeader(frame.bytes);
    return shape.width_px == frame.width_px && shape.height_px == frame.height_px;
  }
  const bool is_packed = frame.format == PixelFormat::kYuyv || frame.format == PixelFormat::kUyvy;
  const int even_width_px = (frame.width_px + 1) / 2 * 2;
  const int row_bytes =
      frame.format == PixelFormat::kGrey ? frame.width_px : even_width_px * (is_packed ? 2 : 1);
  const std::size_t rows =
      frame.height_px + (frame.format == PixelFormat::kNv12 ? (frame.height_px + 1) / 2 : 0);
  return frame.stride_bytes >= row_bytes && frame.bytes.size() >= (rows - 1) * frame.stride_bytes + row_bytes;
}

// Maps `lowest` to 0 and `highest` to 255.
void Stretch(std::span<std::uint8_t> levels, int lowest, int highest) {
  const int gain = ((255 << 8) + (highest - lowest) / 2) / (highest - lowest);
  for (std::uint8_t& level : levels) level = std::clamp(((level - lowest) * gain + 128) >> 8, 0, 255);
}

// Whether its last scan is followed by the end marker. Neither marker can occur within a scan.
bool HasItsEnd(const Bytes& jpeg) {
  constexpr std::array<std::uint8_t, 2> kStartOfScan{0xFF, 0xDA};
  constexpr std::array<std::uint8_t, 2> kEndOfImage{0xFF, 0xD9};
  const auto last_scan = std::ranges::find_end(jpeg, kStartOfScan);
  return !std::ranges::search(std::span(last_scan.end(), jpeg.end()), kEndOfImage).empty();
}

// A truncated or damaged frame is only a warning to the library. So are the few stray bytes that many webcams
// put before a marker of a sound frame, and only the words of the first warning tell them apart.
bool DecodeJpeg(const Bytes& jpeg, TJPF format, Bytes& pixels) {
  constexpr int kMostStrayBytes = 32;
  constexpr std::string_view kBeforeCount = "Corrupt JPEG data: ";
  const JpegCodec codec(tjInitDecompress(), tjDestroy);
  if (tjDecompress2(codec.get(), jpeg.data(), jpeg.size(), pixels.data(), 0, 0, 0, format,
                    TJFLAG_LIMITSCANS) == 0)
    return true;
  const bool is_warning = tjGetErrorCode(codec.get()) == TJERR_WARNING;
  const std::string_view words = tjGetErrorStr2(codec.get());
  if (!is_warning || !words.starts_with(kBeforeCount)) return false;
  int count = 0;
  const char* const rest = std::from_chars(words.begin() + kBeforeCount.size(), words.end(), count).ptr;
  return std::string_view(rest).starts_with(" extraneous bytes") && count <= kMostStrayBytes &&
         HasItsEnd(jpeg);
}

bool DecodePng(const VideoFrame& frame, GreyImage& image) {
  const Bytes rgb = DecodeRgb(frame);
  return !rgb.empty() && libyuv::RAWToJ400(rgb.data(), image.width_px * 3, image.pixels.data(),
                                           image.width_px, image.width_px, image.height_px) == 0;
}

}  // namespace

std::optional<VideoFrame> CompressedFrame(Bytes bytes, Instant captured) {
  const Shape shape = ShapeInHeader(bytes);
  if (!IsAllowedSize(shape.width_px, shape.height_px)) return std::nullopt;
  return VideoFrame{.format = shape.format,
                    .width_px = shape.width_px,
                    .height_px = shape.height_px,
                    .captured = captured,
                    .bytes = std::move(bytes)};
}

bool DecodeGrey(const VideoFrame& frame, GreyImage& image) {
  if (!HoldsItsPixels(frame)) return false;
  const int width = image.width_px = frame.width_px;
  const int height = image.height_px = frame.height_px;
  image.pixels.resize(static_cast<std::size_t>(width) * height);
  if (frame.format == PixelFormat::kJpeg) return DecodeJpeg(frame.bytes, TJPF_GRAY, image.pixels);
  if (frame.format == PixelFormat::kPng) return DecodePng(frame, image);

  const std::uint8_t* from = frame.bytes.data();
  if (frame.format == PixelFormat::kYuyv) {
    libyuv::YUY2ToY(from, frame.stride_bytes, image.pixels.data(), width, width, height);
  } else if (frame.format == PixelFormat::kUyvy) {
    libyuv::UYVYToY(from, frame.stride_bytes, image.pixels.data(), width, width, height);
  } else {
    libyuv::CopyPlane(from, frame.stride_bytes, image.pixels.data(), width, width, height);
  }
  if (!frame.is_full_range) Stretch(image.pixels, 16, 235);
  return true;
}

// By way of Compress(), which knows every format, and gives the picture that a recording holds.
Bytes DecodeRgb(const VideoFrame& frame) {
  if (!HoldsItsPixels(frame)) return {};
  Bytes rgb(std::size_t{3} * frame.width_px * frame.height_px);
  const bool is_whole =
      frame.format == PixelFormat::kPng
          ? spng_decode_image(PngDecoder(frame.bytes).get(), rgb.data(), rgb.size(), SPNG_FMT_RGB8, 0) == 0
          : DecodeJpeg(Compress(frame), TJPF_RGB, rgb);
  if (!is_whole) rgb.clear();
  return rgb;
}

Bytes Compress(const VideoFrame& frame) {
  if (frame.is_compressed()) return frame.bytes;
  if (!HoldsItsPixels(frame)) return {};
  const int width = frame.width_px;
  const int height = frame.height_px;
  const int half = (width + 1) / 2;
  const int even = 2 * half;
  Bytes u(static_cast<std::size_t>(half) * ((height + 1) / 2));
  Bytes v(u.size());
  Bytes y(4 * u.size());
  const std::uint8_t* from = frame.bytes.data();
  const int stride = frame.stride_bytes;
  if (frame.format == PixelFormat::kGrey) {
    libyuv::CopyPlane(from, stride, y.data(), even, width, height);
  } else if (frame.format == PixelFormat::kNv12) {
    libyuv::NV12ToI420(from, stride, from + stride * height, stride, y.data(), even, u.data(), half, v.data(),
                       half, width, height);
  } else {
    const auto unpack = frame.format == PixelFormat::kYuyv ? libyuv::YUY2ToI420 : libyuv::UYVYToI420;
    unpack(from, stride, y.data(), even, u.data(), half, v.data(), half, width, height);
  }
  // The library reads brightness up to an even width and height.
  for (int row = 0; row < height; ++row) y[row * even + even - 1] = y[row * even + width - 1];
  if (height % 2 != 0) std::copy_n(&y[(height - 1) * even], even, &y[height * even]);
  if (!frame.is_full_range) {
    Stretch(y, 16, 235);
    Stretch(u, 16, 240);
    Stretch(v, 16, 240);
  }

  const int sampling = frame.format == PixelFormat::kGrey ? TJSAMP_GRAY : TJSAMP_420;
  std::array<const std::uint8_t*, 3> planes{y.data(), u.data(), v.data()};
  const std::array strides{even, half, half};
  unsigned long size = tjBufSize(width, height, sampling);
  Bytes jpeg(size);
  std::uint8_t* into = jpeg.data();
  if (tjCompressFromYUVPlanes(JpegCodec(tjInitCompress(), tjDestroy).get(), planes.data(), width,
                              strides.data(), height, sampling, &into, &size, kJpegQuality,
                              TJFLAG_NOREALLOC) != 0) {
    return {};
  }
  return {into, into + size};
}

Bytes EncodePng(const GreyImage& image) {
  const PngCodec png(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{};
  header.width = image.width_px;
  header.height = image.height_px;
  header.bit_depth = 8;
  header.color_type = SPNG_COLOR_TYPE_GRAYSCALE;
  spng_set_option(png.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(png.get(), &header);
  int error = spng_encode_image(png.get(), image.pixels.data(), image.pixels.size(), SPNG_FMT_PNG,
                                SPNG_ENCODE_FINALIZE);
  if (error != 0) throw std::runtime_error(spng_strerror(error));
  std::size_t size = 0;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> bytes(
      static_cast<std::uint8_t*>(spng_get_png_buffer(png.get(), &size, &error)), std::free);
  return {bytes.get(), bytes.get() + size};
}

VideoFrame GreyFrame(GreyImage image, Instant captured) {
  return {.width_px = image.width_px,
          .height_px = image.height_px,
          .stride_bytes = image.width_px,
          .captured = captured,
          .bytes = std::move(image.pixels)};
}

}  // namespace lookout
