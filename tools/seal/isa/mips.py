"""MIPS32 release 2."""

import numpy as np

from seal.arrays import Mask
from seal.isa import Code, Decoded, Isa

_ERET = 0x42000018
_MTC0, _MTC0_MASK = 0x40800000, 0xFFE0FFFF
_EPC, _STREAM_BASE, _ERROR_EPC = 14, 22, 30


def _decode(code: Code) -> Decoded:
    words = code.contents.view("<u4")
    major = code.contents[3::4] >> 2
    # Most instructions are none of these: a jump, a branch or a move to or from CP0.
    picks = np.flatnonzero(np.where(major == 0, words & 0x3E == 8, major & 0x28 == 0))
    words, addresses = words[picks], code.addresses_of(picks * 4)
    opcode, rs, rt = (
        (words >> shift & mask).astype(np.uint8) for shift, mask in ((26, 63), (21, 31), (16, 31))
    )

    absolute = opcode >> 1 == 1  # j, jal
    on_zero = (opcode == 1) & (rt & 0x0C == 0)  # bltz, bgez, and their likely and linking forms
    relative = on_zero | (opcode & 0x2C == 4)  # beq, bne, blez, bgtz, and their likely forms
    always = absolute | ((opcode == 0) & (words & 0x3E == 8))  # jr, jalr
    always |= (opcode == 4) & (rs == rt)
    always |= on_zero & (rs == 0) & ((rt == 1) | (rt >> 1 == 8))  # bgez, nal and bal on $zero
    stops = np.concatenate([addresses[always] + 8, addresses[words == _ERET] + 4])

    # A call to an undefined weak function is linked as a jump to 0, and never taken.
    absolute &= words & 0x03FFFFFF != 0
    far, near = addresses[absolute], addresses[relative]
    far_targets = (far + 4) & 0xF0000000 | (words[absolute] & 0x03FFFFFF) << 2
    near_targets = near + 4 + words[relative].astype(np.int16).astype(np.int64) * 4

    def writes(register: int) -> Mask:
        found: Mask = words & _MTC0_MASK == _MTC0 | register << 11
        return found

    return Decoded(
        stops,
        np.concatenate([far, near]),
        np.concatenate([far_targets, near_targets]),
        addresses[writes(_EPC) | writes(_ERROR_EPC)],
        bool(writes(_STREAM_BASE).any()),
    )


ISA = Isa(
    alignment=4,
    nops=(bytes(4),),
    linker_fill=bytes.fromhex("01001704"),
    unsupported_flags={0x02000000: "microMIPS", 0x04000000: "MIPS16"},
    stream_base_register="CP0 register 22",
    decode=_decode,
)
