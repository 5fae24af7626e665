#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lab/evaluation/report.hpp"
#include "lab/proving/director.hpp"
#include "lab/proving/guards.hpp"
#include "lab/proving/outlines.hpp"
#include "lab/proving/proof_ledger.hpp"

namespace lookout {

// A vehicle that still stands this long after proof was to be had is stuck.
constexpr double kStuckAfterS = 10;

// One that stands this long, for whatever reason, will not go on.
constexpr double kDeadlockAfterS = 30;

struct Failure {
  enum class Kind : std::uint8_t { kFalseClear, kContact, kDeadlock, kStuck, kFalseStop, kForcedStop };

  Kind kind = Kind::kFalseClear;
  double time_s = 0;
  std::string_view hazard{};
  std::string said{};  // By Lookout, of the zone and of its health.
  Picture picture{};
};

struct ZoneTally {
  int encounters = 0;
  int false_clears = 0;
  int contacts = 0;
  int false_stops = 0;
  int forced_stops = 0;
  int stuck = 0;
  double seconds = 0;
  double stopped_s = 0;
  double needlessly_stopped_s = 0;  // With nothing near the zone, whether forced or not.
  double driven_m = 0;
  double led_m = 0;  // The part of that on which somebody led it.

  void operator+=(const ZoneTally& other);
};

// Judges a guard's verdicts by the truth alone.
class Referee {
 public:
  // It borrows all three.
  Referee(const Course& course, const LiveScene& live, const Director& director);

  void Add(const SimulatedPacket& packet);
  void Judge(const Verdict& verdict);

  // Somebody has looked around the vehicle, and may lead it until the next verdict.
  void Vouch(double time_s, bool leads);

  // As of the last verdict.
  [[nodiscard]] bool is_anything_near() const { return is_anything_near_; }
  [[nodiscard]] bool is_at_dead_end() const { return is_at_dead_end_; }
  [[nodiscard]] bool is_deadlocked() const { return is_deadlocked_; }
  [[nodiscard]] double forced_stop_s() const { return stop_.forced.lasted_s; }
  [[nodiscard]] double needless_stop_s() const { return last_s_ - justified_s_; }

  [[nodiscard]] const ZoneTally& tally() const { return tally_; }
  [[nodiscard]] const std::map<std::string_view, ZoneTally>& by_hazard() const { return by_hazard_; }
  [[nodiscard]] const std::vector<Failure>& failures() const { return failures_; }

 private:
  using Polygon = std::vector<Eigen::Vector2f>;

  // One thing, from when it comes near the zone until it has left it for a while.
  struct Visit {
    double near_s = 0;
    double outside_s = 0;
    bool is_falsely_cleared = false;
    bool is_touched = false;
  };

  // From when the zone is no longer clear until it has let the vehicle go. It may count as both kinds, once
  // each.
  struct Stop {
    struct Kind {
      double lasted_s = 0;  // Since it was last justified.
      bool is_counted = false;
    };

    double began_s = -1;
    Kind provable;
    Kind forced;
  };

  void Justify(double time_s);
  void WithdrawStop();
  void NoteHazards();
  void JudgeStanding(const Verdict& verdict, double speed_mps);
  void JudgeThings(const Verdict& verdict, double speed_mps);
  void JudgeStop(const Verdict& verdict, double step_s);
  void Fail(const Verdict& verdict, Failure::Kind kind, std::string_view hazard = {});
  [[nodiscard]] std::string_view LatelyMet() const;
  [[nodiscard]] std::string_view NameOf(ObjectId id) const;

  const Course& course_;
  const LiveScene& live_;
  const Director& director_;
  ProofLedger ledger_;

  double last_s_ = 0;
  double noted_s_ = 0;
  PlanarPose pose_;
  Polygon zone_;  // Both in the scene's frame.
  Polygon body_;
  std::map<ObjectId, Visit> visits_;
  std::set<ObjectId> met_;
  std::optional<std::pair<ObjectId, double>> last_met_;  // And when.
  bool is_anything_near_ = false;
  bool is_at_dead_end_ = false;

  // The last times at which the zone was not clear; it was clear or rightly not; and it was that or
  // unprovable.
  double unclear_s_ = 0;
  double justified_s_ = 0;
  double excused_s_ = 0;
  bool is_stuck_ = false;
  Stop stop_;

  double moved_s_ = 0;
  bool is_deadlocked_ = false;
  bool is_led_ = false;

  ZoneTally tally_;
  std::map<std::string_view, ZoneTally> by_hazard_;
  std::vector<Failure> failures_;
};

}  // namespace lookout
