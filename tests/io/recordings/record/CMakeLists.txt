lookout_tests(record USES lookout::capture lookout::record)
target_compile_definitions(record_tests PRIVATE FORMAT_1="${CMAKE_CURRENT_SOURCE_DIR}/format_1.mcap")
