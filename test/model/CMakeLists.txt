find_package(GTest REQUIRED)
file(GLOB tests CONFIGURE_DEPENDS *.cpp)
add_executable(model-tests EXCLUDE_FROM_ALL ${tests})
set_target_properties(model-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/test)
target_compile_definitions(model-tests PRIVATE SEAL_VECTORS="${PROJECT_SOURCE_DIR}/test/vectors")

# The tests build on the real `default` machine, as `seal run` would pass it on.
set(machine ${CMAKE_CURRENT_BINARY_DIR}/default-machine.txt)
add_custom_command(
  OUTPUT ${machine}
  COMMAND ${CMAKE_BINARY_DIR}/venv/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/write_machine.py ${machine}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tools
  DEPENDS write_machine.py ${PROJECT_SOURCE_DIR}/tools/seal/machines/default.toml)
target_sources(model-tests PRIVATE ${machine})
target_compile_definitions(model-tests PRIVATE SEAL_DEFAULT_MACHINE="${machine}")
target_link_libraries(model-tests PRIVATE model GTest::gtest_main)
