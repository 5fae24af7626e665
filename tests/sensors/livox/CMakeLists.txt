lookout_tests(livox WITHOUT_PIPELINE USES lookout::livox)
