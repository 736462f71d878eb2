"""What an op's shape rule, and those of the ops that make its operands, tell without a pass over the whole graph."""

from __future__ import annotations

from contextlib import suppress

from pyopt.definitions.binding import check_by_name
from pyopt.definitions.integers import Integers, few_integers, is_sizes
from pyopt.dialects.tf.dialect import tf
from pyopt.ir.diagnostics import VerifyError
from pyopt.ir.operations import Operation
from pyopt.ir.types import Type
from pyopt.ir.values import Value

_FARTHEST = 8
"""How many ops back a shape is followed. Folding brings nearer all that is wholly known."""


class Lookback:
    """Its answers hold until the IR changes.

    `is_folded` says that an operand of one element is a constant if it is known, which spares following a counter.
    """

    def __init__(self, *, is_folded: bool = False) -> None:
        self._is_folded = is_folded
        self._found: dict[Value, Integers | None] = {}
        self._distance = 0

    def result_types(self, op: Operation) -> list[Type]:
        """The stated ones with all that is inferred. Shapes that contradict are an error at the op."""
        assert tf.shapes is not None
        found = []
        inferred = op.definition.infer_results(op, self.integers) or op.result_types
        if len(inferred) != len(op.results):
            raise op.error(f"has {len(op.results)} results where its operands call for {len(inferred)}")
        for stated, type_ in zip(op.result_types, inferred, strict=True):
            if (merged := tf.shapes.merge(stated, type_)) is None:
                raise op.error(f"has '{stated}' where its operands call for '{type_}'")
            found.append(merged)
        return found

    def integers(self, value: Value) -> Integers | None:
        op = value.defining_op
        if op is None or op.definition.is_constant or self._distance >= _FARTHEST:
            return few_integers(value)
        if self._is_folded and self._distance and getattr(value.type, "element_count", None) == 1:
            return None
        if value not in self._found:
            self._found |= dict.fromkeys(op.results)
            self._distance += 1
            with suppress(VerifyError):  # It is for the pass that comes to that op to report.
                self._found |= zip(op.results, self._computed(op), strict=False)
            self._distance -= 1
        return self._found[value]

    def _computed(self, op: Operation) -> list[Integers | None]:
        definition = op.definition
        if definition.dialect is not tf or not definition.inference or (rule := definition.integer_inference) is None:
            return []
        if not all(map(is_sizes, op.result_types)):
            return []
        self.result_types(op)
        found = check_by_name(rule, op, self.integers)
        return found if isinstance(found, list) else [found]
