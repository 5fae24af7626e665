#include "lab/training/smoke_trainer.hpp"

#include <algorithm>
#include <random>
#include <string>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "lab/evaluation/strip_map.hpp"
#include "lab/simulation/simulated_camera.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "lab/training/smoke_scene.hpp"
#include "sensors/camera/video/image_file.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

constexpr std::size_t kFewestSmokeExamples = NeighbourVote::kNeighbours;

template <typename Features>
void AddExample(SmokeClasses<Features>& classes, bool is_smoke, const Features& features) {
  (is_smoke ? classes.smoky : classes.clear).push_back(features);
}

// The detector asks neither about a tile that is badly lit, nor about one that is blank in clear air.
void AddTileExample(SmokeExamples& examples, bool is_smoke, const TileChange& tile) {
  if (IsWellLit(tile.now) && (is_smoke || HasTexture(tile.now)))
    AddExample(examples.tiles, is_smoke, tile.AsTile());
}

float MeanTransmittance(const SimulatedImage& frame, const TileGrid& grid, std::size_t tile) {
  const Eigen::Map<const Eigen::ArrayXXf> by_column(frame.transmittance.data(), frame.image.width_px,
                                                    frame.image.height_px);
  const int* xs = &grid.column_edges_px[tile % grid.columns()];
  const int* ys = &grid.row_edges_px[tile / grid.columns()];
  return by_column.block(xs[0], ys[0], xs[1] - xs[0], ys[1] - ys[0]).mean();
}

// Whether each strip's scan is affected by smoke.
std::vector<bool> SmokyScans(const Scene& scene, const StripMap& strips, Instant time) {
  const SimulatedCloud cloud = CastTurn(scene, StockBeams(scene.sensor.model).value(), Radians(1.0F), time);
  std::vector<int> returns(strips.size());
  std::vector<int> airborne(strips.size());
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    const auto strip = strips.StripOf({cloud.points[i].x_m, cloud.points[i].y_m, cloud.points[i].z_m});
    if (!strip) continue;
    ++returns[*strip];
    if (cloud.hits[i] == kHitAirborne) ++airborne[*strip];
  }
  std::vector<bool> is_smoky(strips.size());
  for (std::size_t i = 0; i < strips.size(); ++i) is_smoky[i] = IsOverATenth(airborne[i], returns[i]);
  return is_smoky;
}

void AddSceneExamples(Scene scene, SmokeExamples& examples) {
  constexpr int kMoments = 4;
  constexpr float kClearTransmittance = 0.9F;
  constexpr float kSmokyTransmittance = 0.5F;
  const SceneCamera& fitted = scene.camera ? *scene.camera : scene.camera.emplace();
  SimulatedCamera camera(scene);
  const StripMap strip_map({fitted.intrinsics, fitted.mount}, scene.sensor.mount);
  TileWatcher tiles(TileGrid::Covering(fitted.intrinsics.width_px, fitted.intrinsics.height_px));
  TileWatcher strips(TileGrid::Strips(fitted.intrinsics.width_px, fitted.intrinsics.height_px));
  for (int moment = 1; moment <= kMoments; ++moment) {
    const Instant now(FromSeconds(kSmokeSceneS * moment / (kMoments + 0.5)));
    const Instant before = now - FromSeconds(1 / fitted.rate_hz);
    const GreyImage& earlier = camera.Render(before).image;
    tiles.Watch(earlier, before);
    strips.Watch(earlier, before);

    const SimulatedImage& frame = camera.Render(now);
    for (std::size_t i = 0; const TileChange& tile : tiles.Watch(frame.image, now)) {
      const float transmittance = MeanTransmittance(frame, tiles.grid(), i++);
      const bool is_smoke = transmittance < kSmokyTransmittance;
      if (is_smoke || transmittance > kClearTransmittance) AddTileExample(examples, is_smoke, tile);
    }
    const std::vector<bool> is_smoky = SmokyScans(scene, strip_map, now);
    for (std::size_t i = 0; const TileChange& strip : strips.Watch(frame.image, now)) {
      AddExample(examples.strips, is_smoky[i++], strip.AsStrip());
    }
  }
}

