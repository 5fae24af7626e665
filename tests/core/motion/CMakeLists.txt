lookout_tests(motion USES lookout::capture lookout::motion lookout::proving)
