lookout_tests(classification USES lookout::classification)
