"""Gives values the most specific types that follow from each op's `infer`. It knows no dialect."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from pyopt.analysis.validity import keeps_rules
from pyopt.definitions.binding import check_by_name
from pyopt.definitions.integers import Integers, all_known, few_integers, is_sizes
from pyopt.definitions.namespaces import Namespace
from pyopt.definitions.shapes import Shapes
from pyopt.ir.attributes import Attribute
from pyopt.ir.blocks import Block
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder

Request = TypeVar("Request")


def shapes_of(op: Operation) -> Shapes | None:
    """None for an op whose types must stay as they are."""
    dialect = op.definition.dialect
    return dialect.shapes if dialect and op.definition.has_parts else None


def abides_by(op: Operation, shapes: Shapes) -> bool:
    """Whether its dialect has just these, even if the op itself is not defined. Kept text states types of its own."""
    dialect = op.definition.dialect
    return dialect is not None and dialect.shapes is shapes and op.carried is None and not op.definition.is_stand_in


class Refiner(Generic[Request]):
    """Visits each op once, in order, so that all which it uses has been refined before.

    Types change in place. The users that need the old ones get their casts in `finish`, and the IR is not valid
    until then. A subclass says what a call does, and may pause there with a request to refine the callee first.
    """

    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self.changed = False
        self.stated: dict[Value, Type] = {}
        """The type that each refined value had."""
        self.better: dict[Value, Value] = {}
        """What the users of a value are to take in its place: a constant, or a value that says more."""
        self.partly_known: dict[Value, Integers] = {}
        self._casts: dict[Value, Value] = {}

    # What a subclass may change

    def accepts_any(self, user: Operation) -> bool:
        """Whether `user` stays valid when the type of an operand gets more specific."""
        return shapes_of(user) is not None

    def evaluate(self, op: Operation, constants: Sequence[Attribute]) -> Sequence[Attribute] | None:
        """The results of a step in a computation of shapes."""
        return None

    def visit(self, op: Operation) -> Iterator[Request]:
        if op.regions:
            yield from self.regions(op)
        if shapes_of(op):
            self.refine(op)

    # The walk

    def block(self, block: Block) -> Iterator[Request]:
        for op in list(block):
            if self.better and not self.better.keys().isdisjoint(op.operands) and self.accepts_any(op):
                op.set_operands([self.better.get(operand, operand) for operand in op.operands])
            yield from self.visit(op)

    def regions(self, op: Operation) -> Iterator[Request]:
        rule = op.definition.argument_inference if shapes_of(op) else None
        types = check_by_name(rule, op, self.integers_of) if rule else ()
        for region in op.regions if shapes_of(op) or not op.definition.is_isolated else ():
            for argument, type_ in zip(region.entry.arguments if region.blocks else (), types, strict=False):
                self.retype(argument, self.merged(op, argument, type_))
            for block in region.blocks:
                yield from self.block(block)

    def refine(self, op: Operation) -> None:
        """A result is left as it is if no user could take another type, and the op is valid so."""
        inferred = op.definition.infer_results(op, self.integers_of) if op.definition.inference else None
        pairs = zip(op.results, inferred or op.result_types, strict=True)
        news = {result: self.merged(op, result, type_) for result, type_ in pairs if type_ is not result.type}
        idle = [result for result in news if result.uses and not any(map(self.accepts_any, result.uses))]
        if idle and keeps_rules(op):
            news = {result: type_ for result, type_ in news.items() if result not in idle}
        for result, type_ in news.items():
            self.retype(result, type_)
        if op.results and not op.definition.is_constant and all(map(is_sizes, op.result_types)):
            self._compute(op)

    def merged(self, op: Operation, value: Value, inferred: Type) -> Type:
        stated = self.stated.get(value, value.type)
        if (merged := (shapes_of(op) or self.shapes).merge(stated, inferred)) is None:
            raise op.error(f"has '{stated}' where its refined operands call for '{inferred}'")
        return merged

    def retype(self, value: Value, type_: Type) -> None:
        if type_ is not value.type:
            self.stated.setdefault(value, value.type)
            value.type, self.changed = type_, True

    def replace(self, value: Value, better: Value) -> None:
        self.better[value] = self.better.get(better, better)
        self.changed = True

    # Shapes that are computed as values

    def integers_of(self, value: Value) -> Integers | None:
        return self.partly_known.get(value) or few_integers(value)

    def _compute(self, op: Operation) -> None:
        constants = [constant for value in op.operands if (constant := value.constant) is not None]
        if constants and len(constants) == len(op.operands) and all(map(is_sizes, op.operand_types)):
            self.use_constants(op, self.evaluate(op, constants) or (), op.definition.dialect)
        elif (rule := op.definition.integer_inference) and (found := check_by_name(rule, op, self.integers_of)):
            self.partly_known[op.result] = found
            if (known := all_known(found)) is not None and isinstance(op.result.type, TensorType):
                self.use_constants(op, [DenseElementsAttr.of(op.result.type, known)], op.definition.dialect)

    def use_constants(self, op: Operation, constants: Sequence[Attribute | None], dialect: Namespace | None) -> None:
        builder = Builder.before(op)
        for result, constant in zip(op.results, constants, strict=False):
            if constant is not None and result.uses and getattr(constant, "type", None) is result.type:
                self.replace(result, builder.constant(constant, dialect=dialect))

    # The end

    def finish(self) -> None:
        """Hand each user the values that it is to have, under the types that it can take."""
        edits: dict[Operation, dict[Value, Value]] = {}
        for old in {**self.stated, **self.better}:
            new, wanted = self.better.get(old, old), self.stated.get(old, old.type)
            for user in old.users:
                if new.type is not wanted and not self.accepts_any(user):
                    edits.setdefault(user, {})[old] = self.cast_for(user, new, wanted, old)
                elif new is not old:
                    edits.setdefault(user, {})[old] = new
        refined = {value: value.type for value in self.stated}
        for user, changes in edits.items():
            for value in changes.keys() & refined if user.carried else ():  # Its text states the types of before.
                value.type = self.stated[value]
            user.set_operands([changes.get(operand, operand) for operand in user.operands])
            for value in changes.keys() & refined if user.carried else ():
                value.type = refined[value]
        self.stated, self.better, self.partly_known, self._casts = {}, {}, {}, {}

    def cast_for(self, user: Operation, value: Value, type_: Type, old: Value) -> Value:
        """What `user` takes in the place of `old`. All users share one cast, right after the definition of that."""
        if old not in self._casts:
            source, block, cast = old.defining_op, old.parent_block, self.shapes.cast(value, type_)
            assert block is not None
            if origin := source or block.parent_op:
                cast.locate_at(origin)
            self._casts[old] = block.insert(cast, source.next if source else block.first).result
        return self._casts[old]
