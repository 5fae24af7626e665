set(protos
  lookout/v1/confirmation.proto lookout/v1/grid.proto
  lookout/v1/detections.proto lookout/v1/odometry.proto lookout/v1/recording.proto lookout/v1/snapshot.proto
  lookout/v1/stream.proto lookout/v1/command.proto)

add_library(lookout_proto STATIC ${protos})
set_target_properties(lookout_proto PROPERTIES UNITY_BUILD OFF)  # Generated sources repeat their static names.
set_target_properties(lookout_proto PROPERTIES EXPORT_NAME proto POSITION_INDEPENDENT_CODE ON)
protobuf_generate(TARGET lookout_proto)
target_include_directories(lookout_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(lookout_proto PUBLIC protobuf::libprotobuf)
add_library(lookout::proto ALIAS lookout_proto)

# lookout.v1.snapshot_pb2 and the others, for running the Python client from its sources.
protobuf_generate(LANGUAGE python OUT_VAR python_modules PROTOS ${protos})
add_custom_target(lookout_proto_python ALL DEPENDS ${python_modules})
