lookout_library(simulation
  USES lookout::base lookout::camera lookout::geometry lookout::motion lookout::rays lookout::text
  HIDES lookout::common lookout::livox lookout::ouster lookout::velodyne fmt::fmt)

set(built_in_scene_file ${PROJECT_SOURCE_DIR}/etc/scenes/square.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${built_in_scene_file})
file(READ ${built_in_scene_file} built_in_scene)
file(CONFIGURE OUTPUT include/built_in_scene.inc CONTENT "R\"yaml(@built_in_scene@)yaml\"\n" @ONLY)
