# An ordinary CMake project. To build it sealed, and run its tests on the emulator:
#
#   seal keygen keys
#   cmake -B build --toolchain "$(seal cmake-toolchain)" -DSEAL_SCHEME=stream -DSEAL_KEYS=keys
#   cmake --build build
#   ctest --test-dir build

cmake_minimum_required(VERSION 3.21)
project(lock C)

add_library(pin STATIC pin.c)
add_executable(lock lock.c)
target_link_libraries(lock PRIVATE pin)

enable_testing()
add_test(NAME opens COMMAND lock 1234)
add_test(NAME stays_shut COMMAND lock 1243)
set_tests_properties(opens PROPERTIES PASS_REGULAR_EXPRESSION "^open")
set_tests_properties(stays_shut PROPERTIES PASS_REGULAR_EXPRESSION "^shut")
