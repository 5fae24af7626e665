# Outside programs link this, so it is laid out as it is installed, and links nothing of the core.
# Of the other folders it includes input_error.hpp alone.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

lookout_folder_sources(sources)
add_library(lookout_client STATIC ${sources})
add_library(lookout::client ALIAS lookout_client)
add_library(Lookout::client ALIAS lookout_client)

set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${root}/lookout)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/lookout/client SYMBOLIC)
target_include_directories(lookout_client PUBLIC $<BUILD_INTERFACE:${root}> PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(lookout_client PUBLIC lookout_proto PRIVATE cppzmq Threads::Threads)
target_compile_features(lookout_client INTERFACE cxx_std_17)
set_target_properties(lookout_client PROPERTIES EXPORT_NAME client POSITION_INDEPENDENT_CODE ON)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Lookout)
write_basic_package_version_file(LookoutConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS lookout_client lookout_proto EXPORT LookoutTargets
  ARCHIVE COMPONENT dev INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT LookoutTargets NAMESPACE Lookout:: DESTINATION ${package} COMPONENT dev)
install(FILES LookoutConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/LookoutConfigVersion.cmake
  DESTINATION ${package} COMPONENT dev)
install(FILES client.hpp keys.hpp odometry_publisher.hpp reading.hpp
  cause_words.hpp grid_client.hpp
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lookout/client COMPONENT dev)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto/lookout ${PROJECT_BINARY_DIR}/proto/lookout
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT dev
  FILES_MATCHING PATTERN *.proto PATTERN *.pb.h PATTERN __pycache__ EXCLUDE)
