lookout_tests(evaluation USES lookout::evaluation)
