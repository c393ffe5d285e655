# What the toolchain adds to a project once all its targets are known.

function(_seal_finish_folder folder tests stamp)
  get_property(others DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES)
  set_property(DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES "${tests}" ${others})

  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(TARGET seal-keys AND type MATCHES "^EXECUTABLE$")
      set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${stamp}")
      add_dependencies(${target} seal-keys)
    endif()
  endforeach()

  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child ${children})
    _seal_finish_folder("${child}" "${tests}" "${stamp}")
  endforeach()
endfunction()

function(_seal_finish_project)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(tests "${CMAKE_BINARY_DIR}/CMakeFiles/seal-tests.cmake")
  set(stamp "${CMAKE_BINARY_DIR}/CMakeFiles/seal-keys.sha256")
  configure_file("${here}/emulate-tests.cmake.in" "${tests}" @ONLY)
  if(NOT SEAL_DEFER AND NOT SEAL_SCHEME MATCHES "^none$")
    add_custom_target(
      seal-keys
      COMMAND "${CMAKE_COMMAND}" "-DKEYS=${SEAL_KEYS}" "-DSTAMP=${stamp}" -P "${here}/hash-keys.cmake"
      BYPRODUCTS "${stamp}" COMMENT "Checking the sealing keys" VERBATIM)
  endif()
  _seal_finish_folder("${CMAKE_SOURCE_DIR}" "${tests}" "${stamp}")
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _seal_finish_project)
