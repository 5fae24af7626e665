#include "io/recordings/record/camera_message.hpp"

namespace lookout {
namespace {

bool ReadDirections(const google::protobuf::RepeatedField<std::uint32_t>& numbers, Directions& directions) {
  for (const std::uint32_t number : numbers) {
    if (number >= kDirectionCount) return false;
    directions.set(number);
  }
  return true;
}

}  // namespace

v1::RecordedInput::CameraReport ToMessage(const CameraReport& report) {
  v1::RecordedInput::CameraReport message;
  message.set_camera(report.camera);
  message.set_state(static_cast<std::uint32_t>(report.state));
  message.set_delay_ns((report.arrival - report.captured).count());
  for (std::uint32_t i = 0; i < kDirectionCount; ++i) {
    if (report.view.judged[i]) message.add_judged(i);
    if (report.view.veiled[i]) message.add_veiled(i);
  }
  return message;
}

std::optional<CameraReport> ToReport(const v1::RecordedInput::CameraReport& message, Instant arrival) {
  if (message.delay_ns() < 0 || message.state() > static_cast<std::uint32_t>(CameraState::kLate))
    return std::nullopt;
  CameraReport report{.camera = message.camera(),
                      .state = static_cast<CameraState>(message.state()),
                      .captured = arrival - Duration(message.delay_ns()),
                      .arrival = arrival};
  if (!ReadDirections(message.judged(), report.view.judged) ||
      !ReadDirections(message.veiled(), report.view.veiled)) {
    return std::nullopt;
  }
  return report;
}

}  // namespace lookout
