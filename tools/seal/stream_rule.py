"""Checks the stream rule on linked code: no address is both jumped to and fallen into.

Under the rule, superblocks start exactly where the instruction before does not fall through. So
the starts come from the bytes, which includes those that the assembler or the linker made, and
the rule holds if every target is among them. Direct targets come from the bytes too. The record
gives the rest, and says which bytes are code (docs/image-format.md).
"""

from typing import NoReturn

import numpy as np

from seal.arrays import Addresses, Mask, among, within
from seal.errors import SealError
from seal.isa import Code, Decoded, Isa
from seal.link_map import LinkMap
from seal.manifest import IV_SLOT_BYTES, IvScheme
from seal.plain_elf import PlainElf

_CODE, _CODE_WITH_SLOTS, _START, _PADDING, _RUNS_ON, _OFFSET = range(1, 7)
_ENTRY_BYTES = 12
_OR_LINE = "or use -fseal=line"


class StreamCode:
    """The code of a program that was built for `stream`."""

    def __init__(self, elf: PlainElf, isa: Isa, link_map: LinkMap) -> None:
        self._elf, self._isa, self._map = elf, isa, link_map
        if not elf.record:
            raise SealError(
                "it has no record of code built with -fseal=stream",
                f"build it with that flag and let the linker script keep .seal.record, {_OR_LINE}",
            )
        if not elf.executable:
            raise SealError("it has no code")
        if len(elf.record) % _ENTRY_BYTES:
            raise SealError("its record is damaged")
        entries = np.frombuffer(elf.record, "<u4").reshape(-1, 3)
        claims = entries[:, 0] == _START  # most of the record, and needed in no order
        self._claimed = entries[:, 1][claims].astype(np.int64)
        entries = entries.compress(~claims, axis=0)
        kinds, begins, ends = entries[np.argsort(entries[:, 1], kind="stable")].T.astype(np.int64)
        code = ((kinds == _CODE) | (kinds == _CODE_WITH_SLOTS)) & (begins != ends)
        self._begins, self._ends = begins[code], ends[code]
        self._has_slots = kinds[code] == _CODE_WITH_SLOTS
        self._runs_on = begins[kinds == _RUNS_ON]
        self._offsets, self._offset_bases = begins[kinds == _OFFSET], ends[kinds == _OFFSET]
        padding = (kinds == _PADDING) & (begins < ends)
        self._padding = dict(zip(begins[padding].tolist(), ends[padding].tolist(), strict=True))
        self._sections = np.array([(section.address, section.end) for section in elf.executable]).T

        if (
            not len(self._begins)
            or np.any(self._ends < self._begins)
            or np.any(self._begins[1:] < self._ends[:-1])
        ):
            raise SealError("its record is damaged, or its code overlaps")
        for address in self._begins[(self._begins | self._ends) % isa.alignment != 0][:1]:
            self._refuse(
                address,
                "begins code that is not made of whole instructions",
                "move data to .rodata",
            )

    def _refuse(self, address: int, what: str, way_out: str) -> NoReturn:
        source = self._map.source_of(address)
        place = self._elf.place(int(address)) + (f" in {source}" if source else "")
        raise SealError(f"{place} {what}", f"{way_out}, {_OR_LINE}")

    def _is_code(self, addresses: Addresses) -> Mask:
        return within(addresses, self._begins, self._ends)

    def _refuse_foreign(self, addresses: Addresses) -> None:
        for address in addresses[within(addresses, *self._sections)][:1]:
            self._refuse(address, "was built without -fseal=stream", "rebuild it with that flag")

    def _check_origins(self, iv: IvScheme) -> None:
        functions = self._elf.functions()
        self._refuse_foreign(functions[~self._is_code(functions)])
        self._refuse_foreign(np.array(self._map.unflagged_code(), np.int64))

        for address in self._begins[self._has_slots == (iv == IvScheme.PC)][:1]:
            built_for = "inline or mixed" if iv == IvScheme.PC else "pc"
            self._refuse(
                address,
                f"was built for -fseal-iv={built_for}, not {iv}",
                "use one IV scheme throughout",
            )

    def _holds_only(self, begin: int, end: int, fillers: tuple[bytes, ...]) -> bool:
        if not any(each.address <= begin and end <= each.end for each in self._elf.executable):
            return False
        rest = self._elf.read(begin, end)
        for filler in fillers:
            rest = rest.replace(filler, b"")
        return not rest

    def _is_padding(self, begin: int, end: int) -> bool:
        # Zeros between two sections could be a constant, so only a fill that is no number counts.
        fill = self._isa.linker_fill
        while begin < end:
            if begin in self._padding:
                begin = self._padding[begin]
            elif any(fill) and self._holds_only(begin, begin + len(fill), (fill,)):
                begin += len(fill)
            else:
                return False
        return True

    def _gaps(self) -> tuple[Addresses, Mask]:
        """Which ranges are not continued by the next, and where the next is in another section."""
        new_section = np.diff(self._sections[0].searchsorted(self._begins, "right")) != 0
        return np.flatnonzero((self._ends[:-1] != self._begins[1:]) | new_section), new_section

    def ranges(self) -> list[tuple[int, int]]:
        """The code with its padding, which would otherwise give away where functions begin."""
        gap_begins, gap_ends = self._ends[:-1], self._begins[1:]
        gaps, new_section = self._gaps()
        breaks = [
            index
            for index in gaps.tolist()
            if new_section[index]
            or not self._is_padding(int(gap_begins[index]), int(gap_ends[index]))
        ]
        begins = [self._begins[0], *gap_ends[breaks]]
        ends = [*gap_begins[breaks], self._ends[-1]]
        return [(int(begin), int(end)) for begin, end in zip(begins, ends, strict=True)]

    def _joined(self) -> Code:
        # Functions that touch are read in one piece.
        apart = self._gaps()[0]
        pieces = zip(
            self._begins[np.append(0, apart + 1)].tolist(),
            self._ends[np.append(apart, -1)].tolist(),
            strict=True,
        )
        contents = np.frombuffer(b"".join(self._elf.read(*piece) for piece in pieces), np.uint8)
        sizes = self._ends - self._begins
        return Code(contents, np.cumsum(sizes) - sizes, self._begins)

    def _check_targets(self, decoded: Decoded, starts: Addresses) -> None:
        targets = np.concatenate([decoded.targets, self._claimed, [self._elf.entry]])
        targets.sort()  # which makes the search much faster
        wrong = targets[~among(targets, starts)]
        for address in wrong[self._is_code(wrong)][:1]:
            way_out = "in assembly, keep labels out of delay slots and write jumps by name"
            self._refuse(address, "is both a branch target and fallen into", way_out)

        # The compiler branches to the end of a function for what cannot happen.
        past_padding = np.array(sorted(self._padding.values()), np.int64)
        harmless = among(wrong, self._ends) | among(wrong, past_padding)
        harmless &= ~among(wrong, np.sort(self._claimed))
        for address in wrong[~harmless][:1]:
            sources = decoded.sources[decoded.targets == address]
            if len(sources):
                self._refuse(
                    sources[0],
                    f"jumps to {self._elf.place(int(address))}, which is not sealed code",
                    "if that is code, rebuild it with -fseal=stream",
                )
            self._refuse(
                address,
                "is entered, but holds no code",
                "put the label after any alignment, and check the entry point",
            )
        for end in self._runs_on[
            ~self._is_code(self._runs_on) & (self._runs_on < self._begins[-1])
        ].tolist():
            following = int(self._begins[self._begins.searchsorted(end)])
            if self._holds_only(end, following, self._isa.nops):
                self._refuse(end - 1, "runs on through padding", "end the section with a jump")
        for address in self._offsets[self._is_code(self._offset_bases)][:1]:
            self._refuse(
                address,
                "holds an address that counts bytes from a label in the code",
                "give the target a label of its own",
            )

    def _check_slots(self, code: Code, starts: Addresses) -> None:
        slots = code.contents.take(
            code.offsets_of(starts)[:, None] + np.arange(IV_SLOT_BYTES), mode="clip"
        )
        empty = np.zeros(len(starts), np.bool_)
        for nop in self._isa.nops:
            empty |= np.all(
                slots == np.frombuffer(nop * (IV_SLOT_BYTES // len(nop)), np.uint8), axis=1
            )
        empty[:-1] &= np.diff(starts) > IV_SLOT_BYTES
        for address in starts[~(empty & self._is_code(starts + IV_SLOT_BYTES))][:1]:
            self._refuse(
                address,
                "starts a superblock, but has no IV slot",
                "write the jump before it by name",
            )

    def superblocks(self, iv: IvScheme, allow_unsaved_base: bool) -> Addresses:
        """Where the superblocks start. Refuses a program that would not run as it does plain."""
        self._check_origins(iv)
        code = self._joined()
        decoded = self._isa.decode(code)
        stops = np.sort(decoded.stops)
        for end in self._ends[~among(self._ends, stops)][:1]:
            self._refuse(
                end - self._isa.alignment,
                "falls out of its code",
                "fill the delay slot, and end with a jump",
            )
        inner = stops[self._is_code(stops) & ~among(stops, self._begins)]
        starts: Addresses = np.sort(np.concatenate([self._begins, inner]))
        starts = starts.compress(np.diff(starts, prepend=-1) != 0)
        self._check_targets(decoded, starts)
        if iv != IvScheme.PC:
            self._check_slots(code, starts)
        if len(decoded.sets_trap_pc) and not decoded.sets_stream_base and not allow_unsaved_base:
            self._refuse(
                decoded.sets_trap_pc[0],
                "writes the exception PC, but nothing writes the stream base",
                f"a context switch must save and restore {self._isa.stream_base_register}, and "
                "set it to the entry point of a new task (docs/traps.md); if the PC only moves "
                "on past the trap, pass -Xseal --allow-unsaved-base",
            )
        return starts
