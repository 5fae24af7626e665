lookout_library(classification
  USES lookout::base lookout::geometry lookout::segmentation
  HIDES PkgConfig::highway)
lookout_embed(built_in.model IN built_in_model.cpp)
