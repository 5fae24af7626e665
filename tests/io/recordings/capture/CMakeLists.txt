lookout_tests(capture USES lookout::capture PkgConfig::lzf PkgConfig::sqlite)
