lookout_library(camera USES lookout::base lookout::geometry HIDES PkgConfig::highway)
lookout_embed(built_in.model IN built_in_smoke_model.cpp)
