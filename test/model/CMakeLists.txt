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

# For scripts/fuzz. The model's sources stand in compile_commands.json once, without sanitizers.
add_library(sanitized-model OBJECT EXCLUDE_FROM_ALL $<TARGET_PROPERTY:model,SOURCES>)
set_target_properties(sanitized-model PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_features(sanitized-model PUBLIC cxx_std_20)
target_compile_options(sanitized-model PUBLIC -O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_include_directories(sanitized-model PUBLIC $<TARGET_PROPERTY:model,INCLUDE_DIRECTORIES>)
target_link_libraries(sanitized-model PUBLIC ${NETTLE_LDFLAGS})

add_executable(loader-fuzzer EXCLUDE_FROM_ALL ../fuzz/loader.cpp ${machine})
set_target_properties(loader-fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/test)
target_compile_definitions(loader-fuzzer PRIVATE $<TARGET_PROPERTY:model-tests,COMPILE_DEFINITIONS>)
target_include_directories(loader-fuzzer PRIVATE .)
target_link_options(loader-fuzzer PRIVATE ${sanitizers})
target_link_libraries(loader-fuzzer PRIVATE sanitized-model)
