# The pipeline and its stages. They know no socket, thread, clock, file, YAML or Protobuf.
add_subdirectory(core/base)
add_subdirectory(core/geometry)
add_subdirectory(core/rays)
add_subdirectory(core/camera)
add_subdirectory(core/smoke)
add_subdirectory(core/segmentation)
add_subdirectory(core/classification)
add_subdirectory(core/tracking)
add_subdirectory(core/map)
add_subdirectory(core/motion)
add_subdirectory(core/zones)
add_subdirectory(core/prediction)
add_subdirectory(core/learning)
add_subdirectory(core/perception)

# One folder a maker, and the camera.
add_subdirectory(sensors/common)
add_subdirectory(sensors/velodyne)
add_subdirectory(sensors/ouster)
add_subdirectory(sensors/livox)
add_subdirectory(sensors/lidars)
add_subdirectory(sensors/camera/video)
add_subdirectory(sensors/camera/teacher)

# Configuration, the wire, recordings and the model store.
add_subdirectory(io/host)
add_subdirectory(io/text)
add_subdirectory(io/config)
add_subdirectory(io/store)
add_subdirectory(io/wire)
add_subdirectory(io/recordings/mcap)
add_subdirectory(io/recordings/record)
add_subdirectory(io/recordings/capture)

# What a vehicle's controller is built from.
add_subdirectory(client)
add_subdirectory(pilot/navigation)
add_subdirectory(pilot)

# Simulation, training and evaluation. Never linked into the daemon.
add_subdirectory(lab/simulation)
add_subdirectory(lab/baselines)
add_subdirectory(lab/evaluation)
add_subdirectory(lab/training)
add_subdirectory(lab/trials)
add_subdirectory(lab/proving)

# The programs.
add_subdirectory(apps/daemon)
add_subdirectory(apps/viewer)
add_subdirectory(apps/setup)
add_subdirectory(apps/tool)
