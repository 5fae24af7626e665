#pragma once

#include "io/wire/inlet.hpp"

namespace lookout {

// Where the vehicle's odometry connects.
class OdometryInlet : public Inlet {
 public:
  explicit OdometryInlet(const std::string& endpoint, const KeyOptions& keys = {})
      : Inlet(endpoint, keys, "take odometry", kMaxMessageBytes) {}

 private:
  static constexpr std::int64_t kMaxMessageBytes = 4096;  // One takes under 100.
};

}  // namespace lookout
