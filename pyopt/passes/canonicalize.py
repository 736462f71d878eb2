"""`--canonicalize`."""

from __future__ import annotations

from dataclasses import dataclass

from pyopt.ir.operations import Operation
from pyopt.passes.base import Pass
from pyopt.rewriting.greedy import rewrite_greedily


@dataclass(frozen=True, kw_only=True)
class Canonicalize(Pass):
    """Fold and simplify ops until nothing changes."""

    name = "canonicalize"

    def run(self, op: Operation) -> bool:
        return rewrite_greedily(op)
