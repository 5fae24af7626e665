lookout_library(setup USES lookout::capture
  HIDES lookout::daemon lookout::wire fmt::fmt nanoflann::nanoflann PkgConfig::pcap)
