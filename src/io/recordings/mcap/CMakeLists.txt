lookout_library(mcap
  USES lookout::base lookout::host
  HIDES PkgConfig::lz4 PkgConfig::zlib PkgConfig::zstd fmt::fmt)
