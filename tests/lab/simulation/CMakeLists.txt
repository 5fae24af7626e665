lookout_tests(simulation USES lookout::simulation)
