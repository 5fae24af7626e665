#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <cstdint>

#include "core/map/clearance.hpp"

namespace lookout {

// Whoever is taller has no part that lies far from the rest.
constexpr float kUprightM = 0.75F;
constexpr float kLyingM = 0.9F * kLyingHeightCm / 100;

constexpr float kCrawlingM = 0.9F;
constexpr float kTallestM = 2;

constexpr int kTurnsOfHabit = 3;

// What a mover hands on to the next turn's.
struct MoverHistory {
  Eigen::AlignedBox2f first_area_m;
  Stamp stirred;
  float tallest_m = 0;
  float longest_m = 0;
  int stirring_turns = 0;
  int turns_apart = 0;      // In a row, in which it was a body of its own.
  int turns_as_pair = 0;    // For which it may still be two bodies that touch.
  int turns_with_body = 0;  // For which it still counts as more than a speck.
  int sinking_turns = 0;    // In a row.
  bool overhung = false;
  bool is_proven = false;    // No error of the pose explains it.
  bool has_vacated = false;  // Rays have passed through where its bulk was.
  bool was_upright = false;
  bool has_stood = false;    // As opposed to a bar, which only hangs high.
  bool has_emerged = false;  // From under the beams, and has not been accounted for.

  void Join(const MoverHistory& other) {
    if (other.stirring_turns >= stirring_turns) first_area_m = other.first_area_m;
    if (other.stirred - stirred > 0) stirred = other.stirred;
    tallest_m = std::max(tallest_m, other.tallest_m);
    longest_m = std::max(longest_m, other.longest_m);
    stirring_turns = std::max(stirring_turns, other.stirring_turns);
    turns_as_pair = std::max(turns_as_pair, other.turns_as_pair - 1);
    is_proven |= other.is_proven;
    has_vacated |= other.has_vacated;
    was_upright |= other.was_upright;
    has_stood |= other.has_stood;
    has_emerged |= other.has_emerged;
  }
};

// The touching marks of something that moves, in one turn.
struct Mover {
  Eigen::AlignedBox2f area_m{};                         // Empty once it has come to rest.
  Eigen::Vector2f nearest_m = Eigen::Vector2f::Zero();  // To the vehicle.
  Eigen::AlignedBox2f sunk_m{};                         // The part that is going under the lowest beam.
  float top_m = 0;                                      // Above the floor.
  float bulk_m = 0;
  Stamp seen{};
  bool is_upright = false;
  bool is_cut_off = false;  // It may be taller than it shows.
  bool stands = false;
  bool stirs = false;
  bool overhangs = false;  // It may reach on under the lowest beam.

  bool has_past = false;
  bool is_explained = false;  // It is lost, but may be behind something or part of it.
  bool is_leaving = false;    // It is lost, and no wall or shadow explains that.
  std::uint16_t heir = 0;
  MoverHistory history{};

  // A wall, a hillside or a lorry does not.
  [[nodiscard]] bool fits_under_beams() const { return area_m.diagonal().norm() < kTallestM + kLimbM; }
  [[nodiscard]] bool IsRestOf(const Mover& before) const {
    return area_m.diagonal().norm() >= kNextMarkM && before.area_m.exteriorDistance(area_m.center()) == 0;
  }
  [[nodiscard]] bool sinks() const { return !sunk_m.isEmpty(); }
};

}  // namespace lookout
