#include "BlockNames.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace seal {
namespace {

constexpr StringLiteral NameKind = "seal.block";

MDNode *encode(LLVMContext &Context, const BlockName &Name) {
  const auto Number = [&](uint64_t Value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(Context), Value));
  };
  return MDNode::get(Context,
                     {Number(Name.Function), Number(Name.Index), Number(Name.Hidden ? 1 : 0)});
}

std::optional<BlockName> decode(const MDNode *Node) {
  if (Node == nullptr)
    return std::nullopt;
  const auto Number = [&](unsigned Index) {
    return mdconst::extract<ConstantInt>(Node->getOperand(Index))->getZExtValue();
  };
  return BlockName{Number(0), static_cast<uint32_t>(Number(1)), Number(2) != 0};
}

// A static function is told apart by its file, but not by the folder that it was built in, nor
// by the hash of that build with which ThinLTO makes it global.
uint32_t hashName(const Function &F) {
  const StringRef Name = ModuleSummaryIndex::getOriginalNameBeforePromote(F.getName());
  const bool IsStatic = F.hasLocalLinkage() || Name != F.getName();
  const StringRef File = IsStatic ? sys::path::filename(F.getParent()->getSourceFileName()) : "";
  return xxh3_64bits((File + ":" + Name).str());
}

uint32_t hashShape(const Function &F) {
  DenseMap<const BasicBlock *, unsigned> Index;
  for (const BasicBlock &Block : F)
    Index.try_emplace(&Block, Index.size());
  std::string Shape;
  raw_string_ostream Out(Shape);
  for (const BasicBlock &Block : F) {
    for (const Instruction &Each : Block)
      Out << static_cast<char>(Each.getOpcode());
    for (const BasicBlock *Successor : successors(&Block))
      Out << Index[Successor] << ' ';
  }
  return xxh3_64bits(Shape);
}

} // namespace

FunctionKey nameBlocks(Function &F) {
  const FunctionKey Key = (FunctionKey{hashName(F)} << 32) | hashShape(F);
  const unsigned Kind = F.getContext().getMDKindID(NameKind);
  F.setMetadata(Kind, encode(F.getContext(), {Key, 0}));
  uint32_t Index = 0;
  for (BasicBlock &Block : F) {
    MDNode *Name = encode(F.getContext(), {Key, Index++});
    Block.getTerminator()->setMetadata(Kind, Name);
    if (auto *Call = dyn_cast_or_null<CallInst>(Block.getTerminator()->getPrevNode());
        Call != nullptr && Call->isTailCall())
      Call->setMetadata(Kind, Name);
  }
  return Key;
}

std::optional<FunctionKey> keyOf(const Function &F) {
  const std::optional<BlockName> Entry = decode(F.getMetadata(NameKind));
  return Entry ? std::optional(Entry->Function) : std::nullopt;
}

// To make a tail call, LLVM replaces a block's jump by a copy of another block's return.
std::optional<BlockName> nameOf(const BasicBlock &Block) {
  const Instruction *End = Block.getTerminator(), *Before = End->getPrevNode();
  const bool TailCalls =
      isa<ReturnInst>(End) && Before != nullptr && Before->getMetadata(NameKind) != nullptr;
  return decode((TailCalls ? Before : End)->getMetadata(NameKind));
}

void hideBranch(const BasicBlock &Block) {
  if (std::optional<BlockName> Name = nameOf(Block)) {
    Name->Hidden = true;
    const_cast<Instruction *>(Block.getTerminator())
        ->setMetadata(NameKind, encode(Block.getContext(), *Name));
  }
}

} // namespace seal
