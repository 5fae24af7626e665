lookout_tests(mcap USES lookout::mcap PkgConfig::lz4)
