# The CMake toolchain file for sealcc; `seal cmake-toolchain` prints its path.
#
# Each setting comes from -D, or else from the environment of the first configure:
#   SEAL_SCHEME  stream (the default), line, or none for a plain build
#   SEAL_TARGET  mipsel (the default) or riscv32
#   SEAL_KEYS    the folder of keys
#   SEAL_DEFER   ON links plain programs, for a later `seal install`

foreach(name SEAL_SCHEME SEAL_TARGET SEAL_KEYS SEAL_DEFER)
  if(NOT DEFINED ${name})
    set(${name} "$ENV{${name}}")
  endif()
endforeach()
if(NOT SEAL_SCHEME)
  set(SEAL_SCHEME stream)
endif()
if(NOT SEAL_TARGET)
  set(SEAL_TARGET mipsel)
endif()
if(NOT SEAL_SCHEME MATCHES "^(stream|line|none)$")
  message(FATAL_ERROR "SEAL_SCHEME is ${SEAL_SCHEME}, but must be stream, line or none")
endif()

if(SEAL_KEYS)
  # CMake knows no folder that it was started in, but a command that it runs does.
  execute_process(COMMAND realpath -ms -- "${SEAL_KEYS}" OUTPUT_VARIABLE SEAL_KEYS OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

# Cached, so that a later configure from another shell or folder agrees.
set(SEAL_KEYS "${SEAL_KEYS}" CACHE PATH "The folder of keys" FORCE)
set(SEAL_SCHEME "${SEAL_SCHEME}" CACHE STRING "stream, line or none")
set(SEAL_TARGET "${SEAL_TARGET}" CACHE STRING "mipsel or riscv32")
set(SEAL_DEFER "${SEAL_DEFER}" CACHE BOOL "Leave sealing to a later `seal install`")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SEAL_SCHEME SEAL_TARGET SEAL_KEYS SEAL_DEFER)

get_filename_component(SEAL_TOOLS "${CMAKE_CURRENT_LIST_DIR}/../../bin" ABSOLUTE)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR ${SEAL_TARGET})
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
find_program(CMAKE_AR llvm-ar-22 llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib-22 llvm-ranlib REQUIRED)

set(SEAL_FLAGS)
set(SEAL_LINK_FLAGS)
set(CMAKE_CROSSCOMPILING_EMULATOR ${SEAL_TOOLS}/seal run --unprotected)
if(NOT SEAL_SCHEME STREQUAL none)
  list(APPEND SEAL_FLAGS -fseal=${SEAL_SCHEME})
  if(SEAL_DEFER)
    list(APPEND SEAL_FLAGS -fseal-defer)
  elseif(SEAL_KEYS)
    list(APPEND SEAL_LINK_FLAGS "-fseal-keys=${SEAL_KEYS}")
    set(CMAKE_CROSSCOMPILING_EMULATOR ${SEAL_TOOLS}/seal run --keys "${SEAL_KEYS}")
  else()
    message(FATAL_ERROR "sealing needs keys: make them with `seal keygen DIR`, then set SEAL_KEYS; or set SEAL_DEFER")
  endif()
endif()

# Options of the directory outlast a project that sets CMAKE_C_FLAGS, and follow a change of the
# settings. CMake reads this file more than once, and drops the repeats.
add_compile_options(${SEAL_FLAGS})
add_link_options(${SEAL_FLAGS} ${SEAL_LINK_FLAGS})
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER ${SEAL_TOOLS}/sealcc)
  set(CMAKE_${language}_COMPILER_TARGET ${SEAL_TARGET})
endforeach()
set(CMAKE_CXX_COMPILER ${SEAL_TOOLS}/sealc++)
