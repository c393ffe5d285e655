// Inline assembly with a label or a directive may not bear being said twice.
#pragma once

#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

namespace seal {

inline bool hasLabelOrDirective(llvm::StringRef Text) {
  return Text.find_first_of(":.=") != llvm::StringRef::npos;
}

inline bool isFussyAssembly(const llvm::Instruction &Each) {
  const auto *Call = llvm::dyn_cast<llvm::CallBase>(&Each);
  return Call != nullptr && Call->isInlineAsm() &&
         (llvm::isa<llvm::CallBrInst>(Call) ||
          hasLabelOrDirective(
              llvm::cast<llvm::InlineAsm>(Call->getCalledOperand())->getAsmString()));
}

inline bool isFussyAssembly(const llvm::MachineInstr &Each) {
  return Each.isInlineAsm() &&
         (Each.getOpcode() == llvm::TargetOpcode::INLINEASM_BR ||
          hasLabelOrDirective(Each.getOperand(llvm::InlineAsm::MIOp_AsmString).getSymbolName()));
}

} // namespace seal
