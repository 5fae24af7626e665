#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <fstream>
#include <string>

#include "io/recordings/capture/draft_file.hpp"
#include "lab/simulation/scene_file.hpp"
#include "lab/simulation/vehicle.hpp"

namespace lookout {

// A simulation's truth as CSV: one row for each object, or one for the vehicle, at the start of each turn.
class TruthFile {
 public:
  enum class Subject : std::uint8_t { kObjects, kVehicle };

  TruthFile(const std::string& path, const Scene& scene, Subject subject)
      : draft_(path), scene_(scene), subject_(subject), file_(draft_.path()) {
    if (!file_) draft_.ThrowCannotWrite();
    file_ << (subject == Subject::kObjects
                  ? "scan,time_s,id,shape,kind,x,y,z,length,width,height,heading,vx,vy\n"
                  : "scan,time_s,x,y,z,roll,pitch,heading\n");
  }

  void WriteUpTo(Instant now, const Vehicle& vehicle) {
    const double time_s = turn_ / scene_.sensor.turn_rate_hz;
    if (Instant(FromSeconds(time_s)) > now) return;
    if (subject_ == Subject::kObjects) {
      WriteObjects(time_s, vehicle.TruthAt(time_s));
    } else {
      WritePose(time_s, vehicle.PoseAt(time_s));
    }
    ++turn_;
    // A live run ends by a signal, which would lose what is buffered.
    if (!file_.flush()) draft_.ThrowCannotWrite();
  }

  // Rows may still follow.
  void Commit() { draft_.Commit(); }

 private:
  void WriteObjects(double time_s, const Truth& truth) {
    for (const TrueObject& object : truth.objects) {
      const OrientedBox& box = object.box;
      file_ << fmt::format(
          "{},{:.6f},{},{},{},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.4f},{:.3f},{:.3f}\n", turn_,
          time_s, object.id, ShapeName(scene_.objects[object.id].shape), KindName(object.kind),
          box.centre_m.x(), box.centre_m.y(), (object.bottom_m + object.top_m) / 2, box.length_m, box.width_m,
          object.top_m - object.bottom_m, box.heading_rad, object.velocity_mps.x(), object.velocity_mps.y());
    }
  }

  void WritePose(double time_s, const Eigen::Isometry3d& pose) {
    const Eigen::Vector3d angles_rad = RollPitchYaw(pose.linear());
    file_ << fmt::format("{},{:.6f},{:.4f},{:.4f},{:.4f},{:.5f},{:.5f},{:.5f}\n", turn_, time_s, pose(0, 3),
                         pose(1, 3), pose(2, 3), angles_rad.x(), angles_rad.y(), angles_rad.z());
  }

  DraftFile draft_;
  const Scene& scene_;
  Subject subject_;
  std::ofstream file_;
  std::int64_t turn_ = 0;
};

}  // namespace lookout
