lookout_library(learning USES lookout::classification HIDES ${LIBSVM_LIBRARY})

set(samples ${CMAKE_CURRENT_SOURCE_DIR}/reference.samples)
set_source_files_properties(reference_set.cpp PROPERTIES
  COMPILE_DEFINITIONS LOOKOUT_REFERENCE_FILE="${samples}" OBJECT_DEPENDS ${samples} SKIP_UNITY_BUILD_INCLUSION ON)
