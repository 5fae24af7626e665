lookout_tests(video USES lookout::video)
