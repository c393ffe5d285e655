add_library(
  SealPasses MODULE
  BlockMap.cpp BlockNames.cpp BranchWeights.cpp ConvertBranches.cpp FixFallThroughs.cpp
  GrowSuperblocks.cpp InlineHotCalls.cpp KeepBitcode.cpp KeepConditionsWhole.cpp LayOutIvSlots.cpp LibraryCallers.cpp MapBlocks.cpp
  MergeSuperblocks.cpp OffsetChecker.cpp PeelLoops.cpp Plugin.cpp Profile.cpp Record.cpp RelayFarBranches.cpp
  ReserveRoom.cpp Select.cpp SpecialiseHotCalls.cpp Streamer.cpp TracePlan.cpp Tuning.cpp UseProfile.cpp isa/Mips.cpp
  isa/MipsRelocations.cpp isa/Riscv.cpp)
set_target_properties(SealPasses PROPERTIES PREFIX "" CXX_STANDARD 17)
target_include_directories(SealPasses PRIVATE .)
# Most files spend most of their time on these.
target_precompile_headers(
  SealPasses PRIVATE <llvm/Analysis/OptimizationRemarkEmitter.h> <llvm/CodeGen/TargetInstrInfo.h>
  <llvm/CodeGen/MachineOptimizationRemarkEmitter.h> <llvm/Target/TargetMachine.h>)
target_link_libraries(SealPasses PRIVATE llvm_headers LLVM)
