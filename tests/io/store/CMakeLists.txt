lookout_tests(store USES lookout::store)
target_compile_definitions(store_tests PRIVATE FORMAT_1="${CMAKE_CURRENT_SOURCE_DIR}/format_1.learned")
# For failures to be injected.
target_link_options(store_tests PRIVATE LINKER:--wrap=fsync)
