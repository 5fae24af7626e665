lookout_library(capture USES lookout::mcap lookout::perception HIDES PkgConfig::pcap fmt::fmt)
