#include <array>
#include <cstddef>
#include <initializer_list>

#include "core/geometry/angles.hpp"
#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {
namespace {

// The azimuth corrections repeat if there are fewer of them.
LidarModel WithLasers(LidarModel model, std::initializer_list<double> elevations_deg,
                      std::initializer_list<double> corrections_deg = {0}) {
  Lasers lasers;
  for (const double elevation_deg : elevations_deg) {
    const double correction_deg = std::data(corrections_deg)[lasers.size() % corrections_deg.size()];
    lasers.push_back(
        {static_cast<float>(Radians(elevation_deg)), static_cast<float>(Radians(correction_deg))});
  }
  model.lasers = WithVerticalOffsets(lasers, model.focal_distance_m);
  return model;
}

// Channels fire in `groups` that fire one after the other; `within_us` has the times within a group.
auto FiringTimes(std::size_t groups, float group_period_us, std::initializer_list<float> within_us) {
  decltype(LidarModel::firing_times_us) times_us;
  for (std::size_t group = 0; group < groups; ++group) {
    for (const float offset_us : within_us) times_us.push_back(group_period_us * group + offset_us);
  }
  return times_us;
}

// The same again for as many channels more, `later_us` later.
auto Twice(decltype(LidarModel::firing_times_us) times_us, float later_us) {
  for (std::size_t channel = 0, count = times_us.size(); channel < count; ++channel) {
    times_us.push_back(times_us[channel] + later_us);
  }
  return times_us;
}

LidarModel Puck(std::string_view name, std::uint8_t product, std::uint8_t old_firmware_product) {
  return {.name = name,
          .product = product,
          .old_firmware_product = old_firmware_product,
          .distance_unit_m = 0.002F,
          .step_period_us = 110.592,
          .firing_times_us = Twice(FiringTimes(16, 2.304F, {0}), 55.296F),
          .focal_distance_m = 0.04191F};
}

LidarModel Vlp16() {
  return WithLasers(Puck("vlp-16", 0x22, 0x21),
                    {-15, 1, -13, 3, -11, 5, -9, 7, -7, 9, -5, 11, -3, 13, -1, 15});
}

LidarModel PuckLite() {
  LidarModel model = Vlp16();
  model.twin = model.name;
  model.name = "puck-lite";
  return model;
}

LidarModel PuckHiRes() {
  return WithLasers(Puck("puck-hi-res", 0x24, 0x24), {-10, 0.667, -8.667, 2, -7.333, 3.333, -6, 4.667,  //
                                                      -4.667, 6, -3.333, 7.333, -2, 8.667, -0.667, 10});
}

LidarModel Vlp32c() {
  return WithLasers({.name = "vlp-32c",
                     .product = 0x28,
                     .distance_unit_m = 0.004F,
                     .step_period_us = 55.296,
                     .firing_times_us = FiringTimes(16, 2.304F, {0, 0}),
                     .focal_distance_m = 0.0424F},
                    {-25,    -1,    -1.667, -15.639, -11.31, 0,     -0.667, -8.843,  //
                     -7.254, 0.333, -0.333, -6.148,  -5.333, 1.333, 0.667,  -4,      //
                     -4.667, 1.667, 1,      -3.667,  -3.333, 3.333, 2.333,  -2.667,  //
                     -3,     7,     4.667,  -2.333,  -2,     15,    10.333, -1.333},
                    {-1.4, 4.2, -1.4, 1.4, -1.4, 1.4, -4.2, 1.4,  //
                     -1.4, 4.2, -1.4, 1.4, -4.2, 1.4, -4.2, 1.4,  //
                     -1.4, 4.2, -1.4, 4.2, -4.2, 1.4, -1.4, 1.4,  //
                     -1.4, 1.4, -1.4, 4.2, -4.2, 1.4, -1.4, 1.4});
}

LidarModel Hdl32e() {
  return WithLasers({.name = "hdl-32e",
                     .product = 0x21,
                     .distance_unit_m = 0.002F,
                     .step_period_us = 46.08,
                     .firing_times_us = FiringTimes(32, 1.152F, {0}),
                     .focal_distance_m = 0.02883F},
                    {-30.67, -9.33, -29.33, -8,    -28,    -6.67, -26.67, -5.33,  //
                     -25.33, -4,    -24,    -2.67, -22.67, -1.33, -21.33, 0,      //
                     -20,    1.33,  -18.67, 2.67,  -17.33, 4,     -16,    5.33,   //
                     -14.67, 6.67,  -13.33, 8,     -12,    9.33,  -10.67, 10.67});
}

// Its two banks have the same timing: eight groups of four lasers.
LidarModel Hdl64e(Framing framing, double step_period_us, float group_period_us,
                  std::initializer_list<float> within_us) {
  return {.name = "hdl-64e",
          .framing = framing,
          .distance_unit_m = 0.002F,
          .step_period_us = step_period_us,
          .firing_times_us = Twice(FiringTimes(8, group_period_us, within_us), 0)};
}

// A step has 20 slots. Eight lasers fire in each, and the two after each half are idle.
LidarModel Vls128() {
  constexpr float kSlotUs = 55.3F / 20;
  return WithLasers(
      {.name = "vls-128",
       .framing = Framing::kFourBanks,
       .product = 0xA1,
       .distance_unit_m = 0.004F,
       .step_period_us = 20 * kSlotUs,
       .period_spread = 0.05,
       .firing_times_us = Twice(FiringTimes(8, kSlotUs, {0, 0, 0, 0, 0, 0, 0, 0}), 10 * kSlotUs),
       .focal_distance_m = 0.05863F},
      {-11.742, -1.99,   3.4,    -5.29,  -0.78, 4.61,    -4.08,   1.31,     //
       -6.5,    -1.11,   4.28,   -4.41,  0.1,   6.48,    -3.2,    2.19,     //
       -3.86,   1.53,    -9.244, -1.77,  2.74,  -5.95,   -0.56,   4.83,     //
       -2.98,   2.41,    -6.28,  -0.89,  3.62,  -5.07,   0.32,    7.58,     //
       -0.34,   5.18,    -3.64,  1.75,   -25,   -2.43,   2.96,    -5.73,    //
       0.54,    9.7,     -2.76,  2.63,   -7.65, -1.55,   3.84,    -4.85,    //
       3.18,    -5.51,   -0.12,  5.73,   -4.3,  1.09,    -16.042, -2.21,    //
       4.06,    -4.63,   0.76,   15,     -3.42, 1.97,    -6.85,   -1.33,    //
       -5.62,   -0.23,   5.43,   -3.53,  0.98,  -19.582, -2.32,   3.07,     //
       -4.74,   0.65,    11.75,  -2.65,  1.86,  -7.15,   -1.44,   3.95,     //
       -2.1,    3.29,    -5.4,   -0.01,  4.5,   -4.19,   1.2,     -13.565,  //
       -1.22,   4.17,    -4.52,  0.87,   6.08,  -3.31,   2.08,    -6.65,    //
       1.42,    -10.346, -1.88,  3.51,   -6.06, -0.67,   4.72,    -3.97,    //
       2.3,     -6.39,   -1,     4.39,   -5.18, 0.21,    6.98,    -3.09,    //
       4.98,    -3.75,   1.64,   -8.352, -2.54, 2.85,    -5.84,   -0.45,    //
       8.43,    -2.87,   2.52,   -6.17,  -1.66, 3.73,    -4.96,   0.43},
      {-6.354, -4.548, -2.732, -0.911, 0.911, 2.732, 4.548, 6.354});
}

}  // namespace

std::span<const LidarModel> LidarModels() {
  static const std::array models{
      Vlp16(),
      PuckLite(),
      PuckHiRes(),
      Vlp32c(),
      Hdl32e(),
      Hdl64e(Framing::kTwoBanks, 48, 6, {0, 1.26F, 2.46F, 3.66F}),    // S2
      Hdl64e(Framing::kTwoBanks, 57.6, 7.2F, {0, 1.3F, 2.5F, 3.7F}),  // S3
      Hdl64e(Framing::kUnevenBanks, 32, 0, {0, 0, 0, 0}),  // The first, whose timing is not published.
      Vls128(),
  };
  return models;
}

}  // namespace lookout
