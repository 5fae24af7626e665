lookout_library(prediction USES lookout::base lookout::geometry lookout::tracking)
lookout_embed(built_in.model IN built_in_path_model.cpp)
