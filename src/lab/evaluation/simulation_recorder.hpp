#pragma once

#include <filesystem>

#include "io/recordings/capture/draft_file.hpp"
#include "io/recordings/record/recording_writer.hpp"
#include "lab/simulation/simulation.hpp"

namespace lookout {

// Writes a simulation's readings as one of Lookout's own recordings. A file that is already at the path stays
// as it is until `Close` has succeeded.
class SimulationRecorder {
 public:
  SimulationRecorder(const std::filesystem::path& path, const Config& config);

  void Write(const Simulation::Reading& reading, Instant arrival);
  void WriteConfirmation(Instant time);
  void Close();

 private:
  void WriteInput(Instant time);

  DraftFile draft_;
  RecordingWriter writer_;
  v1::RecordedInput input_;
};

}  // namespace lookout
