lookout_tests(training USES lookout::training)
