lookout_library(capture
  USES lookout::base lookout::config lookout::geometry lookout::lidars lookout::motion lookout::perception
    lookout::text lookout::velodyne lookout::video
  HIDES lookout::host lookout::mcap lookout::proto lookout::record lookout::teacher lookout::wire
    PkgConfig::lzf PkgConfig::pcap PkgConfig::sqlite fmt::fmt)
