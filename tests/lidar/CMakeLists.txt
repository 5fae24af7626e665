lookout_tests(lidar USES lookout::lidar)
