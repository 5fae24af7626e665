cmake_minimum_required(VERSION 3.22)
project(Lookout VERSION 0.1.0 DESCRIPTION "Real-time lidar perception for robots" LANGUAGES CXX)

include(cmake/targets.cmake)
if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/client_only.cmake)
  return()
endif()

option(LOOKOUT_TESTS "Build the tests" ON)
set(LOOKOUT_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(proto)
add_subdirectory(src)
add_subdirectory(examples)
if(LOOKOUT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/packaging.cmake)
