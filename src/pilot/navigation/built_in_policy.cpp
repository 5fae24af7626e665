#include "core/base/embedded_file.hpp"
#include "pilot/navigation/policy.hpp"

LOOKOUT_EMBED(lookout_built_in_policy);

namespace lookout {

Policy BuiltInPolicy() { return ParsePolicy({lookout_built_in_policy_begin, lookout_built_in_policy_end}); }

}  // namespace lookout
