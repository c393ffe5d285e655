"""Numbers as people type them."""

import re

_SIZE = re.compile(
    r"(0x[0-9a-f_]{1,40}|\d[\d_]{,40}) ?(?:([kmg])(?:i?b)?|b)?", re.IGNORECASE | re.ASCII
)


def parse_number(text: str) -> int:
    """Reads 4096, 0x1000, 4K, 4KB and 4KiB alike. Raises ValueError on anything else."""
    match = _SIZE.fullmatch(text.strip())
    if match is None:
        raise ValueError(text)
    digits, unit = match.groups()
    value = int(digits, 16 if digits[:2].lower() == "0x" else 10)
    return value << 10 * ("kmg".index(unit.lower()) + 1) if unit else value
