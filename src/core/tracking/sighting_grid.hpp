#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/tracking/sighting.hpp"

namespace lookout {

// Finds the sightings near a place, in a time that does not grow with those elsewhere.
class SightingGrid {
 public:
  explicit SightingGrid(std::size_t capacity);

  void Fill(std::span<const Sighting> sightings);

  // Up to `most` of those whose boxes may overlap `area_m`, each once. Valid until the next call.
  std::span<const std::uint32_t> Near(const Eigen::AlignedBox2d& area_m, std::size_t most);

 private:
  struct Entry {
    std::uint32_t sighting = 0;
    std::uint32_t next = 0;  // In the same cell; entry 0 ends every list.
  };
  struct Item {
    Eigen::AlignedBox2d area_m;
    std::uint32_t query = 0;  // The latest to come across it.
  };

  std::vector<std::uint32_t> first_entries_;  // By cell.
  std::vector<Entry> entries_;
  std::vector<Item> items_;
  std::vector<std::uint32_t> found_;
  Eigen::AlignedBox2d area_m_;
  std::uint32_t query_ = 0;
};

}  // namespace lookout
