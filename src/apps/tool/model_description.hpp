#pragma once

#include <string>

#include "io/store/state_folder.hpp"

// What `lookout model show` prints.
namespace lookout {

std::string DescribeInWords(const StateFolder& folder, const StoredLearnedState& stored);
std::string DescribeAsJson(const StateFolder& folder, const StoredLearnedState& stored);

}  // namespace lookout
