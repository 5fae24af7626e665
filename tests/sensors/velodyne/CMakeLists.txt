lookout_tests(velodyne USES lookout::velodyne)
