lookout_library(mcap USES lookout::base HIDES PkgConfig::lz4 PkgConfig::zlib PkgConfig::zstd fmt::fmt)
