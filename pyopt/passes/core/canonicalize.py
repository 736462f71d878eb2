"""`--canonicalize`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pyopt.definitions.ops import OpDef
from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.passes.core.cse import CSE
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.greedy import canonical_patterns, rewrite_greedily
from pyopt.rewriting.rewriter import Pattern


@dataclass(frozen=True, kw_only=True)
class Canonicalize(Pass):
    """Fold and simplify ops until nothing changes."""

    name = "canonicalize"
    max_iterations: int = option(10, help="The most sweeps over a function; -1 for no limit.")
    max_num_rewrites: int = option(-1, help="The most patterns to apply in one sweep; -1 for no limit.")
    region_simplify: Literal["disabled", "normal", "aggressive"] = option(
        "normal", help="normal erases dead blocks and arguments; aggressive also merges equal blocks."
    )
    cse_between_iterations: bool = option(False, help="Merge equal ops too, and go on while that finds any.")
    filter_dialects: tuple[str, ...] = option((), help="The only dialects whose patterns to use. All ops are folded.")
    test_convergence: bool = option(False, help="Fail if the last sweep still changed something.")
    top_down: bool = option(True, help="Visit ops from first to last.")
    disable_patterns: tuple[str, ...] = option((), help="Patterns to leave out, by the names of their functions.")
    enable_patterns: tuple[str, ...] = option((), help="The only patterns to use.")

    def run(self, op: Operation) -> bool:
        changed, rounds = self._rewrite(op), 1
        while self.cse_between_iterations and rounds != self.max_iterations and CSE().run(op):
            self._rewrite(op)
            changed, rounds = True, rounds + 1
        return changed

    def _rewrite(self, op: Operation) -> bool:
        is_filtered = self.disable_patterns or self.enable_patterns or self.filter_dialects
        return rewrite_greedily(
            op,
            self._chosen if is_filtered else canonical_patterns,
            max_iterations=self.max_iterations,
            max_rewrites=self.max_num_rewrites,
            top_down=self.top_down,
            region_simplify=self.region_simplify,
            on_limit=self._fail if self.test_convergence else None,
        )

    def _chosen(self, definition: OpDef) -> list[Pattern]:
        if self.filter_dialects and definition.name.partition(".")[0] not in self.filter_dialects:
            return []
        named = [(getattr(pattern, "__name__", ""), pattern) for pattern in definition.rewrites]
        return [
            p for name, p in named if name not in self.disable_patterns and name in (self.enable_patterns or [name])
        ]

    def _fail(self, op: Operation) -> None:
        raise PassError(f"canonicalization did not converge in {self.max_iterations} iterations", op)
