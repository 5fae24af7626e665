# `lookout replay` alone. The rest of the tool would add minutes to a cross build.
set(sources playback progress_bar replay_command replay_learning replay_summary snapshot_table standard_output)
list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/apps/tool/\\0.cpp")
add_executable(replay_only EXCLUDE_FROM_ALL replay_main.cpp ${sources})
target_compile_definitions(replay_only PRIVATE LOOKOUT_VERSION="${PROJECT_VERSION}")
target_link_libraries(replay_only PRIVATE lookout::capture lookout::daemon lookout::store lookout::wire CLI11::CLI11 fmt::fmt)
lookout_use_precompiled(replay_only common_headers)
