lookout_library(capture USES lookout::perception HIDES PkgConfig::pcap fmt::fmt)
