lookout_library(test_support USES lookout::lidars lookout::livox lookout::ouster lookout::perception lookout::velodyne lookout::simulation GTest::gmock rapidcheck)
