lookout_tests(segmentation USES lookout::segmentation)
