#pragma once

#include <Eigen/Geometry>
#include <boost/circular_buffer.hpp>

#include "core/tracking/sweep.hpp"
#include "core/zones/moment.hpp"

namespace lookout {

// The obstacle returns of the last turn that lie in or near the zones, kept where they were in the world.
class NearReturns {
 public:
  // Returns that lie right above one another.
  struct Column {
    Eigen::Vector2d place_m;
    float bottom_m;  // Above the ground.
    float top_m;
    Instant expiry;
  };

  // `bounds` holds the zones, in the vehicle frame.
  void Add(const Sweep& sweep, const Eigen::AlignedBox2f& bounds);

  // Calls `visit(place, column)` for each, with its place in the vehicle frame.
  template <typename Visit>
  void ForEach(const Moment& moment, Visit visit) {
    while (!columns_.empty() && columns_.front().expiry < moment.time) columns_.pop_front();
    const Eigen::Isometry2d into_vehicle = moment.pose.Inverse().Transform();
    for (const Column& column : columns_) {
      if (column.expiry >= moment.time) visit((into_vehicle * column.place_m).cast<float>().eval(), column);
    }
  }

  // The bounds have grown, so those that were left out are now missing.
  void StartAnew() { starts_anew_ = true; }

  // False while any are missing.
  [[nodiscard]] bool IsWholeAt(Instant time) const { return !starts_anew_ && time > lacking_until_; }

 private:
  static constexpr std::size_t kMostColumns = 1 << 16;

  boost::circular_buffer<Column> columns_{kMostColumns};
  Instant lacking_until_ = Instant::min();
  bool starts_anew_ = false;
};

}  // namespace lookout
