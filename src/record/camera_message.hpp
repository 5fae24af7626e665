#pragma once

#include <optional>

#include "lookout/v1/recording.pb.h"
#include "perception/inputs.hpp"

namespace lookout {

v1::RecordedInput::CameraReport ToMessage(const CameraReport& report);

// Nothing if a value is impossible.
std::optional<CameraReport> ToReport(const v1::RecordedInput::CameraReport& message, Instant arrival);

}  // namespace lookout
