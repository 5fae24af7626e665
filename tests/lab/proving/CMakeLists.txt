lookout_tests(proving USES lookout::proving)
