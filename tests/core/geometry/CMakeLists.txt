lookout_tests(geometry USES lookout::geometry)
