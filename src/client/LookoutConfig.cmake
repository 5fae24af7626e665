# Gives the target Lookout::client.
include(CMakeFindDependencyMacro)
find_dependency(cppzmq)
find_dependency(Protobuf)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/LookoutTargets.cmake)
