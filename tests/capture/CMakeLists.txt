lookout_tests(capture USES lookout::capture)
