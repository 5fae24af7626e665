lookout_library(daemon
  USES lookout::base lookout::config lookout::host lookout::learning lookout::lidars lookout::perception
    lookout::rays lookout::record lookout::store lookout::video lookout::wire Threads::Threads
    lookout::map lookout::zones
  HIDES lookout::client lookout::proto lookout::teacher fmt::fmt PkgConfig::systemd spdlog::spdlog)
target_compile_definitions(lookout_daemon PRIVATE LOOKOUT_VERSION="${PROJECT_VERSION}")
add_subdirectory(main)
