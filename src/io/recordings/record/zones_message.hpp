#pragma once

#include <optional>

#include "core/perception/options.hpp"
#include "core/perception/zones_update.hpp"
#include "lookout/v1/recording.pb.h"

namespace lookout {

ZonesAndBody ZonesAndBodyOf(const PerceptionOptions& options);

v1::RecordedOutlines ToMessage(const ZonesAndBody& outlines);

// Nothing if a value is impossible.
std::optional<ZonesAndBody> ToZonesAndBody(const v1::RecordedOutlines& message);

bool AreSame(const v1::RecordedOutlines& one, const v1::RecordedOutlines& other);

}  // namespace lookout
