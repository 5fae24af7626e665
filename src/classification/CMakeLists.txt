lookout_library(classification USES lookout::segmentation HIDES PkgConfig::highway)

set(model ${CMAKE_CURRENT_SOURCE_DIR}/built_in.model)
set_source_files_properties(built_in_model.cpp PROPERTIES
  COMPILE_DEFINITIONS LOOKOUT_MODEL_FILE="${model}" OBJECT_DEPENDS ${model} SKIP_UNITY_BUILD_INCLUSION ON)
