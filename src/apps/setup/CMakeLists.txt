lookout_library(setup
  USES lookout::config lookout::perception lookout::velodyne lookout::video
  HIDES lookout::base lookout::capture lookout::client lookout::daemon lookout::host lookout::segmentation
    lookout::wire lookout::zones fmt::fmt nanoflann::nanoflann PkgConfig::pcap)
