"""Bounds on input, set well above real use, so that bad input is refused instead of exhausting the machine."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_REGION_DEPTH = 500
MAX_NESTING = 500
"""Of attributes, types, locations, affine expressions and brackets."""
MAX_EXPANSION = 20_000_000
"""Characters, roughly, in one attribute or type with its aliases written out (constant data aside)."""
LONG_ALIAS = 100_000
"""All uses of the aliases that are longer than this must fit in `MAX_EXPANSION` together."""
MAX_RESULTS = 1_000_000
MAX_DIGITS = 4_000
MAX_INTEGER_WIDTH = 2**24 - 1

_FRAMES = 40 * max(MAX_REGION_DEPTH, MAX_NESTING)


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Make room on Python's stack for IR nested up to the limits, and restore the caller's setting."""
    before = sys.getrecursionlimit()
    if before >= _FRAMES:
        yield
        return
    sys.setrecursionlimit(_FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
