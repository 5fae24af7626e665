lookout_library(navigation USES lookout::geometry)
lookout_embed(built_in.policy IN built_in_policy.cpp)
