lookout_tests(config USES lookout::config)
target_compile_definitions(config_tests PRIVATE EXAMPLE_CONFIG="${PROJECT_SOURCE_DIR}/etc/lookout.yaml")
