#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <fstream>
#include <string>

#include "io/recordings/capture/draft_file.hpp"
#include "lab/simulation/scene_file.hpp"
#include "lab/simulation/simulated_lidar.hpp"

namespace lookout {

// A simulation's truth as CSV: one row for each object at the start of each turn.
class TruthFile {
 public:
  TruthFile(const std::string& path, const Scene& scene) : draft_(path), scene_(scene), file_(draft_.path()) {
    if (!file_) draft_.ThrowCannotWrite();
    file_ << "scan,time_s,id,shape,kind,x,y,z,length,width,height,heading,vx,vy\n";
  }

  void WriteUpTo(Instant now, const SimulatedLidar& lidar) {
    const double time_s = turn_ / scene_.sensor.turn_rate_hz;
    const Instant time{FromSeconds(time_s)};
    if (time > now) return;
    for (const TrueObject& object : lidar.TruthAt(time).objects) {
      const OrientedBox& box = object.box;
      file_ << fmt::format(
          "{},{:.6f},{},{},{},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.4f},{:.3f},{:.3f}\n", turn_,
          time_s, object.id, ShapeName(scene_.objects[object.id].shape), KindName(object.kind),
          box.centre_m.x(), box.centre_m.y(), (object.bottom_m + object.top_m) / 2, box.length_m, box.width_m,
          object.top_m - object.bottom_m, box.heading_rad, object.velocity_mps.x(), object.velocity_mps.y());
    }
    ++turn_;
    // A live run ends by a signal, which would lose what is buffered.
    if (!file_.flush()) draft_.ThrowCannotWrite();
  }

  // Rows may still follow.
  void Commit() { draft_.Commit(); }

 private:
  DraftFile draft_;
  const Scene& scene_;
  std::ofstream file_;
  std::int64_t turn_ = 0;
};

}  // namespace lookout
