"""`--strip-debuginfo`."""

from __future__ import annotations

from dataclasses import dataclass

from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.ir.operations import Operation
from pyopt.ir.values import Argument
from pyopt.pipeline.passes import Pass


@dataclass(frozen=True, kw_only=True)
class StripDebugInfo(Pass):
    """Make every location unknown."""

    name = "strip-debuginfo"

    def run(self, root: Operation) -> bool:
        changed = False
        for op in root.walk():
            changed |= op.given_location is not UNKNOWN_LOCATION
            op.location = UNKNOWN_LOCATION
            # A binding that was written without a location may have no place for one.
            arguments: list[Argument] = [binding for binding in op.bindings if not isinstance(binding.origin, tuple)]
            arguments += [argument for region in op.regions for block in region.blocks for argument in block.arguments]
            for argument in arguments:
                changed |= argument.origin is not UNKNOWN_LOCATION
                argument.location = UNKNOWN_LOCATION
        return changed
