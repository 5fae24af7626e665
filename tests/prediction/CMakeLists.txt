lookout_tests(prediction USES lookout::evaluation)
