add_library(
  SealPasses MODULE
  FixFallThroughs.cpp LayOutIvSlots.cpp MergeSuperblocks.cpp OffsetChecker.cpp Plugin.cpp Record.cpp
  ReserveRoom.cpp Streamer.cpp isa/Mips.cpp isa/Riscv.cpp)
set_target_properties(SealPasses PROPERTIES PREFIX "" CXX_STANDARD 17)
target_include_directories(SealPasses PRIVATE .)
target_link_libraries(SealPasses PRIVATE llvm_headers LLVM)
