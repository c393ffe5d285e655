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
if(NOT SEAL_TARGET MATCHES "^(mipsel|riscv32)$")
  message(FATAL_ERROR "SEAL_TARGET is ${SEAL_TARGET}, but must be mipsel or riscv32")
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
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SEAL_SCHEME SEAL_TARGET SEAL_KEYS SEAL_DEFER CMAKE_AR CMAKE_RANLIB)

get_filename_component(SEAL_TOOLS "${CMAKE_CURRENT_LIST_DIR}/../../bin" ABSOLUTE)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR ${SEAL_TARGET})
# The host's libraries and packages are of no use here; those in CMAKE_PREFIX_PATH are still found.
set(CMAKE_SYSTEM_IGNORE_PREFIX_PATH / /usr /usr/local)
set(CMAKE_SYSTEM_IGNORE_PATH /include /lib /usr/include /usr/lib /usr/local/include /usr/local/lib)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # clang-scan-deps knows no -fseal

get_property(SEAL_IN_CHECK GLOBAL PROPERTY IN_TRY_COMPILE)
foreach(name AR NM OBJCOPY OBJDUMP RANLIB STRIP)
  if(NOT CMAKE_${name} AND NOT SEAL_IN_CHECK)
    string(TOLOWER ${name} program)
    execute_process(COMMAND ${SEAL_TOOLS}/sealcc -print-prog-name=${program} OUTPUT_VARIABLE program
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(CMAKE_${name} "${program}" CACHE FILEPATH "" FORCE)
  endif()
endforeach()

set(SEAL_FLAGS)
set(SEAL_LINK_FLAGS)
set(CMAKE_CROSSCOMPILING_EMULATOR ${SEAL_TOOLS}/seal run --unprotected)
if(NOT SEAL_SCHEME STREQUAL none)
  list(APPEND SEAL_FLAGS -fseal=${SEAL_SCHEME})
  # CMake's checks read their answers, such as the size of a type, from the linked file.
  if(SEAL_DEFER OR SEAL_IN_CHECK)
    list(APPEND SEAL_LINK_FLAGS -fseal-defer)
  elseif(SEAL_KEYS)
    list(APPEND SEAL_LINK_FLAGS "-fseal-keys=${SEAL_KEYS}")
    set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/toolchain/run-program ${SEAL_TOOLS}/seal "${SEAL_KEYS}")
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
  set(CMAKE_${language}_COMPILER_TARGET ${SEAL_TARGET}-unknown-elf)
  set(CMAKE_${language}_COMPILER_AR "${CMAKE_AR}" CACHE FILEPATH "") # these two serve LTO
  set(CMAKE_${language}_COMPILER_RANLIB "${CMAKE_RANLIB}" CACHE FILEPATH "")
endforeach()
set(CMAKE_CXX_COMPILER ${SEAL_TOOLS}/sealc++)

if(NOT SEAL_IN_CHECK AND NOT COMMAND _seal_finish_project)
  include(${CMAKE_CURRENT_LIST_DIR}/toolchain/finish-project.cmake)
endif()
