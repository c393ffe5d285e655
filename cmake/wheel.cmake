# What a wheel holds besides the provided files. It installs as bin/ and lib/seal/, like the build
# tree, so the tools find each other in the same way and sealcc stays a native program.

find_package(Python REQUIRED COMPONENTS Interpreter)
set(built ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

add_custom_target(
  qemu ALL USES_TERMINAL VERBATIM
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-qemu ${CMAKE_BINARY_DIR} ${Python_EXECUTABLE})
add_dependencies(qemu sealmodel)

add_custom_target(
  library-sources ALL USES_TERMINAL VERBATIM
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/pack-library-sources ${CMAKE_BINARY_DIR})
add_dependencies(library-sources sealcc SealPasses)

install(TARGETS sealcc DESTINATION ${SKBUILD_SCRIPTS_DIR})
install(PROGRAMS $<TARGET_FILE:sealcc> DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME sealc++)
install(FILES tools/sealcc_launcher.py DESTINATION ${SKBUILD_PLATLIB_DIR})
install(TARGETS SealPasses sealmodel DESTINATION ${library_folder})
install(CODE "file(GLOB emulators [[${built}/qemu-system-*]])
              file(INSTALL \${emulators} DESTINATION [[${library_folder}]] USE_SOURCE_PERMISSIONS)")
install(FILES ${built}/versions.json ${built}/libraries-key DESTINATION ${library_folder})
install(FILES ${built}/library-sources.tar.gz DESTINATION ${library_folder}/source)
