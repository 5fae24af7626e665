#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "lab/proving/course.hpp"
#include "lab/simulation/world.hpp"

namespace lookout {

// Puts one hazard after another in the vehicle's way, takes each away once the vehicle has waited for it, and
// works the doors. Things are set down well ahead; near the vehicle they only walk, fall, slide or rise.
class Director {
 public:
  // It borrows both.
  Director(const Course& course, World& world);

  // `along_m` is where the vehicle is on the route.
  void Update(double time_s, double along_m, double speed_mps);

  // What kind of hazard an object is. Empty for scenery and traffic.
  [[nodiscard]] std::string_view NameOf(ObjectId id) const;

  // Whether a hazard lies so near that nobody would confirm the zone to be empty, and has yet to give way.
  [[nodiscard]] bool is_hazard_met() const { return is_hazard_met_; }

 private:
  enum class Exit : std::uint8_t {
    kWalks,
    kFallsFirst,     // Steps up to the vehicle, collapses across the lane, and later gets up and walks.
    kCrawlsUpFirst,  // To the bumper and then away.
    kIsDragged,      // Into the verge.
    kRises,
    kBacksAway,
  };

  struct Hazard {
    std::string_view name;
    SceneObject object;
    Exit exit = Exit::kWalks;
    bool steps_in = false;  // From the verge, as the vehicle comes.
  };

  struct Encounter {
    Hazard hazard;
    ObjectId id = 0;
    double along_m = 0;
    double outward_m = 0;
    std::optional<double> over_s{};  // When it will have left.
  };

  Hazard DrawHazard();
  [[nodiscard]] bool HasRoomAt(double along_m) const;
  [[nodiscard]] double HalfLengthOfHazard(double time_s) const;
  void Stage(double time_s, double along_m);
  void StepIn(double time_s);
  void Dismiss(double time_s, double vehicle_along_m);
  void WorkDoors(double time_s, double along_m, bool has_waited);
  void Move(std::vector<Waypoint> path, double speed_mps, double time_s);

  const Course& course_;
  World& world_;
  Dice dice_;
  std::optional<Encounter> encounter_;
  std::vector<Encounter> past_;  // They are removed once they lie well behind.
  std::map<ObjectId, std::string_view> names_;
  std::vector<bool> is_open_;  // By doorway.
  double moved_s_ = 0;         // When the vehicle last did.
  bool is_hazard_met_ = false;
};

}  // namespace lookout
