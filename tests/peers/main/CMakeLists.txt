lookout_program(peer_benchmark USES lookout::peers)
add_dependencies(peer_benchmark camera_benchmark)
