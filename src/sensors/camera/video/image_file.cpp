#include "sensors/camera/video/image_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/base/input_error.hpp"
#include "io/host/read_file.hpp"
#include "sensors/camera/video/image_codec.hpp"

namespace lookout {

std::optional<VideoFrame> ReadFrame(const std::filesystem::path& file, Instant captured) {
  constexpr std::size_t kMaxImageBytes = 64 << 20;
  const std::string content = ReadFile(file, kMaxImageBytes);
  return CompressedFrame({content.begin(), content.end()}, captured);
}

GreyImage ReadImage(const std::filesystem::path& file) {
  const std::optional<VideoFrame> frame = ReadFrame(file);
  if (!frame) {
    throw InputError(fmt::format("{}: not a JPEG or PNG image of at most {} pixels a side", file.string(),
                                 kMaxImageSidePx));
  }
  GreyImage image;
  if (!DecodeGrey(*frame, image)) throw InputError(file.string() + ": the image is corrupt or cut short");
  return image;
}

void WriteImage(const std::filesystem::path& file, const GreyImage& image) {
  const auto bytes = file.extension() == ".png" ? EncodePng(image) : Compress(GreyFrame(image));
  std::ofstream stream(file, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  stream.close();
  if (!stream) {
    throw InputError(
        fmt::format("cannot write {}: {}", file.string(), std::generic_category().message(errno)));
  }
}

}  // namespace lookout
