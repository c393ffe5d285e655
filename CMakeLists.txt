# The host tools. build.sh configures this, and then builds QEMU and the runtime around it.
cmake_minimum_required(VERSION 3.25)
file(STRINGS pyproject.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(sealcc VERSION ${version} LANGUAGES C CXX)

if(NOT CMAKE_CXX_BYTE_ORDER STREQUAL LITTLE_ENDIAN)
  message(FATAL_ERROR "the model needs a little-endian host")
endif()

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/seal)
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
add_compile_options(-Wall -Wextra -Wno-missing-designated-field-initializers -Wno-missing-field-initializers)
add_link_options(-fuse-ld=lld)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
add_library(llvm_headers INTERFACE)
target_include_directories(llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(llvm_headers INTERFACE -fno-exceptions)
target_compile_definitions(llvm_headers INTERFACE SEAL_VERSION="${PROJECT_VERSION}")

foreach(file scripts/build-runtime runtime/seal.ld cmake/toolchain.cmake)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${file} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${name} SYMBOLIC)
endforeach()

add_subdirectory(llvm-passes)
add_subdirectory(qemu-plugin)
add_subdirectory(tools)
add_subdirectory(test/model)
