lookout_library(record
  USES lookout::base lookout::config lookout::mcap lookout::perception lookout::proto
  HIDES lookout::classification PkgConfig::zstd fmt::fmt)
target_compile_definitions(lookout_record PRIVATE LOOKOUT_VERSION="${PROJECT_VERSION}")
