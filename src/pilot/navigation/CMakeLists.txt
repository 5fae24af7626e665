lookout_library(navigation HIDES lookout::base lookout::geometry lookout::host)
lookout_embed(built_in.policy IN built_in_policy.cpp)
