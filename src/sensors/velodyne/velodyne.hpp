#pragma once

#include "sensors/common/maker.hpp"

namespace lookout {

const Maker& Velodyne();

}  // namespace lookout
