lookout_library(daemon
  USES lookout::base lookout::config lookout::host lookout::learning lookout::lidars lookout::perception
    lookout::map lookout::proto lookout::rays lookout::record lookout::store lookout::video lookout::wire lookout::zones
    Threads::Threads
  HIDES lookout::client lookout::teacher fmt::fmt PkgConfig::systemd spdlog::spdlog)
target_compile_definitions(lookout_daemon PRIVATE LOOKOUT_VERSION="${PROJECT_VERSION}")
add_subdirectory(main)
