lookout_tests(record USES lookout::capture lookout::record)
