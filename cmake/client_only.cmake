# What another project gets from FetchContent or add_subdirectory: Lookout::client, with none of the daemon's
# dependencies and none of our compiler options.
set(CMAKE_CXX_STANDARD 20)
find_package(cppzmq REQUIRED)
find_package(Protobuf REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(proto)
add_subdirectory(src/client)
