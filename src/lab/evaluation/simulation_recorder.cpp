#include "lab/evaluation/simulation_recorder.hpp"

#include "io/wire/odometry_message.hpp"

namespace lookout {

SimulationRecorder::SimulationRecorder(const std::filesystem::path& path, const Config& config)
    : draft_(path), writer_({.path = draft_.path(), .is_one_file = true}, SetupFor(config, 1, {}), {}) {}

void SimulationRecorder::Write(const Simulation::Reading& reading, Instant arrival) {
  if (const auto* const sample = std::get_if<OdometrySample>(&reading)) {
    *input_.mutable_odometry() = ToMessage(*sample);
  } else if (const auto* const imu = std::get_if<ImuSample>(&reading)) {
    *input_.mutable_imu() = ToMessage(*imu);
  } else {
    const SimulatedPacket& packet = *std::get<const SimulatedPacket*>(reading);
    input_.mutable_datagram()->set_lidar(packet.lidar);
    input_.mutable_datagram()->set_payload(packet.bytes.data(), packet.bytes.size());
  }
  WriteInput(arrival);
}

void SimulationRecorder::WriteConfirmation(Instant time) {
  input_.mutable_confirmation();
  WriteInput(time);
}

void SimulationRecorder::WriteInput(Instant time) {
  input_.set_monotonic_ns(time.time_since_epoch().count());
  writer_.Write(input_);
  input_.set_number(input_.number() + 1);
}

void SimulationRecorder::Close() {
  writer_.Close();
  draft_.Commit();
}

}  // namespace lookout
