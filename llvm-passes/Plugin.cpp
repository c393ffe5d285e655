// Hooks the passes and the streamer into stock Clang and LLD.

#include "Streamer.h"

#include "KeepBitcode.h"
#include "Options.h"
#include "Passes.h"
#include "UseProfile.h"
#include "isa/MipsRelocations.h"

#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/PassRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

#include <mutex>

using namespace llvm;

namespace seal {
namespace {

// The assembler lengthens a branch after the streamer is done, into a short one around a jump.
// The short one's target starts a superblock, and needs a slot like any other.
class SlotAfterLongBranch final : public MCCodeEmitter {
public:
  SlotAfterLongBranch(const Isa &Target, InstructionNames Names,
                      std::unique_ptr<MCCodeEmitter> Inner)
      : Target(Target), Names(Names), Inner(std::move(Inner)) {}

  void encodeInstruction(const MCInst &Inst, SmallVectorImpl<char> &Bytes,
                         SmallVectorImpl<MCFixup> &Fixups,
                         const MCSubtargetInfo &STI) const override {
    Inner->encodeInstruction(Inst, Bytes, Fixups, STI);
    if (Target.isLengthenedBranch(Names, Inst))
      for (unsigned Size = 0; Size < slotBytes(); Size += Target.Nop.size())
        append_range(Bytes, Target.Nop);
  }

private:
  const Isa &Target;
  InstructionNames Names;
  std::unique_ptr<MCCodeEmitter> Inner;
};

Target *registeredTarget(const Isa &Wanted) {
  for (const Target &Candidate : TargetRegistry::targets())
    if (Candidate.getName() == Wanted.TargetName)
      return const_cast<Target *>(&Candidate);
  return nullptr;
}

MCStreamer *createStreamer(const Triple &TheTriple, MCContext &Context,
                           std::unique_ptr<MCAsmBackend> &&Backend,
                           std::unique_ptr<MCObjectWriter> &&Writer,
                           std::unique_ptr<MCCodeEmitter> &&Emitter) {
  const Isa &Target = *findIsa(TheTriple);
  std::unique_ptr<MCInstrInfo> Instructions(registeredTarget(Target)->createMCInstrInfo());
  if (slotBytes() != 0)
    Emitter = std::make_unique<SlotAfterLongBranch>(
        Target, InstructionNames{*Instructions, *Context.getRegisterInfo()}, std::move(Emitter));
  pairMipsRelocationsQuickly(*Writer);
  return new Streamer(Target, std::move(Instructions), Context, std::move(Backend),
                      std::move(Writer), std::move(Emitter));
}

void installStreamer() {
  for (const Isa *Each : Isas)
    if (Target *Registered = registeredTarget(*Each))
      TargetRegistry::RegisterELFStreamer(*Registered, createStreamer);
}

void addStreamPasses(const Isa &Target, bool Optimises, TargetPassConfig *Config) {
  // Passes that are inserted at one place run in the order of insertion.
  const AnalysisID Anchor =
      PassRegistry::getPassRegistry()->getPassInfo(Target.LastLoopMaker)->getTypeInfo();
  if (SuperblockOption == SuperblockMode::Grow && Optimises) {
    Config->insertPass(&FinalizeISelID, &ConvertBranchesID);
    Config->insertPass(&MachineBlockPlacementID, &GrowSuperblocksID);
    Config->insertPass(&MachineBlockPlacementID, &RelayFarBranchesID);
  }
  Config->insertPass(&PatchableFunctionID, &ReserveRoomID);
  Config->insertPass(Anchor, &MergeSuperblocksID);
  if (FixFallThroughsOption)
    Config->insertPass(Anchor, &FixFallThroughsID);
  if (slotBytes() != 0)
    Config->insertPass(Anchor, &LayOutIvSlotsID);
  Config->insertPass(&FuncletLayoutID, &ReleaseRoomID);
}

void addMachinePasses(TargetMachine &Machine, PassManagerBase & /*Manager*/,
                      TargetPassConfig *Config) {
  static std::once_flag Installed; // ThinLTO comes here on several threads
  std::call_once(Installed, installStreamer);
  const Isa *Target = findIsa(Machine.getTargetTriple());
  if (Target == nullptr)
    return;
  if (BlockMapOption)
    Config->insertPass(&FinalizeISelID, &NoteFirstBlocksID);
  if (SchemeOption == Scheme::Stream)
    addStreamPasses(*Target, Machine.getOptLevel() != CodeGenOptLevel::None, Config);
  if (BlockMapOption)
    Config->insertPass(&FuncletLayoutID, &LabelBlocksID);
}

const RegisterTargetPassConfigCallback Registration(addMachinePasses);

// Bitcode meets the streamer only in a link with -fseal, so it has to carry the flag by itself.
struct FlagBitcode : PassInfoMixin<FlagBitcode> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
    M.appendModuleInlineAsm((".weak " + FlagSymbol + "\n.set " + FlagSymbol + ", 0").str());
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

void addProfilePass(ModulePassManager &Passes) {
  if (BlockMapOption || !ProfileOption.empty())
    Passes.addPass(UseProfile());
  if (!BitcodeFolderOption.empty())
    Passes.addPass(IndexBitcode());
}

void addModulePasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback([](ModulePassManager &Passes, OptimizationLevel) {
    if (!BitcodeFolderOption.empty())
      Passes.addPass(KeepBitcode());
  });
  Builder.registerOptimizerLastEPCallback([](ModulePassManager &Passes, OptimizationLevel,
                                             ThinOrFullLTOPhase Phase) {
    if (Phase != ThinOrFullLTOPhase::ThinLTOPreLink && Phase != ThinOrFullLTOPhase::FullLTOPreLink)
      addProfilePass(Passes);
    else if (SchemeOption != Scheme::None)
      Passes.addPass(FlagBitcode());
  });
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) { addProfilePass(Passes); });
}

} // namespace

