#pragma once

#include <stdexcept>

namespace lookout {

// Wrong usage, configuration or input: something the user can mend. The message names the cause, and the
// program ends with status 2. Bad sensor data is never thrown; it is counted.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lookout
