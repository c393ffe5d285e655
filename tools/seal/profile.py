"""`seal run --profile`: from the model's counts by address to counts for the compiler's blocks."""

import json
from base64 import b64decode
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from seal import block_map
from seal.block_map import Entry, Kind
from seal.errors import SealError
from seal.plain_elf import PlainElf

FORMAT_VERSION = 1
_WIDEST_SEARCH = 256


class _Step(NamedTuple):
    """The model's count of one run of instructions after another."""

    previous_end: int
    returned: int
    begin: int
    end: int
    instructions: int
    times: int


@dataclass
class _Function:
    size: int = 0
    instructions: int = 0
    calls: int = 0
    edges: Counter[tuple[int, int]] = field(default_factory=Counter)
    hidden: set[int] = field(default_factory=set)

    def fields(self) -> dict[str, object]:
        return {
            "bytes": self.size,
            "instructions": self.instructions,
            "calls": self.calls,
            "edges": [[*edge, count] for edge, count in sorted(self.edges.items())],
            "hidden": sorted(self.hidden),
        }


class _Flow:
    """The machine blocks of the mapped functions, and how often each led to each other."""

    def __init__(self, entries: list[Entry]) -> None:
        self.functions: defaultdict[int, _Function] = defaultdict(_Function)
        self._blocks: list[Entry] = []
        self._begins: list[int] = []  # for each block, the first of its function
        self._sources: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._lay_out(entries)
        self._addresses = [block.address for block in self._blocks]

    def _lay_out(self, entries: list[Entry]) -> None:
        bodies: dict[int, list[Entry]] = {}  # functions that the linker folded share an address
        body: list[Entry] = []
        for entry in entries:
            if entry.kind == Kind.HIDDEN:
                self.functions[entry.function].hidden.add(entry.number)
                continue
            body = [] if entry.kind == Kind.BEGIN else body
            body.append(entry)
            if entry.kind == Kind.END and body[0].kind == Kind.BEGIN:
                bodies.setdefault(body[0].address, body)
        for address, body in sorted(bodies.items()):
            self.functions[body[0].function].size += max(body[-1].address - address, 0)
            self._begins += [len(self._blocks)] * len(body)
            self._blocks += body

    def _block_at(self, address: int) -> int | None:
        block = bisect_right(self._addresses, address) - 1
        return None if block < 0 or self._blocks[block].kind == Kind.END else block

    def add(self, step: _Step) -> None:
        if (first := self._block_at(step.begin)) is None:
            return
        begin = self._begins[first]
        function = self.functions[self._blocks[begin].function]
        function.instructions += step.instructions * step.times
        source = self._block_at(step.previous_end - 1)
        jumped = source is not None and self._begins[source] == begin and not step.returned

        # Every block that begins within the run is entered, from the one before unless by a jump.
        entered = max(bisect_left(self._addresses, step.begin), begin)
        for block in range(entered, bisect_left(self._addresses, step.end)):
            if self._blocks[block].kind == Kind.BEGIN:
                function.calls += step.times
            elif (
                source is not None
                and jumped
                and block == entered
                and self._addresses[block] == step.begin
            ):
                self._sources[block][source] += step.times
            else:
                self._sources[block][block - 1] += step.times

    def _last_named(self, block: int, function: int) -> int | None:
        """The block of this function that most likely ran last, when `block` runs."""
        pending, seen = [block], {block}
        while pending and len(seen) < _WIDEST_SEARCH:
            entry = self._blocks[block := pending.pop()]
            if entry.kind in (Kind.BEGIN, Kind.NAMED) and entry.function == function:
                return entry.number
            sources = [each for each, _ in self._sources.get(block, Counter()).most_common(8)]
            pending += [each for each in reversed(sources) if each not in seen]
            seen.update(sources)
        return None

    def name_edges(self) -> None:
        for block, sources in self._sources.items():
            entry = self._blocks[block]
            if entry.kind != Kind.NAMED:
                continue
            function = self.functions[entry.function]
            for source, count in sources.items():
                origin = self._last_named(source, entry.function) if entry.number else None
                if origin is None:  # an inlined call begins
                    function.calls += count
                if entry.number:
                    function.edges[origin or 0, entry.number] += count


def profile_of(steps: str, sealed_map: str, plain_file: bytes | None) -> bytes:
    """The first two come from the model, which has the map of a sealed program only."""
    packed = block_map.pack(PlainElf(plain_file)) if plain_file else b64decode(sealed_map)
    if not packed:
        raise SealError(
            "no profile was written, since the program has no block map; "
            "compile its C or C++ with sealcc, and without -fseal-no-block-map",
        )
    code_bytes, entries = block_map.unpack(packed)
    flow = _Flow(entries)
    counted = sorted(_Step(*map(int, line.split())) for line in steps.splitlines())
    for step in counted:
        flow.add(step)
    flow.name_edges()
    profile = {
        "seal_profile": FORMAT_VERSION,
        "code_bytes": code_bytes,
        "instructions": sum(step.instructions * step.times for step in counted),
        "functions": {f"{key:016x}": each.fields() for key, each in sorted(flow.functions.items())},
    }
    return (json.dumps(profile, separators=(",", ":")) + "\n").encode()
