# Vocabulary
add_subdirectory(base)
add_subdirectory(geometry)

# Stages
add_subdirectory(lidar)
add_subdirectory(camera)
add_subdirectory(smoke)
add_subdirectory(segmentation)
add_subdirectory(classification)
add_subdirectory(tracking)
add_subdirectory(motion)
add_subdirectory(zones)
add_subdirectory(prediction)
add_subdirectory(learning)

# Composition
add_subdirectory(perception)

# Edges
add_subdirectory(store)
add_subdirectory(config)
add_subdirectory(video)
add_subdirectory(teacher)
add_subdirectory(mcap)
add_subdirectory(capture)
add_subdirectory(client)
add_subdirectory(wire)
add_subdirectory(record)

# Desk only
add_subdirectory(simulation)
add_subdirectory(baselines)
add_subdirectory(evaluation)
add_subdirectory(training)
add_subdirectory(viewer)
add_subdirectory(setup)
add_subdirectory(navigation)
add_subdirectory(trials)

# Programs
add_subdirectory(daemon)
add_subdirectory(tool)
add_subdirectory(pilot)
