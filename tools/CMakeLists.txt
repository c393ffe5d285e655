# The driver starts on every compile, so it links the little that it needs of LLVM statically.
set(archives clangOptions LLVMOption LLVMSupport LLVMDemangle)
list(TRANSFORM archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/lib\\0.a")
add_executable(sealcc driver/Invocation.cpp driver/Link.cpp driver/LinkLine.cpp driver/Main.cpp
                      driver/Support.cpp driver/Tuning.cpp
                      driver/HotLibraries.cpp ../llvm-passes/Profile.cpp
                      driver/isa/Mips.cpp driver/isa/Riscv.cpp)
set_target_properties(sealcc PROPERTIES CXX_STANDARD 17)
target_include_directories(sealcc PRIVATE driver)
target_compile_definitions(sealcc PRIVATE SEAL_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
target_link_libraries(sealcc PRIVATE llvm_headers ${archives})
target_link_options(sealcc PRIVATE -Wl,--gc-sections,--as-needed -static-libstdc++ -static-libgcc)
file(CREATE_LINK sealcc ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sealc++ SYMBOLIC)

configure_file(seal.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/seal @ONLY)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/seal ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/seal SYMBOLIC)
