#pragma once

#include "sensors/common/maker.hpp"

namespace lookout {

const Maker& Livox();

}  // namespace lookout
