"""Which tensors stand for each list and optional of a function.

A list is its length, and for each tensor of an element one with a row for each element that it may ever have. An
optional is 0 or 1, and its tensors. All values that may take each other's place get one layout.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pyopt.definitions.integers import constant_integers
from pyopt.definitions.passing import passage_of
from pyopt.dialects import tf
from pyopt.dialects.tf.casts import original
from pyopt.dialects.tf.records import records
from pyopt.dialects.tf.state_ops import LISTS, OPTIONALS
from pyopt.dialects.tf.trip_counts import most_trips
from pyopt.dialects.tf_type.shapes import SHAPES, is_variant
from pyopt.ir.elements import is_numeric
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import I32, TensorType, Type
from pyopt.ir.values import Value

LIST_OPS, OPTIONAL_OPS = (records(" ".join(table)) for table in (LISTS, OPTIONALS))
COPYING = records("Cast Identity IdentityN PreventGradient Snapshot StopGradient")
COMBINING = records("AddN ZerosLike")
_EMPTY, _PUSH = records("EmptyTensorList TensorListPushBack")
_MIXED = "has a list where an optional may be, or either where a tensor may be"
COUNT = TensorType((), I32)


class Part(NamedTuple):
    type: TensorType
    is_count: bool = False
    """Whether it holds lengths, and not data."""


class Layout:
    def __init__(self) -> None:
        self.merged_into: Layout | None = None
        self.items: list[TensorType | Layout] = []
        """The type of a list's elements, or those of an optional's components."""
        self.ops: list[Operation] = []
        """The ops of lists and optionals that work on it."""
        self.loops: list[Operation] = []
        """The loops that carry it, and the ops that take it out of another."""
        self.is_open = False

    def root(self) -> Layout:
        found = self
        while found.merged_into is not None:
            found.merged_into = found.merged_into.merged_into or found.merged_into
            found = found.merged_into
        return found

    @cached_property
    def item_parts(self) -> list[Part]:
        if self.is_open:
            raise self.ops[0].error("works on a list that may hold itself")
        self.is_open = True
        for item in self.items:
            if isinstance(item, TensorType) and (item.element_count is None or not is_numeric(item.element)):
                raise self.ops[0].error(f"holds '{item}', but only numbers in a static shape fit into one tensor")
        return [
            part for item in self.items for part in (item.root().parts if isinstance(item, Layout) else [Part(item)])
        ]

    @cached_property
    def parts(self) -> list[Part]:
        rows = (self.capacity,) if self.ops and self.ops[0].definition in LIST_OPS else ()
        held = [Part(TensorType(rows + (t.shape or ()), t.element), is_count) for t, is_count in self.item_parts]
        return [Part(COUNT, True), *held]

    @cached_property
    def capacity(self) -> int:
        """The most elements that the list may have, and at least 1."""
        start = max([_length_after(op) for op in self.ops])
        pushes = [op for op in self.ops if op.definition is _PUSH]
        counts = [self._most_runs(op) for op in pushes]
        limits = [_limit(op) for op in self.ops if not any(map(is_variant, op.operand_types))]
        bounds = [] if None in counts else [start + sum(filter(None, counts))]
        bounds += [] if None in limits else [max([start, *filter(None, limits)])]
        if not bounds:
            error = pushes[counts.index(None)].error("may grow its list without a bound that is known")
            raise error.note("give the loop around it 'maximum_iterations'")
        return max(min(bounds), 1)

    def _most_runs(self, push: Operation) -> int | None:
        """How often it may add to one list. A loop in which each trip has a list of its own does not count."""
        around = {outer for op in self.loops for outer in (op, *op.ancestors())}
        trips = [most_trips(op) for op in push.ancestors() if op.definition is tf.WHILE_REGION and op in around]
        in_test = any(
            op.parent_op and op.parent_op.definition is tf.WHILE_REGION and op.block is op.parent_op.body
            for op in (push, *push.ancestors())
        )
        return None if None in trips else math.prod([(count or 0) + in_test for count in trips])


def numbers_in(op: Operation, name: str, decided: str = "the length of its list") -> tuple[int, ...]:
    if (known := constant_integers(original(op[name]))) is None:
        raise op.error(f"needs a constant for '{name}', since that decides {decided}")
    return known


def _limit(op: Operation) -> int | None:
    known = constant_integers(original(op["max_num_elements"])) if op.definition is _EMPTY else None
    return known[0] if known and known[0] >= 0 else None


def _length_after(op: Operation) -> int:
    """The length to which it may bring a list by itself."""
    operands = op.definition.operands
    lengths = [n for name in ("num_elements", "size") if name in operands for n in numbers_in(op, name)]
    if "indices" in operands and "tensor" in operands:
        lengths += [index + 1 for index in numbers_in(op, "indices")]
    elif "lengths" in operands:
        lengths.append(len(numbers_in(op, "lengths")))
    elif "tensor" in operands:
        lengths.append(_static(op, op["tensor"].type)[0])
    elif "index" in operands and "item" in operands and op["resize_if_index_out_of_bounds"]:
        lengths += [index + 1 for index in numbers_in(op, "index")]
    return max([0, *lengths])


def _static(op: Operation, type_: Type) -> list[int]:
    if not isinstance(type_, TensorType) or not type_.shape or type_.element_count is None:
        raise op.error(f"needs a static shape with rows, but has '{type_}'")
    return [size or 0 for size in type_.shape]


class Layouts:
    def __init__(self, function: Operation) -> None:
        self._of: dict[Value, Layout] = {}
        symbols = SymbolTables()
        for op in function.regions[0].walk():
            self._visit(op, symbols)

    def of(self, value: Value) -> Layout:
        return self._of.setdefault(value, Layout()).root()

    def of_op(self, op: Operation) -> Layout:
        """That of the list or optional which one of their ops works on."""
        takes_one = not {"handle", "optional"}.isdisjoint(op.definition.operands)
        return self.of(op.operands[0] if takes_one else op.results[0])

    def _visit(self, op: Operation, symbols: SymbolTables) -> None:
        kind = op.definition
        if kind in LIST_OPS or kind in OPTIONAL_OPS:
            self._visit_container(op)
        elif kind in COPYING or kind in COMBINING:
            self._alike(op, op.operands, op.results * len(op.operands) if kind in COMBINING else op.results)
        elif op.regions and kind.dialect is tf.tf and (passage := passage_of(op, symbols)):
            for flow in passage.flows:
                self._alike(op, flow.passed, flow.taken)
            for value in op.results if kind is tf.WHILE_REGION else ():
                if is_variant(value.type):
                    self.of(value).loops.append(op)
        elif kind is not tf.YIELD and any(map(is_variant, op.operand_types + op.result_types)):
            raise op.error("takes or gives a list or an optional, which cannot become tensors there")

    def _visit_container(self, op: Operation) -> None:
        layout = self.of_op(op)
        if layout.ops and (layout.ops[0].definition in LIST_OPS) != (op.definition in LIST_OPS):
            raise op.error(_MIXED)
        layout.ops.append(op)
        if "changed" in op.definition.results:
            self._join(op, layout, self.of(op.results[0]))
        for value in op.results[-1:] if "item" in op.definition.results else op.results:
            if is_variant(value.type) and not {"item", "components"}.isdisjoint(op.definition.results):
                self.of(value).loops.append(op)
        if items := list(self._items(op)):
            self._hold(op, layout.root(), items)

    def _items(self, op: Operation) -> Iterator[TensorType | Layout]:
        """What the op puts in or takes out."""
        parts = {**op.definition.operands, **op.definition.results}
        if "item" in op.definition.results and op["item"].type.element_count is None:
            numbers_in(op, "element_shape", "the shape of an element that is not set")
        for name in [name for name in ("item", "components") if name in parts]:
            for value in op[name] if name == "components" else [op[name]]:
                yield self.of(value) if is_variant(value.type) else value.type
        for whole in [op[key].type for key in ("tensor", "values") if key in parts]:
            row = whole.shape and whole.shape[1:]
            if row is not None and "lengths" in parts:
                row = (_one_length(op) if "lengths" in op.definition.operands else None, *row)
            yield TensorType(row, whole.element)

    def _alike(self, op: Operation, first: Sequence[Value], second: Sequence[Value]) -> None:
        for a, b in zip(first, second, strict=False):
            if is_variant(a.type) != is_variant(b.type):
                raise op.error(_MIXED)
            if is_variant(a.type):
                self._join(op, self.of(a), self.of(b))

    def _join(self, op: Operation, a: Layout, b: Layout) -> None:
        a, b = sorted((a.root(), b.root()), key=lambda layout: -len(layout.ops))
        if a is b:
            return
        if a.ops and b.ops and (a.ops[0].definition in LIST_OPS) != (b.ops[0].definition in LIST_OPS):
            raise op.error(_MIXED)
        b.merged_into = a
        a.ops += b.ops
        a.loops += b.loops
        if b.items:
            self._hold(op, a, b.items)

    def _hold(self, op: Operation, layout: Layout, items: Sequence[TensorType | Layout]) -> None:
        if layout.items and len(layout.items) != len(items):
            raise op.error("has optionals with different numbers of tensors in one place")
        pairs = list(zip(layout.items or items, items, strict=True))
        layout.items = [a if isinstance(a, Layout) and isinstance(b, Layout) else _one_type(op, a, b) for a, b in pairs]
        for a, b in pairs:
            if isinstance(a, Layout) and isinstance(b, Layout):
                self._join(op, a, b)


def _one_length(op: Operation) -> int | None:
    if len(lengths := set(numbers_in(op, "lengths"))) > 1:
        raise op.error("cuts parts of different lengths, which do not fit into one tensor")
    return min(lengths, default=None)


def _one_type(op: Operation, a: TensorType | Layout, b: TensorType | Layout) -> TensorType:
    merged = SHAPES.merge(a, b) if isinstance(a, Type) and isinstance(b, Type) and SHAPES.agree(a, b) else None
    if not isinstance(merged, TensorType):
        first, second = (f"'{item}'" if isinstance(item, Type) else "a list or an optional" for item in (a, b))
        raise op.error(f"has {first} and {second} in one list or optional, so they do not fit into one tensor")
    return merged
