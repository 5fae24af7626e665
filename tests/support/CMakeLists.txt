lookout_library(test_support USES GTest::gmock rapidcheck)
