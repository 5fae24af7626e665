lookout_tests(setup USES lookout::daemon lookout::setup)
