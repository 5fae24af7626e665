lookout_tests(mcap USES lookout::mcap)
