lookout_tests(perception USES lookout::perception)
