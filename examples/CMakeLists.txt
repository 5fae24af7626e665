add_executable(example_subscriber subscriber.cpp)
target_link_libraries(example_subscriber PRIVATE lookout::proto cppzmq)
