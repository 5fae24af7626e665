#pragma once

#include "io/config/key_options.hpp"
#include "io/text/yaml_reader.hpp"

namespace lookout {

// Opens no file, so that a recording is replayed without them.
KeyOptions ReadKeys(const YamlValue& value);

}  // namespace lookout
