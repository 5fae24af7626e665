#pragma once

#include <string>

#include "core/geometry/angles.hpp"

namespace lookout {

// Both are of a VLP-16 that reads 3 cm short.
inline std::string PuckYaml() {
  std::string text = "num_lasers: 16\ndistance_resolution: 0.007\nlasers:\n";
  for (int id = 15; id >= 0; --id) {
    text += "- {laser_id: " + std::to_string(id) +
            ", dist_correction: 0.03, rot_correction: 0, vert_correction: " +
            std::to_string(Radians(id % 2 == 0 ? id - 15.0 : id)) + "}\n";
  }
  return text;
}

inline std::string PuckXml() {
  std::string enabled;
  std::string points;
  for (int id = 0; id < 64; ++id) {
    enabled += id < 16 ? "<item>1</item>" : "<item>0</item>";
    points += "<item><px><rotCorrection_>0</rotCorrection_><vertCorrection_>" +
              std::to_string(id % 2 == 0 ? id - 15 : id) +
              "</vertCorrection_><distCorrection_>3</distCorrection_><vertOffsetCorrection_>0</"
              "vertOffsetCorrection_>"
              "<horizOffsetCorrection_>0</horizOffsetCorrection_></px></item>\r\n";
  }
  return "<boost_serialization><DB><enabled_>" + enabled + "</enabled_><points_>" + points +
         "</points_></DB></boost_serialization>";
}

}  // namespace lookout
