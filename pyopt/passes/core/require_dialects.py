"""`--require-dialects`."""

from __future__ import annotations

from dataclasses import dataclass

from pyopt.definitions.registry import find_dialect
from pyopt.dialects.builtin import CAST
from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.pipeline.passes import Pass, option


@dataclass(frozen=True, kw_only=True)
class RequireDialects(Pass):
    """Fail at the first op that is not of the level which a pipeline promises."""

    name = "require-dialects"
    only: tuple[str, ...] = option((), help="The dialects or ops that may be left. By default, all.")
    none_of: tuple[str, ...] = option((), help="The dialects or ops that must be gone.")

    def run(self, root: Operation) -> bool:
        """A cast is left only for the sake of another op, so it is named last."""
        firsts = {root.name: root}
        for op in root.walk():
            firsts.setdefault(op.name, op)
        for op in sorted(firsts.values(), key=lambda op: op.definition is CAST):
            names = {op.name, op.name.partition(".")[0]}
            if op is not root and (not names.isdisjoint(self.none_of) or (self.only and names.isdisjoint(self.only))):
                error = PassError(f"'{op.name}' op could not be lowered, and the pipeline cannot go on with it", op)
                dialect = find_dialect(op.name.partition(".")[0])
                raise error.advising(dialect.advise(op) if dialect and dialect.advise else None)
        return False
