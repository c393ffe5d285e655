#include "LibraryCallers.h"

#include "Options.h"
#include "Profile.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace seal {
namespace {

std::string fileOf(StringRef Name) { return (Name + ".named.bc").str(); }

bool meansLibrary(const CallBase &Call, StringRef Name) {
  return is_contained(LibraryCallers, Name) && !Call.isNoBuiltin() &&
         !Call.getCaller()->hasFnAttribute("no-builtins");
}

void adopt(Function &F, const Function &Caller) {
  F.setLinkage(GlobalValue::InternalLinkage);
  for (const StringRef Kind : {"target-cpu", "target-features", "tune-cpu", "frame-pointer"}) {
    F.removeFnAttr(Kind);
    if (Caller.hasFnAttribute(Kind))
      F.addFnAttr(Caller.getFnAttribute(Kind));
  }
  // It moves elements of any type as words, which is safe only while it cannot see their use.
  for (Instruction &Each : instructions(F))
    Each.setAAMetadata(AAMDNodes());
}

} // namespace

std::optional<std::string> libraryCallerFile(const Module &M) {
  for (const StringRef Name : LibraryCallers)
    if (const Function *F = M.getFunction(Name); F != nullptr && !F->isDeclaration())
      return fileOf(Name);
  return std::nullopt;
}

Function *importLibraryCaller(CallBase &Call) {
  const StringRef Name = Call.getCalledFunction()->getName();
  if (LibraryOption.empty() || !meansLibrary(Call, Name))
    return nullptr;
  Module &M = *Call.getModule();
  const std::string Path = LibraryOption + "/" + fileOf(Name), Copy = (Name + ".library").str();
  if (Function *Earlier = M.getFunction(Copy))
    return Earlier;
  SMDiagnostic Problem;
  std::unique_ptr<Module> Library = parseIRFile(Path, Problem, M.getContext());
  if (!Library) {
    M.getContext().emitError("cannot read " + Path + ": " + Problem.getMessage());
    return nullptr;
  }
  // The program's own flags hold, such as the size of wchar_t.
  while (!Library->named_metadata_empty())
    Library->eraseNamedMetadata(&*Library->named_metadata_begin());
  Library->setModuleInlineAsm(""); // the mark of the original
  Library->setTargetTriple(M.getTargetTriple());
  Library->setDataLayout(M.getDataLayout());
  Library->getFunction(Name)->setName(Copy);
  const auto Last = std::prev(M.end());
  if (Linker::linkModules(M, std::move(Library)))
    return nullptr;
  for (Function &Added : make_range(std::next(Last), M.end()))
    if (!Added.isDeclaration())
      adopt(Added, *Call.getCaller());
  return M.getFunction(Copy);
}

// The reference has the link find the function that the call would have reached.
void noteLibraryCopy(Module &M, StringRef Name) {
  const std::string Mark = (CopyMark + Name).str();
  M.appendModuleInlineAsm((".globl " + Name + "\n.weak " + Mark + "\n.set " + Mark + ", 0").str());
}

} // namespace seal
