#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <span>
#include <vector>

#include "core/tracking/sweep.hpp"
#include "core/tracking/track_report.hpp"
#include "core/zones/moment.hpp"

namespace lookout {

// Keeps the parts of still things that the vehicle's own motion has taken under its lowest beam or over its
// highest, such as the near end of a pallet, or a barrier's boom.
class HiddenReturns {
 public:
  static constexpr float kColumnM = 0.125F;

  struct Hidden {
    Eigen::Vector2f place_m;  // In the vehicle frame.
    float bottom_m;           // Above the ground.
    float top_m;
  };

  HiddenReturns();

  void Add(const Sweep& sweep);

  // Brings `all()` up to date.
  void Recall(const Moment& moment, std::span<const TrackReport> tracks);

  [[nodiscard]] std::span<const Hidden> all() const { return hidden_; }

 private:
  // The returns over one square of the world, in the last turn that gave any.
  struct Column {
    Eigen::Vector2d place_m = Eigen::Vector2d::Zero();
    float bottom_m = 0;
    float top_m = 0;
    Instant seen;
    Instant out_of_reach;  // When it last was.
    bool is_in_use = false;
    bool is_hidden = false;
  };

  static bool Stays(const Moment& moment, std::span<const TrackReport> tracks, const Eigen::Vector2f& place_m,
                    Column& column);

  std::vector<Column> columns_;  // A square of the world, whose sides wrap round.
  std::vector<std::uint32_t> in_use_;
  std::vector<Hidden> hidden_;
};

}  // namespace lookout
