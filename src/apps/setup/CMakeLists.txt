lookout_library(setup
  USES lookout::config lookout::perception lookout::rays lookout::video
  HIDES lookout::base lookout::capture lookout::client lookout::daemon lookout::host lookout::lidars
    lookout::segmentation lookout::velodyne lookout::wire lookout::zones fmt::fmt nanoflann::nanoflann
    PkgConfig::pcap)
