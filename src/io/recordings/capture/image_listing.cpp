#include "io/recordings/capture/image_listing.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <string>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "io/recordings/capture/lines_by_file.hpp"
#include "io/recordings/capture/steady_times.hpp"

namespace lookout {
namespace {

std::vector<std::filesystem::path> ImagesIn(const std::filesystem::path& folder) {
  return ListFiles(folder, {".png", ".jpg", ".jpeg"});
}

Instant TimeInName(const std::filesystem::path& file) {
  const std::string stem = file.stem();
  const std::string_view name = stem;
  Duration::rep unix_ns = -1;
  if (std::from_chars(name.begin(), name.end(), unix_ns).ptr != name.end() || unix_ns < 0 ||
      Duration(unix_ns) > kLatestRecording) {
    throw InputError(file.string() + " has no time: name it by its Unix nanoseconds, or add a times.txt");
  }
  return Instant(Duration(unix_ns));
}

}  // namespace

std::vector<ImageFile> ListImages(const std::filesystem::path& folder) {
  std::vector<ImageFile> images;
  for (std::filesystem::path& file : ImagesIn(folder)) images.push_back({std::move(file)});
  if (images.empty()) throw InputError(folder.string() + " holds no .png or .jpg images");

  const auto own = std::filesystem::absolute(images.front().path).lexically_normal().parent_path();
  const auto outer = own.filename() == "data" ? own.parent_path() : own;
  if (const auto file =
          FirstThatExists({own / "times.txt", own / "timestamps.txt", outer / "timestamps.txt"})) {
    const std::vector<Instant> times = LinesByFile(ReadKittiTimes(*file), images, "images", *file);
    for (std::size_t i = 0; i < images.size(); ++i) images[i].time = times[i];
  } else {
    for (ImageFile& image : images) image.time = TimeInName(image.path);
    std::ranges::sort(images, {}, &ImageFile::time);
  }
  return images;
}

std::vector<ImageFile> FindKittiImages(std::span<const CloudFile> scans) {
  const auto folder = std::filesystem::absolute(scans.front().path).lexically_normal().parent_path();
  const auto object_set = folder.parent_path();
  const auto drive = object_set.parent_path();
  const auto raw = drive / "image_02/data";
  const auto tracking = drive / "image_02" / folder.filename();
  const auto object = object_set / "image_2";
  const auto found = FirstThatExists({raw, tracking, object}).value_or(object);
  const auto calibration_of = [&](const std::filesystem::path& stem) -> std::filesystem::path {
    if (found == raw) return FirstThatExists({drive / kKittiOpticsFile}) ? drive : drive.parent_path();
    return (found == tracking ? drive / "calib" / folder.filename() : object_set / "calib" / stem) += ".txt";
  };

  std::map<std::filesystem::path, std::filesystem::path> by_stem;
  for (const std::filesystem::path& file : ImagesIn(found)) by_stem.emplace(file.stem(), file);
  std::vector<ImageFile> images;
  for (const CloudFile& scan : scans) {
    if (const auto image = by_stem.find(scan.path.stem()); image != by_stem.end()) {
      images.push_back({image->second, scan.time, calibration_of(image->first)});
    }
  }
  if (images.empty()) {
    throw InputError("no image_02 or image_2 folder near " + folder.string() +
                     " holds an image of its scans");
  }
  return images;
}

}  // namespace lookout
