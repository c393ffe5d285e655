add_library(
  SealPasses MODULE
  BlockMap.cpp BlockNames.cpp BranchWeights.cpp InlineHotCalls.cpp MapBlocks.cpp Profile.cpp UseProfile.cpp RelayFarBranches.cpp KeepBitcode.cpp ConvertBranches.cpp FixFallThroughs.cpp GrowSuperblocks.cpp Select.cpp TracePlan.cpp Tuning.cpp LayOutIvSlots.cpp MergeSuperblocks.cpp OffsetChecker.cpp Plugin.cpp Record.cpp
  ReserveRoom.cpp Streamer.cpp isa/Mips.cpp isa/MipsRelocations.cpp isa/Riscv.cpp)
set_target_properties(SealPasses PROPERTIES PREFIX "" CXX_STANDARD 17)
target_include_directories(SealPasses PRIVATE .)
target_precompile_headers(SealPasses PRIVATE <llvm/CodeGen/MachineOptimizationRemarkEmitter.h> <llvm/CodeGen/TargetInstrInfo.h> <llvm/Target/TargetMachine.h> <llvm/Analysis/OptimizationRemarkEmitter.h>)
target_link_libraries(SealPasses PRIVATE llvm_headers LLVM)
