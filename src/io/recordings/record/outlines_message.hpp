#pragma once

#include <optional>

#include "core/perception/options.hpp"
#include "core/perception/outlines.hpp"
#include "lookout/v1/recording.pb.h"

namespace lookout {

Outlines OutlinesOf(const PerceptionOptions& options);

v1::RecordedOutlines ToMessage(const Outlines& outlines);

// Nothing if a value is impossible.
std::optional<Outlines> ToOutlines(const v1::RecordedOutlines& message);

bool AreSame(const v1::RecordedOutlines& one, const v1::RecordedOutlines& other);

}  // namespace lookout