void AddFolderExamples(const std::filesystem::path& folder, bool is_smoke, SmokeExamples& examples) {
  const auto files = ListFiles(folder, {".jpg", ".jpeg", ".png"});
  if (files.empty()) throw InputError(folder.string() + " is not a folder of JPEG or PNG images");
  TileWatcher tiles(TileGrid::Covering(0, 0));
  TileWatcher strips = tiles;
  Instant now;
  for (const auto& file : files) {
    const GreyImage image = ReadImage(file);
    if (!tiles.grid().Fits(image)) {
      tiles = TileWatcher(TileGrid::Covering(image.width_px, image.height_px));
      strips = TileWatcher(TileGrid::Strips(image.width_px, image.height_px));
    }
    now += FromSeconds(1 / 15.0);
    for (const TileChange& tile : tiles.Watch(image, now)) AddTileExample(examples, is_smoke, tile);
    for (const TileChange& strip : strips.Watch(image, now))
      AddExample(examples.strips, is_smoke, strip.AsStrip());
  }
}

// Of so many of each class, picked at random.
template <typename Features>
NeighbourVote VoteOf(SmokeClasses<Features> classes, std::size_t smoky_count, std::size_t clear_count) {
  std::mt19937 random;  // NOLINT(cert-msc*): the same examples must give the same model.
  Eigen::ArrayXXf rows(smoky_count + clear_count, Features::SizeAtCompileTime);
  for (std::size_t i = 0; i < smoky_count + clear_count; ++i) {
    std::vector<Features>& left = i < smoky_count ? classes.smoky : classes.clear;
    std::swap(left[random() % left.size()], left.back());
    rows.row(static_cast<Eigen::Index>(i)) = left.back();
    left.pop_back();
  }
  return {std::move(rows), static_cast<Eigen::Index>(smoky_count)};
}

}  // namespace

SmokeExamples SimulateSmokeExamples(const SmokeSimulation& simulation,
                                    const std::function<void(double)>& progress) {
  std::mt19937_64 seeds(simulation.seed);
  SmokeExamples examples;
  for (int scene = 1; scene <= simulation.scenes; ++scene) {
    AddSceneExamples(RandomSmokeScene(seeds() | std::uint64_t{1} << 63), examples);
    progress(static_cast<double>(scene) / simulation.scenes);
  }
  return examples;
}

SmokeExamples ReadSmokeExamples(std::span<const std::filesystem::path> clear_folders,
                                std::span<const std::filesystem::path> smoky_folders) {
  SmokeExamples examples;
  for (const auto& folder : clear_folders) AddFolderExamples(folder, false, examples);
  for (const auto& folder : smoky_folders) {
    for (const auto& clear : clear_folders) {
      if (std::filesystem::equivalent(clear, folder))
        throw InputError(folder.string() + " is named as both clear and smoky");
    }
    AddFolderExamples(folder, true, examples);
  }
  return examples;
}

SmokeModel FitSmokeModel(const SmokeExamples& examples) {
  constexpr std::size_t kMostTilesOfAClass = 500;
  constexpr std::size_t kMostStrips = 4000;  // As many as the paper learned from.
  const auto& [tiles, strips] = examples;
  const std::size_t tile_count = std::min({tiles.smoky.size(), tiles.clear.size(), kMostTilesOfAClass});
  const std::size_t strip_count = strips.smoky.size() + strips.clear.size();
  if (tile_count < kFewestSmokeExamples || strip_count < kFewestSmokeExamples) {
    throw InputError("there is too little to learn from: " + std::to_string(tiles.smoky.size()) +
                     " well-lit tiles with smoke, " + std::to_string(tiles.clear.size()) +
                     " clear ones with texture and " + std::to_string(strip_count) + " strips, where " +
                     std::to_string(kFewestSmokeExamples) + " of each are needed");
  }
  // The paper keeps the classes in the proportion that it met them in.
  const auto share = [&](std::size_t count) {
    return count * std::min(strip_count, kMostStrips) / strip_count;
  };
  return {VoteOf(tiles, tile_count, tile_count),
          VoteOf(strips, share(strips.smoky.size()), share(strips.clear.size()))};
}

}  // namespace lookout
