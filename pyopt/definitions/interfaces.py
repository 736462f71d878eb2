"""Roles that ops of any dialect can play. A pass asks `LoopLike.of(op)`, and never for a name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from pyopt.ir.attributes import Attribute, SymbolRefAttr, TypeAttr
from pyopt.ir.blocks import Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import FunctionType, Type
from pyopt.ir.values import OpResult, Value


class Interface:
    """An instance, given to a record in `interfaces=` or by `implement`, says how that kind of op plays the role."""

    @classmethod
    def of(cls, op: Operation) -> Self | None:
        """None if `op` does not play the role, or is carried, since then its parts are not known."""
        found = op.definition.interfaces.get(cls) if op.carried is None else None
        return found if isinstance(found, cls) else None


class FunctionLike(Interface):
    """A symbol whose first region is a body that calls can run, with its type in the property `type_name`.

    If that is a type of the dialect's own, `read(type)` gives the builtin one, and `write(op, builtin)` turns that
    back. A body that is `replaceable` need not be the one that runs, so nothing follows from it for callers.
    """

    def __init__(
        self,
        type_name: str = "function_type",
        *,
        read: Callable[[Type], Type | None] = lambda type_: type_,
        write: Callable[[Operation, FunctionType], Type] = lambda op, type_: type_,
        replaceable: Callable[[Operation], bool] = lambda op: False,
    ) -> None:
        self.type_name = type_name
        self._read = read
        self._write = write
        self.is_replaceable = replaceable

    def signature(self, op: Operation) -> FunctionType | None:
        stated = op.attr(self.type_name)
        type_ = self._read(stated.value) if isinstance(stated, TypeAttr) else None
        return type_ if isinstance(type_, FunctionType) else None

    def set_signature(self, op: Operation, type_: FunctionType) -> None:
        op.set_attr(self.type_name, TypeAttr(self._write(op, type_)))


class CallLike(Interface):
    """Calls the symbol in the property `callee_name` with the operands `arguments_name`, by default all."""

    def __init__(self, callee_name: str = "callee", arguments_name: str | None = None) -> None:
        self.callee_name = callee_name
        self.arguments_name = arguments_name

    def callee(self, op: Operation) -> SymbolRefAttr | None:
        reference = op.attr(self.callee_name)
        return reference if isinstance(reference, SymbolRefAttr) else None

    def arguments(self, op: Operation) -> Sequence[Value]:
        return op.operands if self.arguments_name is None else op.operand_group(self.arguments_name)


class ConstantLike(Interface):
    """Its one result is the property `value_name`, which `Value.constant` then gives."""

    def __init__(self, value_name: str = "value") -> None:
        self.value_name = value_name


class NamesSymbol(Interface):
    """Refers to a symbol by the string in the property `name`, where other ops have a symbol reference."""

    def __init__(self, name: str) -> None:
        self.name = name

    def reference(self, op: Operation) -> SymbolRefAttr:
        return SymbolRefAttr(op[self.name])


class LoopLike(Interface):
    """Runs its regions any number of times, and no value from outside changes meanwhile.

    `trip_count` gives the number of times where it is known.
    """

    def __init__(self, trip_count: Callable[[Operation], int | None] = lambda op: None) -> None:
        self.trip_count = trip_count


class Flow(NamedTuple):
    """One way for control to go on: from an op or from a terminator in it, to a region of it or else past it."""

    origin: Operation
    target: Region | None
    passed: Sequence[Value]
    taken: Sequence[Value]
    """The block arguments or results that get what is `passed`."""


class RegionBranch(Interface):
    """Control goes through its regions only by its `flows`.

    `may_take(flow, constant_of)` rules a flow out, given the constant that each value has, or None.
    """

    def __init__(
        self,
        flows: Callable[[Operation], Iterable[Flow]],
        may_take: Callable[[Flow, Callable[[Value], Attribute | None]], bool] = lambda flow, constant_of: True,
    ) -> None:
        self.flows = flows
        self.may_take = may_take


def branch_flows(op: Operation) -> Iterator[Flow]:
    """Those of an op that runs one of its regions, each of which is one block or is empty."""
    for region in op.regions:
        yield Flow(op, region if region.blocks else None, (), ())
        if region.blocks:
            yield Flow(region.entry.terminator, None, region.entry.terminator.operands, op.results)


def counted_flows(op: Operation) -> Iterator[Flow]:
    """Those of a loop whose body takes a counter, and then the values that it carries, which are its last operands."""
    last = op.body.terminator
    for origin, passed in ((op, op.operands[len(op.operands) - len(op.results) :]), (last, last.operands)):
        yield Flow(origin, op.regions[0], passed, op.body.arguments[1:])
        yield Flow(origin, None, passed, op.results)


class Relay(NamedTuple):
    """Lists of values that match one for one. Each list in `taken` gets the last operands of one of the `senders`."""

    senders: Sequence[Operation]
    taken: Sequence[Sequence[Value]]
    """Block arguments, or results."""

    def passed(self, sender: Operation) -> Sequence[Value]:
        return sender.operands[len(sender.operands) - len(self.taken[0]) :]


class Relaying(Interface):
    """Only hands on the values of its `relays`. So it can lose one, together with all that match that one.

    A loop's first relay is sent by the loop itself, and then by the terminator that ends a trip.
    """

    def __init__(self, relays: Callable[[Operation], Sequence[Relay]]) -> None:
        self.relays = relays


def _relay_results(op: Operation) -> list[Relay]:
    exits = [block.terminator for region in op.regions for block in region.blocks if not block.successors]
    return [Relay(exits, [op.results])]


def _relay_state(op: Operation) -> list[Relay]:
    cond, body = (region.entry for region in op.regions)
    return [Relay([op, body.terminator], [cond.arguments, body.arguments, op.results])]


RELAYS_RESULTS = Relaying(_relay_results)
"""For an op whose results are what one of its regions yields."""
RELAYS_CARRIED = Relaying(lambda op: [Relay([op, op.body.terminator], [op.body.arguments[1:], op.results])])
"""For a loop whose body takes a counter, and then the values that it carries."""
RELAYS_STATE = Relaying(_relay_state)
"""For a loop whose condition and body both take all its operands."""


class Branching(Interface):
    """A branch that its first operand steers. `choose(op, constant)` gives the index of the successor, or None."""

    def __init__(self, choose: Callable[[Operation, Attribute], int | None]) -> None:
        self.choose = choose


class DestinationStyle(Interface):
    """Each result starts as one of the operands that are named. A memref among those is written in place."""

    def __init__(self, inits_name: str, *further_names: str) -> None:
        self.names = (inits_name, *further_names)

    def inits(self, op: Operation) -> Sequence[Value]:
        return [value for name in self.names for value in op.operand_group(name)]

    def init_of(self, result: OpResult) -> Value:
        return self.inits(result.op)[result.index]
