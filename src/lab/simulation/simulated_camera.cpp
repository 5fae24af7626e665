#include "lab/simulation/simulated_camera.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/input_error.hpp"
#include "lab/simulation/air_field.hpp"
#include "lab/simulation/dice.hpp"
#include "lab/simulation/painter.hpp"
#include "lab/simulation/ray_caster.hpp"
#include "lab/simulation/veil.hpp"

namespace lookout {
namespace {

constexpr float kHorizonM = 500;
constexpr std::uint64_t kGlareStream = std::uint64_t{1} << 60;

// Brightness from 0 to 1, row by row.
using Light = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Each pass spreads a point by `side` to each of its neighbours.
void Soften(Light& light, float side, int passes) {
  const Eigen::Index rows = light.rows() - 2;
  const Eigen::Index columns = light.cols() - 2;
  if (rows < 1 || columns < 1) return;
  Light copy;
  for (int pass = 0; pass < passes; ++pass) {
    copy = light;
    copy.middleRows(1, rows) =
        (1 - 2 * side) * light.middleRows(1, rows) + side * (light.topRows(rows) + light.bottomRows(rows));
    light = copy;
    light.middleCols(1, columns) = (1 - 2 * side) * copy.middleCols(1, columns) +
                                   side * (copy.leftCols(columns) + copy.rightCols(columns));
  }
}

// The sun or a lamp in the upper half of the picture, with its halo.
void AddGlare(Light& light, float strength, Dice dice) {
  const Eigen::Vector2f size_px(light.cols(), light.rows());
  const Eigen::Vector2f centre_px{dice.Uniform() * size_px.x(), dice.Uniform(0, 0.5F) * size_px.y()};
  const float radius_px = (0.05F + 0.15F * strength) * size_px.x();
  for (int y = 0; y < light.rows(); ++y) {
    for (int x = 0; x < light.cols(); ++x) {
      light(y, x) += 2 * strength / (1 + ((Eigen::Vector2f(x, y) - centre_px) / radius_px).squaredNorm());
    }
  }
}

void AddFlakes(Light& light, float snow, Dice& dice) {
  constexpr float kFlakesInView = 5000;  // If every beam met one.
  for (auto flakes = std::lround(snow * kFlakesInView); flakes > 0; --flakes) {
    const auto width_px = 1 + static_cast<Eigen::Index>(std::pow(dice.Uniform(), 4) * 0.01 * light.cols());
    const auto x = static_cast<Eigen::Index>(static_cast<double>(dice.Uniform()) * light.cols());
    const auto y = static_cast<Eigen::Index>(static_cast<double>(dice.Uniform()) * light.rows());
    auto streak =
        light.block(y, x, std::min(2 * width_px, light.rows() - y), std::min(width_px, light.cols() - x));
    streak += dice.Uniform(0.2F, 0.8F) * (0.9F - streak);
  }
}

}  // namespace

class SimulatedCamera::Renderer {
 public:
  Renderer(const Scene& scene, const SceneCamera& camera)
      : camera_(camera),
        seed_(scene.seed),
        lens_(camera.intrinsics, {}),
        live_(scene),
        mounted_(live_.vehicle, camera.mount),
        caster_(live_.world, scene, {.max_range_m = kHorizonM}, 0),
        painter_(scene, 1 / camera.intrinsics.focal_px.x()),
        air_(scene, live_.world),
        veil_(lens_),
        light_(camera.intrinsics.height_px, camera.intrinsics.width_px) {
    for (int y = 0; y < light_.rows(); ++y) {
      for (int x = 0; x < light_.cols(); ++x) directions_.push_back(lens_.Ray(Eigen::Vector2f(x, y)));
    }
    frame_.image = {camera.intrinsics.width_px, camera.intrinsics.height_px,
                    std::vector<std::uint8_t>(directions_.size())};
    frame_.transmittance.resize(directions_.size());
  }

  const SimulatedImage& Render(Instant time) {
    const double time_s = Seconds(time.time_since_epoch());
    Dice dice(~seed_, time.time_since_epoch().count());
    GatherLight(time_s);
    AddFlakes(light_, air_.snow(), dice);
    Soften(light_, 0.12F, 1);  // No lens is perfect.
    float noise = camera_.noise;
    for (const Nuisance& nuisance : camera_.nuisances) {
      if (time_s >= nuisance.appear_s && time_s < nuisance.vanish_s) Spoil(nuisance, noise);
    }
    for (std::size_t i = 0; i < directions_.size(); ++i) {
      const float grey = 255 * light_(static_cast<Eigen::Index>(i)) + noise * dice.Normal();
      frame_.image.pixels[i] = static_cast<std::uint8_t>(std::clamp(grey + 0.5F, 0.F, 255.F));
    }
    return frame_;
  }

  [[nodiscard]] const SceneCamera& settings() const { return camera_; }

 private:
  void GatherLight(double time_s) {
    air_.PoseAt(time_s);
    veil_.Trace(air_, mounted_.At(time_s));
    std::size_t i = 0;
    for (int y = 0; y < light_.rows(); ++y) {
      for (int x = 0; x < light_.cols(); ++x, ++i) {
        const Sighted sight =
            caster_.Look(mounted_.InScene({Eigen::Vector3f::Zero(), directions_[i]}, time_s), time_s);
        const Veil::Cover cover = veil_.At(x, y, sight.range_m);
        light_(y, x) = cover.transmittance * painter_.Brightness(sight) + cover.glow;
        frame_.transmittance[i] = cover.transmittance;
      }
    }
  }

  void Spoil(const Nuisance& nuisance, float& noise) {
    const float strength = nuisance.strength;
    switch (nuisance.type) {
      case Nuisance::Type::kDarkness:
        light_ *= std::pow(0.04F, strength);
        noise *= 1 + strength;  // The gain goes up.
        break;
      case Nuisance::Type::kGlare:
        AddGlare(light_, strength, Dice(seed_, kGlareStream));
        break;
      case Nuisance::Type::kBlur: {
        const float sigma_px = std::min(0.01F * strength * static_cast<float>(light_.cols()), 8.F);
        Soften(light_, 0.25F, static_cast<int>(std::ceil(2 * sigma_px * sigma_px)));
        break;
      }
      case Nuisance::Type::kOverexposure:
        light_ *= 1 + 1.5F * strength;
        break;
      case Nuisance::Type::kUnderexposure:
        light_ /= 1 + 1.5F * strength;
        break;
    }
  }

  SceneCamera camera_;
  std::uint64_t seed_;
  CameraModel lens_;
  LiveScene live_;
  MountedSensor mounted_;
  RayCaster caster_;
  Painter painter_;
  AirField air_;
  Veil veil_;
  std::vector<Eigen::Vector3f> directions_;
  Light light_;
  SimulatedImage frame_;
};

SimulatedCamera::SimulatedCamera(const Scene& scene) {
  if (!scene.camera) throw InputError("the scene has no camera: add 'camera: {}' to it");
  renderer_ = std::make_unique<Renderer>(scene, *scene.camera);
}
SimulatedCamera::SimulatedCamera(SimulatedCamera&&) noexcept = default;
SimulatedCamera& SimulatedCamera::operator=(SimulatedCamera&&) noexcept = default;
SimulatedCamera::~SimulatedCamera() = default;

const SimulatedImage& SimulatedCamera::Render(Instant time) { return renderer_->Render(time); }

const SceneCamera& SimulatedCamera::settings() const { return renderer_->settings(); }

}  // namespace lookout
