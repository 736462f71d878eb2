"""The constraints on the operands and results of an op from TableGen."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from pyopt.definitions.constraints import Constraint, SameType, Variadic, VariadicOfVariadic
from pyopt.ir.types import Type
from pyopt.tablegen.sketches import Term, ValueSketch
from pyopt.tablegen.terms import SELF, evaluate, holds, record_of, walk


class Implied(SameType):
    """The type of one part. Each of its `ways` gives it from the types of others, which `variables` has by name.

    MLIR leaves a type out of the text even where the op may have another, so the op's rules verify, and these do not.
    """

    only_implies = True

    def __init__(self, constraint: Constraint, ways: Sequence[Term], variables: Mapping[str, Implied]) -> None:
        super().__init__(constraint)
        self.ways = ways
        self.variables = variables
        self.key = ""
        """That of its types, if a format writes them without their prefix."""
        self.kind = None
        """Their record, once a format needs it."""

    def infer(self, known: dict[Constraint, Type]) -> Type | None:
        types = {name: known.get(variable) for name, variable in self.variables.items()}
        found = (known.get(self), *[evaluate(way, types) for way in self.ways])
        return next((type_ for type_ in found if isinstance(type_, Type)), None)

    def is_settled_by(self, stated: Collection[Constraint]) -> bool:
        return any(all(self._is_at_hand(part, stated) for part in walk(way)) for way in self.ways)

    def _is_at_hand(self, term: Term, stated: Collection[Constraint]) -> bool:
        if term[0] in ("record", "field"):
            return bool(record_of(term[1][1]))
        return term[0] != "var" or term[1] == SELF or self.variables.get(term[1]) in stated


def constraint_for(name: str, sketch: ValueSketch, variables: dict[str, Implied]) -> Constraint:
    """It joins the `variables` of its op."""
    each = Implied(Constraint(sketch["summary"], partial(holds, sketch["test"])), sketch["ways"], variables)
    variables[name], each.key = each, sketch["key"]
    if sketch["count"] == "lists":
        return VariadicOfVariadic(each, sketch["sizes"])
    return each if sketch["count"] == "one" else Variadic(each, optional=sketch["count"] == "optional")
