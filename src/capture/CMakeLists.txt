lookout_library(capture USES lookout::config lookout::mcap lookout::perception
  HIDES PkgConfig::lzf PkgConfig::pcap PkgConfig::sqlite fmt::fmt)
