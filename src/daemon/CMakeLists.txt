lookout_library(daemon USES lookout::config lookout::record lookout::store lookout::video Threads::Threads
  HIDES lookout::teacher lookout::wire fmt::fmt PkgConfig::systemd spdlog::spdlog)
target_compile_definitions(lookout_daemon PRIVATE LOOKOUT_VERSION="${PROJECT_VERSION}")
add_subdirectory(main)
