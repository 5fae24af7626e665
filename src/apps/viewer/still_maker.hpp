#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "apps/viewer/frame_writer.hpp"
#include "io/config/config.hpp"

namespace lookout {

// A recording, made into one still a turn as they are asked for.
class StillMaker {
 public:
  struct Still {
    double time_s = 0;  // From the recording's start.
    Scenery scenery;
  };

  // The pipeline is not run on what comes before `from_s`. The arguments must outlive it. Throws InputError.
  StillMaker(const std::filesystem::path& input, const Config& config, double from_s);
  StillMaker& operator=(StillMaker&&) noexcept;
  ~StillMaker();

  // Nothing at the end. Stills before `wanted_from_s` have no scenery. Throws InputError.
  std::optional<Still> Next(double wanted_from_s);

  // An estimate until the end.
  [[nodiscard]] double length_s() const;

  // At the end: of the parts that were not played.
  [[nodiscard]] std::vector<std::string> Warnings() const;

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

}  // namespace lookout
