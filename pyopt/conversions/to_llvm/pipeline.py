"""`--lower-to-llvm`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pyopt.conversions.levels import LOOP_LEVEL
from pyopt.conversions.to_llvm.from_loops import steps_from_loops
from pyopt.conversions.to_loops import LowerToLoops
from pyopt.passes.core.require_dialects import RequireDialects
from pyopt.pipeline.manager import Pipeline
from pyopt.pipeline.passes import Pass


@dataclass(frozen=True, kw_only=True)
class LowerToLLVM(LowerToLoops):
    """Take TensorFlow, StableHLO, `linalg` or loops to the `llvm` dialect."""

    name = "lower-to-llvm"

    def steps(self) -> Sequence[Pass | Pipeline]:
        """An input that is lowered in part has casts, which go with the rest."""
        return [*self._steps_to_loops(), RequireDialects(only=(*LOOP_LEVEL, "builtin")), *steps_from_loops()]
