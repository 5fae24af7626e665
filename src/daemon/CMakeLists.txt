lookout_library(daemon USES lookout::config lookout::store lookout::video Threads::Threads
  HIDES lookout::record lookout::teacher lookout::wire fmt::fmt PkgConfig::systemd spdlog::spdlog)
target_compile_definitions(lookout_daemon PRIVATE LOOKOUT_VERSION="${PROJECT_VERSION}")
add_subdirectory(main)
