lookout_tests(ouster WITHOUT_PIPELINE USES lookout::ouster fmt::fmt)
