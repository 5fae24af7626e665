lookout_library(record USES lookout::config lookout::mcap lookout::proto HIDES PkgConfig::zstd fmt::fmt)
target_compile_definitions(lookout_record PRIVATE LOOKOUT_VERSION="${PROJECT_VERSION}")
