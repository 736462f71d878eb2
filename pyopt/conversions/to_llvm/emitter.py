"""Tables of rules that lower to `llvm`, and what such a rule builds with."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any

from pyopt.conversions.to_llvm.target import Target
from pyopt.definitions.binding import BrokenRule
from pyopt.definitions.ops import OpDef
from pyopt.dialects import func, llvm
from pyopt.dialects.llvm.layout import layout_of
from pyopt.dialects.shared.shaped.slices import Index, known
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.blocks import Block
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, IntegerType, Type, VectorType, element_type, with_element
from pyopt.ir.values import Value
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion
from pyopt.rewriting.rule_sets import Kind, Rule

Operand = Value | float
"""A Python number becomes a constant of the type of the value beside it."""


class Table(Conversion):
    """Its rules take an `Emitter`, and are only asked about ops for whose operands and results LLVM has types.

    By default an op that has a rule must go. One with regions need not, since it would stay whole.
    """

    def __init__(self, removes: Sequence[Kind] = ()) -> None:
        super().__init__([*removes, lambda kind: bool(self.of(kind)) and not kind.regions and kind is not func.RETURN])

    def on(self, *kinds: Kind) -> Callable[[Rule], Rule]:
        def add(rule: Rule) -> Rule:
            @wraps(rule)
            def guarded(b: Converter, *operands: Any, **parts: Any) -> Any:
                e = Emitter(b)
                for value in (*e.op.operands, *e.op.results):
                    if e.target.lowered(value.type) is None:
                        raise BrokenRule(f"LLVM has no type for '{value.type}'")
                return rule(e, *operands, **parts)

            Conversion.on(self, *kinds)(guarded)
            return rule

        return add


def width_of(value: Value) -> int:
    """That of its elements."""
    return int(element_type(value.type).width)  # type: ignore[attr-defined]


class Emitter:
    """Builds in place of one op. Calling it makes an op of one result, and gives that result."""

    def __init__(self, b: Converter) -> None:
        assert isinstance(b.settings, Target)
        assert b.origin is not None
        self.b, self.target, self.op, self.index = b, b.settings, b.origin, b.settings.index

    def __call__(self, kind: OpDef | str, *operands: Operand, to: Type | None = None, **properties: Any) -> Value:
        """A string names an intrinsic. `to` is the result's type, where the op does not imply it."""
        model = next((operand.type for operand in reversed(operands) if isinstance(operand, Value)), self.index)
        values = [self.constant(operand, model) for operand in operands]
        definition = llvm.intrinsic(kind) if isinstance(kind, str) else kind
        return self.b.create(definition, *values, result_types=to and [to], properties=properties).result

    def constant(self, number: Operand, type_: Type | None = None) -> Value:
        """By default an index. A block makes each constant once, and a value is given back as it is."""
        if isinstance(number, Value):
            return number
        type_ = type_ or self.index
        element = element_type(type_)
        scalar = FloatAttr.of(number, element) if isinstance(element, FloatType) else IntegerAttr(int(number), element)
        value: Attribute = DenseElementsAttr.from_scalars(type_, [scalar]) if isinstance(type_, VectorType) else scalar
        key = self.b.block, value, type_
        if (found := self.target.constants.get(key)) is None or found.parent_block is None:
            found = self.target.constants[key] = self(llvm.CONSTANT, to=type_, value=value)
        return found

    # Numbers, and vectors of them

    def compare(self, predicate: str, lhs: Value, rhs: Operand) -> Value:
        is_float = isinstance(element_type(lhs.type), FloatType)
        return self(llvm.FCMP if is_float else llvm.ICMP, lhs, rhs, predicate=predicate)

    def select(self, condition: Value, on_true: Operand, on_false: Operand) -> Value:
        return self(llvm.SELECT, condition, on_true, on_false)

    def cast(self, kind: OpDef, value: Value, element: Type, **properties: Any) -> Value:
        type_ = with_element(value.type, element)
        return value if type_ is value.type else self(kind, value, to=type_, **properties)

    def resized(self, value: Value, element: Any, extension: OpDef = llvm.SEXT) -> Value:
        """An integer or a float as one of another width."""
        is_narrower = element.width < width_of(value)
        if isinstance(element, FloatType):
            return self.cast(llvm.FPTRUNC if is_narrower else llvm.FPEXT, value, element)
        return self.cast(llvm.TRUNC if is_narrower else extension, value, element)

    def bits(self, value: Value) -> Value:
        return self.cast(llvm.BITCAST, value, IntegerType(width_of(value)))

    # Indices. What is known is computed at once.

    def product(self, *factors: Index, **flags: Any) -> Index:
        number = 1
        for factor in map(known, factors):
            number *= 1 if factor is None else factor
        return self._folded(llvm.MUL, factors, number, 1, flags) if number else 0

    def sum(self, *terms: Index, **flags: Any) -> Index:
        return self._folded(llvm.ADD, terms, sum([known(term) or 0 for term in terms]), 0, flags)

    def _folded(self, kind: OpDef, parts: Sequence[Index], number: int, neutral: int, flags: dict[str, Any]) -> Index:
        total, *rest = [part for part in parts if known(part) is None] + [number] * (number != neutral) or [neutral]
        for part in rest:
            total = self(kind, total, part, **flags)
        return total

    # Aggregates

    def member(self, aggregate: Value, *position: int) -> Value:
        if (found := llvm.inserted_member(aggregate, position)) is not None:
            return found
        return self(llvm.EXTRACTVALUE, aggregate, to=llvm.member_type(aggregate.type, position), position=position)

    def pack(self, type_: Type, members: Sequence[Operand], positions: Sequence[Sequence[int]] = ()) -> Value:
        """By default, the members are in order."""
        whole = self(llvm.POISON, to=type_)
        for member, position in zip(members, positions or [(n,) for n in range(len(members))], strict=True):
            whole = self(llvm.INSERTVALUE, whole, self.constant(member), to=type_, position=position)
        return whole

    # Memory

    def address(self, base: Value, element: Type, *indices: Index, **flags: Any) -> Value:
        numbers = [n if (n := known(i)) is not None and abs(n) < llvm.INDEX_LIMIT else None for i in indices]
        if all(number == 0 for number in numbers):
            return base
        dynamic = [self.constant(index) for index, number in zip(indices, numbers, strict=True) if number is None]
        stated = [llvm.DYNAMIC_INDEX if number is None else number for number in numbers]
        return self(
            llvm.GETELEMENTPTR, base, *dynamic, to=base.type, elem_type=element, rawConstantIndices=stated, **flags
        )

    def bytes_before(self, element: Type, *indices: Index) -> Value:
        """How far those indices lead, on whatever the target is."""
        return self(llvm.PTRTOINT, self.address(self(llvm.ZERO, to=llvm.POINTER), element, *indices), to=self.index)

    def size_of(self, type_: Type) -> Index:
        layout = layout_of(type_)
        if layout and isinstance(type_, IntegerType | FloatType) and layout.size in (1, 2, 4, 8):
            return layout.size
        return self.bytes_before(type_, 1)

    def load(self, address: Value, type_: Type) -> Value:
        return self(llvm.LOAD, address, to=type_)

    def store(self, value: Index, address: Value) -> None:
        self.b.create(llvm.STORE, self.constant(value), address)

    def move(self, target: Value, source: Value, size: Index, kind: OpDef = llvm.MEMCPY) -> None:
        self.b.create(kind, target, source, self.constant(size), isVolatile=False)

    def on_stack(self, element: Type, count: Index = 1, *, is_reusable: bool = False, **properties: Any) -> Value:
        """What `is_reusable` serves every round of a loop, so it is reserved at the start of the region."""
        properties = {"to": llvm.POINTER, "elem_type": element} | properties
        block, number = self.b.block, known(count)
        if not is_reusable or number is None or block is None or block.region is None or block.is_entry:
            return self(llvm.ALLOCA, count, **properties)
        with self.b.at(block.region.entry, block.region.entry.first):
            size = self(llvm.CONSTANT, to=self.index, value=IntegerAttr(number, self.index))
            return self(llvm.ALLOCA, size, **properties)

    # Control. A rule that uses these first asks `b.require_branches`.

    def jump(self, target: Block, *values: Index) -> Operation:
        return self.b.create(llvm.BR, [self.constant(value) for value in values], successors=[target])

    def fork(self, condition: Value, if_true: Block, if_false: Block, *values: Value) -> Operation:
        """`values` go to the second block."""
        return self.b.create(llvm.COND_BR, condition, [], values, successors=[if_true, if_false])

    @contextmanager
    def counting(self, count: Index) -> Iterator[Value]:
        """What is built inside runs for each index below `count`."""
        test, body, rest = Block([self.index]), Block(), Block()
        self.jump(test, 0)
        (counter,) = self.b.enter(test).arguments
        self.fork(self.compare("slt", counter, count), body, rest)
        self.b.enter(body)
        yield counter
        self.jump(test, self.sum(counter, 1, overflowFlags=["nsw"]))
        self.b.enter(rest)
