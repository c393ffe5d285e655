"""Names for the arrays that the signer works on, and searches in sorted ones."""

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Halves = NDArray[np.uint16]
Words = NDArray[np.uint32]
Lanes = NDArray[np.uint64]
Addresses = NDArray[np.int64]
Mask = NDArray[np.bool_]


def among(values: Addresses, ascending: Addresses) -> Mask:
    if len(ascending) == 0:
        return np.zeros(len(values), np.bool_)
    found: Mask = ascending.take(ascending.searchsorted(values), mode="clip") == values
    return found


def within(values: Addresses, begins: Addresses, ends: Addresses) -> Mask:
    """Which values lie in one of the ascending, disjoint ranges."""
    found: Mask = begins.searchsorted(values, "right") > ends.searchsorted(values, "right")
    return found
