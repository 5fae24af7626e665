# Fails if a file in FOLDER includes a header from a folder of src/ that is not among NAMED. The include path cannot
# enforce this: it must also hold whatever the named folders' headers include in turn.
cmake_minimum_required(VERSION 3.22)

string(REPLACE "," ";" named "${NAMED}")
file(GLOB files ${FOLDER}/*.cpp ${FOLDER}/*.hpp)
foreach(file IN LISTS files)
  file(STRINGS ${file} lines REGEX "^#include \".+/")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^#include \"(.+)/[^/]+\".*" "\\1" path "${line}")
    cmake_path(GET path FILENAME name)
    if(NOT IS_DIRECTORY ${SOURCES}/${path} OR "${SOURCES}/${path}" STREQUAL FOLDER)
      continue()
    elseif(NOT lookout::${name} IN_LIST named)
      message(SEND_ERROR "${file} includes from ${path}, but its CMakeLists.txt does not name lookout::${name}")
    endif()
  endforeach()
endforeach()
