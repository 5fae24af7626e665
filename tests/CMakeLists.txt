find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

lookout_precompile(test_headers HEADERS <gmock/gmock.h> <rapidcheck.h> USES GTest::gmock
  OPTIONS ${LOOKOUT_TEST_OPTIMISATION})
add_subdirectory(support)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt" "")
list(REMOVE_ITEM suites support)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
