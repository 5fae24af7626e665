lookout_library(test_support USES lookout::perception lookout::simulation GTest::gmock rapidcheck)
