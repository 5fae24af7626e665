# This folder also builds alone, against an installed Lookout.
if(NOT TARGET Lookout::client)
  cmake_minimum_required(VERSION 3.22)
  project(LookoutExamples LANGUAGES CXX)
  find_package(Lookout REQUIRED)
endif()

add_executable(example_controller controller.cpp)
target_link_libraries(example_controller PRIVATE Lookout::client)
