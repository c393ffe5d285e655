#include "Select.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace seal {

SelectWriter::SelectWriter(MachineFunction &MF, Opcodes &Known, DebugLoc Place)
    : MF(MF), Registers(MF.getRegInfo()), Instructions(*MF.getSubtarget().getInstrInfo()),
      Target(*findIsa(MF.getTarget().getTargetTriple())), Known(Known), Place(std::move(Place)),
      Words(Instructions.getRegClass(describe(Target.NopOpcode), 0)) {}

SelectWriter::~SelectWriter() {
  for (MachineInstr *Unwanted : Written)
    MF.deleteMachineInstr(Unwanted);
}

const MCInstrDesc &SelectWriter::describe(StringRef Opcode) {
  const auto [Entry, IsNew] = Known.try_emplace(Opcode);
  if (IsNew)
    Entry->second =
        InstructionNames{Instructions, *Registers.getTargetRegisterInfo()}.opcode(Opcode);
  return Instructions.get(Entry->second);
}

Register SelectWriter::write(StringRef Opcode, ArrayRef<Register> Sources,
                             std::optional<int64_t> Immediate) {
  const Register Result = Registers.createVirtualRegister(Words);
  const MachineInstrBuilder Instruction = BuildMI(MF, Place, describe(Opcode), Result);
  for (const Register Source : Sources)
    Instruction.addReg(Source);
  if (Immediate)
    Instruction.addImm(*Immediate);
  Written.push_back(Instruction);
  return Result;
}

void SelectWriter::appendTo(MachineBasicBlock &Block) {
  for (MachineInstr *Instruction : std::exchange(Written, {})) {
    Block.push_back(Instruction);
    for (const MachineOperand &Operand : Instruction->all_uses())
      if (Operand.getReg().isVirtual())
        Registers.clearKillFlags(Operand.getReg());
  }
}

bool SelectWriter::isWord(Register Value) const {
  return Value.isVirtual() && Words->hasSubClassEq(Registers.getRegClass(Value));
}

Register SelectWriter::source(Register Value) const {
  while (Value.isVirtual()) {
    const MachineInstr *Copy = Registers.getVRegDef(Value);
    if (Copy == nullptr || !Copy->isFullCopy())
      break;
    const Register From = Copy->getOperand(1).getReg();
    if (From.isPhysical() && !Registers.isConstantPhysReg(From))
      break;
    Value = From;
  }
  return Value;
}

const MachineInstr *SelectWriter::definition(Register Value) const {
  Value = source(Value);
  return Value.isVirtual() ? Registers.getVRegDef(Value) : nullptr;
}

// A later pass may copy a block into one predecessor, and so make a phi into any of its inputs.
bool SelectWriter::mayBeUndefined(Register Value) const {
  constexpr unsigned WidestSearch = 64;
  SmallSetVector<Register, 8> Inputs;
  Inputs.insert(Value);
  for (unsigned Done = 0; Done < Inputs.size(); ++Done) {
    const MachineInstr *Definition = definition(Inputs[Done]);
    if (Definition == nullptr)
      continue;
    if (Definition->isImplicitDef() || Inputs.size() + Definition->getNumOperands() > WidestSearch)
      return true;
    if (Definition->isPHI())
      for (const MachineOperand &Input : Definition->all_uses())
        Inputs.insert(Input.getReg());
  }
  return false;
}

Register SelectWriter::zero() const {
  return *find_if(*Words, [&](Register Each) { return isZero(Each); });
}

bool SelectWriter::isZero(Register Value) const {
  Value = source(Value);
  return Value.isPhysical() &&
         Registers.getTargetRegisterInfo()->getName(Value) == Target.ZeroRegister;
}

} // namespace seal
