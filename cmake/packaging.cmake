# What `cmake --install` installs, and the Debian packages that `cpack` makes of it. Each install component
# is one package. The target `packaged` builds all that they hold.
include(GNUInstallDirs)

set(module_dir lib/lookout)  # Where the programs look, from the folder above their own.
set(completion_dir ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
set(packaging_dir ${PROJECT_SOURCE_DIR}/packaging)
set(doc_dir ${CMAKE_INSTALL_DATADIR}/doc/lookout)
add_custom_target(packaged)

# With its manual page and completion, which both come from its --help.
function(lookout_install_program program component)
  install(TARGETS ${program} COMPONENT ${component})
  install(FILES packaging/completion.bash DESTINATION ${completion_dir} RENAME ${program} COMPONENT ${component})

  set(page ${PROJECT_BINARY_DIR}/${program}.1)
  add_custom_command(OUTPUT ${page}.gz DEPENDS ${program} ${packaging_dir}/man-page VERBATIM
    COMMAND ${packaging_dir}/man-page ${program} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}> > ${page}
    COMMAND gzip -9nf ${page})
  add_custom_target(${program}_man_page ALL DEPENDS ${page}.gz)
  add_dependencies(packaged ${program}_man_page)
  install(FILES ${page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
endfunction()

# lookout_package(COMPONENT NAME SUMMARY [PROGRAMS ...] [MODULES ...] [DEPENDS ...])
# DEPENDS is for what is needed besides the libraries that its binaries link, which are found by themselves.
macro(lookout_package component name summary)
  cmake_parse_arguments(arg "" "" "PROGRAMS;MODULES;DEPENDS" ${ARGN})
  foreach(program IN LISTS arg_PROGRAMS)
    lookout_install_program(${program} ${component})
  endforeach()
  foreach(module IN LISTS arg_MODULES)
    install(TARGETS ${module} DESTINATION ${module_dir} COMPONENT ${component})
    add_dependencies(packaged ${module})
  endforeach()
  install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${name} RENAME copyright COMPONENT ${component})

  list(APPEND CPACK_COMPONENTS_ALL ${component})
  string(TOUPPER ${component} key)
  set(CPACK_DEBIAN_${key}_PACKAGE_NAME ${name})
  set(CPACK_DEBIAN_${key}_DESCRIPTION "${summary}")
  list(JOIN arg_DEPENDS ", " CPACK_DEBIAN_${key}_PACKAGE_DEPENDS)
endmacro()

set(this_release "lookout (= ${PROJECT_VERSION})")
lookout_package(daemon lookout "The daemon, its service and the command-line tool."
  PROGRAMS lookoutd lookout DEPENDS "systemd-standalone-sysusers | systemd-sysusers")
lookout_package(dev lookout-dev "The C++ client library, and the messages' definitions."
  DEPENDS cppzmq-dev libprotobuf-dev)
add_dependencies(packaged lookout_client)
lookout_package(pilot lookout-pilot "A reference controller that steers a robot among people." PROGRAMS lookout-pilot)
if(TARGET lookout_opencv)
  lookout_package(opencv lookout-opencv "Runs a camera detector as the teacher."
    MODULES lookout_opencv DEPENDS ${this_release})
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME daemon)
# It is built into the viewer.
install(FILES /usr/share/doc/libjs-three/copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lookout
  RENAME copyright-of-three.js OPTIONAL)
install(FILES systemd/lookoutd.service DESTINATION lib/systemd/system)
install(FILES systemd/lookout.sysusers DESTINATION lib/sysusers.d RENAME lookout.conf)
install(FILES systemd/lookout.sysctl DESTINATION lib/sysctl.d RENAME 00-lookout.conf)
install(FILES CHANGELOG.md DESTINATION ${doc_dir})
install(DIRECTORY docs/ DESTINATION ${doc_dir})
install(DIRECTORY etc/ DESTINATION ${doc_dir}/examples)
# A plain `cmake --install` leaves this out: only dpkg knows not to overwrite an edited one.
install(FILES packaging/lookout.yaml DESTINATION /etc/lookout EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The Lookout maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_DAEMON_PACKAGE_CONTROL_EXTRA ${packaging_dir}/debian/*)

if(CMAKE_CROSSCOMPILING)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS
    ${CMAKE_SYSROOT}/lib/${CMAKE_LIBRARY_ARCHITECTURE} ${CMAKE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
endif()

include(CPack)
