"""`seal inspect` on a plain ELF: the superblocks that the signer would find."""

from typing import Any

import numpy as np

from seal.errors import printable
from seal.install import recorded_schemes
from seal.isa import isa_of
from seal.link_map import LinkMap
from seal.manifest import IvScheme
from seal.plain_elf import PlainElf
from seal.stream_rule import StreamCode
from seal.targets import TARGETS


def describe(file: bytes) -> dict[str, Any]:
    elf = PlainElf(file)
    scheme, iv = recorded_schemes(elf)
    facts = {
        "sealed": False,
        "target": TARGETS[elf.machine].name,
        "scheme": scheme,
        "code_bytes": sum(section.end - section.address for section in elf.executable),
    }
    if scheme != "stream":
        return facts | {"superblocks": []}
    code = StreamCode(elf, isa_of(elf.machine), LinkMap(""))
    starts = code.superblocks(IvScheme[iv.upper()], allow_unsaved_base=True)
    limits = np.union1d(starts, [end for _, end in code.ranges()])
    ends = limits[limits.searchsorted(starts, "right")]
    listed = zip(starts.tolist(), ends.tolist(), elf.functions_at(starts), strict=True)
    return facts | {
        "superblocks": [
            {"address": start, "size": end - start, "function": name, "offset": offset}
            for start, end, (name, offset) in listed
        ]
    }


def as_text(facts: dict[str, Any]) -> str:
    lines = [f"a plain ELF for {facts['target']}, with {facts['code_bytes']} bytes of code"]
    if not facts["superblocks"]:
        return f"{lines[0]}\nit has no superblocks: it is stripped, or not linked for `stream`"
    lines[0] += f" in {len(facts['superblocks'])} superblocks"
    for each in facts["superblocks"]:
        place = f"{printable(each['function'])}+{each['offset']:#x}" if each["function"] else ""
        lines.append(f"{each['address']:#010x} {each['size']:7}  {place}")
    return "\n".join(lines)
