lookout_library(viewer
  USES lookout::camera lookout::client lookout::config lookout::host lookout::perception lookout::video
    Threads::Threads
  HIDES lookout::base lookout::capture lookout::lidars lookout::proto lookout::record lookout::wire fmt::fmt)

# The page is built into the program, and with it the distribution's three.js.
find_path(THREE_JS_FOLDER three.min.js PATHS /usr/share/javascript/three REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(GLOB page_files CONFIGURE_DEPENDS web/*.html web/*.css web/*.js web/*.svg)
list(APPEND page_files ${THREE_JS_FOLDER}/three.min.js ${THREE_JS_FOLDER}/examples/js/controls/OrbitControls.js)
foreach(path IN LISTS page_files)
  get_filename_component(name ${path} NAME)
  string(MAKE_C_IDENTIFIER page_${name} symbol)
  string(APPEND embeddings "LOOKOUT_EMBED_FILE(${symbol}, \"${path}\");\n")
  string(APPEND table "  {\"/${name}\", {${symbol}_begin, ${symbol}_end}},\\\n")
endforeach()
file(CONFIGURE OUTPUT include/page_files.inc CONTENT "${embeddings}#define LOOKOUT_PAGE_FILES \\\n${table}\n")
set_source_files_properties(page_files.cpp PROPERTIES OBJECT_DEPENDS "${page_files}" SKIP_UNITY_BUILD_INCLUSION ON)

# Beast takes longer to compile than all the rest, and needs none of it.
set_source_files_properties(web_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O1)
