#pragma once

#include <string>

#include "io/store/state_folder.hpp"

// What `lookout model show` prints.
namespace lookout {

std::string DescribeInWords(const StateFolder& folder, const StoredKnowledge& stored);
std::string DescribeAsJson(const StateFolder& folder, const StoredKnowledge& stored);

}  // namespace lookout
