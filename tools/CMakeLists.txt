# The driver starts on every compile, so it links the little that it needs of LLVM statically.
set(archives clangOptions LLVMOption LLVMSupport LLVMDemangle)
list(TRANSFORM archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/lib\\0.a")
file(GLOB sources CONFIGURE_DEPENDS driver/*.cpp driver/isa/*.cpp)
add_executable(sealcc ${sources} ../llvm-passes/Profile.cpp)
# Compiler caches tell compilers apart by the driver's date, so a new plugin renews that.
set_target_properties(sealcc PROPERTIES CXX_STANDARD 17 LINK_DEPENDS $<TARGET_FILE:SealPasses>)
target_include_directories(sealcc PRIVATE driver)
target_compile_definitions(sealcc PRIVATE SEAL_LLVM_PREFIX="${LLVM_INSTALL_PREFIX}")
target_link_libraries(sealcc PRIVATE llvm_headers ${archives})
target_link_options(sealcc PRIVATE -Wl,--gc-sections,--as-needed -static-libstdc++ -static-libgcc)
file(CREATE_LINK sealcc ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sealc++ SYMBOLIC)

configure_file(seal.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/seal @ONLY)
