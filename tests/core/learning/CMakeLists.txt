lookout_tests(learning USES lookout::training)
