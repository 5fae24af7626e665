find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

lookout_precompile(test_headers HEADERS <gmock/gmock.h> <rapidcheck.h> USES GTest::gmock
  OPTIONS ${LOOKOUT_TEST_OPTIMISATION})
add_subdirectory(support)

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "^(CMakeLists.txt|support/|faults/.*/|peers/.*/)")  # The last two add their own.
list(TRANSFORM suites REPLACE "/CMakeLists.txt" "")
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
