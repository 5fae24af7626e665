lookout_library(record USES lookout::config lookout::mcap lookout::proto HIDES PkgConfig::zstd fmt::fmt)
