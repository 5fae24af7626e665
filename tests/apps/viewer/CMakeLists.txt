lookout_tests(viewer USES lookout::viewer)
