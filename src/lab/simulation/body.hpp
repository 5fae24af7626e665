#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <vector>

#include "lab/simulation/dice.hpp"
#include "lab/simulation/scene.hpp"
#include "lab/simulation/solid.hpp"

namespace lookout {

// What sets one object apart from the others of its shape.
struct Appearance {
  Shape shape = Shape::kBox;
  Eigen::Vector3f size_m;        // Length, width, height.
  float reflectivity = 0;        // Paint, leaves or jacket.
  float lower_reflectivity = 0;  // Trousers or bark.
  float stride_phase_rad = 0;
  std::uint32_t variant = 0;
  float bloom_m = 0;
};

Appearance ChooseAppearance(const SceneObject& object, Dice& dice);

// An object's solids in its own frame: x along its heading, from the middle of its underside.
struct Body {
  std::vector<Solid> solids;
  std::vector<Solid> halos;  // Its retroreflectors, grown by their bloom.
  // If all its solids are opaque boxes along its axes: where each run of neighbours ends.
  std::vector<std::size_t> block_run_ends;
  Eigen::AlignedBox3f bounds_m;
};

// How the parts of a body are set at one instant.
struct Articulation {
  double travelled_m = 0;
  float speed_mps = 0;
  Eigen::Vector4f postures = Eigen::Vector4f::UnitX();  // The share of each Posture.
  float fork_height_m = 0;
};

// Whether its body changes as it moves.
constexpr bool IsArticulated(Shape shape) { return shape == Shape::kPerson || shape == Shape::kCyclist; }

// How far swinging limbs can take a body beyond its size.
float SwingReachM(const Appearance& looks);

// Both replace what `body` held.
void BuildBody(const Appearance& looks, const Articulation& articulation, Body& body);
void BuildBody(const GroundPatch& patch, const Material& material, Body& body);

}  // namespace lookout
