lookout_tests(baselines USES lookout::baselines)