// Clang's assembler loads no plugins and runs no passes. When the plugin is preloaded there, this
// option's callback is the one moment between setting up the targets and making the streamer.
cl::opt<Scheme> SchemeOption(
    "seal-scheme", cl::desc("The scheme that the code is built for"), cl::init(Scheme::Stream),
    cl::values(clEnumValN(Scheme::None, "none", "a plain build"),
               clEnumValN(Scheme::Stream, "stream", "a keystream for each superblock"),
               clEnumValN(Scheme::Line, "line", "pads for each block; code is unchanged")),
    cl::callback([](const Scheme &) { installStreamer(); }));

cl::opt<IvScheme> IvOption("seal-iv", cl::desc("Where a superblock's IV comes from"),
                           cl::init(IvScheme::Pc),
                           cl::values(clEnumValN(IvScheme::Pc, "pc", "its address"),
                                      clEnumValN(IvScheme::Inline, "inline", "a slot at its start"),
                                      clEnumValN(IvScheme::Mixed, "mixed", "both")));

cl::opt<SuperblockMode> SuperblockOption(
    "seal-superblocks", cl::desc("How superblocks are formed"), cl::init(SuperblockMode::Grow),
    cl::values(clEnumValN(SuperblockMode::None, "none", "one for each basic block"),
               clEnumValN(SuperblockMode::Merge, "merge", "as few as the layout allows"),
               clEnumValN(SuperblockMode::Grow, "grow", "longer ones, by copying blocks")));

cl::list<unsigned> CostsOption("seal-costs", cl::CommaSeparated,
                               cl::desc("What `seal costs` prints for the machine to tune for"));

cl::opt<std::string> ProfileOption("seal-profile", cl::desc("A file from `seal run --profile`"));

cl::opt<std::string> BitcodeFolderOption("seal-keep-bitcode", cl::Hidden,
                                         cl::desc("Where a library's build keeps its bitcode"));

cl::opt<std::string> LibraryOption("seal-library", cl::desc("Where the C library's bitcode is"));

cl::opt<bool> BlockMapOption("seal-block-map", cl::init(true),
                             cl::desc("Write the map that `seal run --profile` needs"));

cl::opt<bool> FixFallThroughsOption("seal-fall-throughs", cl::init(true), cl::Hidden,
                                    cl::desc("Turn off to see the signer refuse the program"));

} // namespace seal

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "seal", SEAL_VERSION, seal::addModulePasses};
}
