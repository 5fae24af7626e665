lookout_library(capture USES lookout::config lookout::mcap lookout::perception lookout::video
  HIDES lookout::record lookout::teacher lookout::wire PkgConfig::lzf PkgConfig::pcap PkgConfig::sqlite fmt::fmt)
