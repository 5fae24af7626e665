#pragma once

#include <optional>

#include "core/perception/inputs.hpp"
#include "lookout/v1/recording.pb.h"

namespace lookout {

v1::RecordedInput::CameraReport ToMessage(const CameraReport& report);

// Nothing if a value is impossible.
std::optional<CameraReport> ToReport(const v1::RecordedInput::CameraReport& message, Instant arrival);

}  // namespace lookout
