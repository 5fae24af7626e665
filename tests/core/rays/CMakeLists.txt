lookout_tests(rays USES lookout::rays lookout::velodyne)
