"""What the regions of an op take from around it."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.blocks import Region
from pyopt.ir.values import Value


def captured_by(regions: Sequence[Region]) -> list[Value]:
    """The values from outside that they use, each once, in the order of their first uses."""
    inner = [op for region in regions for op in region.walk()]
    blocks = {
        block for region in (*regions, *[region for op in inner for region in op.regions]) for block in region.blocks
    }
    return list(dict.fromkeys([value for op in inner for value in op.operands if value.parent_block not in blocks]))
