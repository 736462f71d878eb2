"""Which resources each op of a module reads and writes, through calls and regions.

As in TensorFlow, the resource arguments of a function are different resources, unless `tf._resource_arg_unique_id`
or a caller in the module says otherwise, and `is_stateless = true` is a promise.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pyopt.analysis.calls import components
from pyopt.analysis.effects import is_pure
from pyopt.definitions.interfaces import CallLike, FunctionLike
from pyopt.dialects import tf, tf_device
from pyopt.dialects.tf.op_table import Row, row_of
from pyopt.dialects.tf.variables import ANONYMOUS, first_aliases
from pyopt.dialects.tf_executor.dialect import tf_executor
from pyopt.dialects.tf_executor.graphs import GRAPH, ISLAND
from pyopt.dialects.tf_type import may_be_reference, may_be_resource
from pyopt.ir.attributes import TRUE
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, has_symbol_refs, symbol_refs
from pyopt.ir.values import BlockArgument, Value
from pyopt.passes.tf.aliases import ANYWHERE, Aliases, Handover, Place, handovers

Accesses = dict[Place, bool]
"""Whether each place is written, and not only read."""

_UNKNOWN = frozenset([ANYWHERE])
_ANYTHING: Accesses = {ANYWHERE: True}
_MOST_PLACES = 256
"""A value that may be more resources, or a function that reaches more, counts as unknown. That bounds the work."""
_HOLDERS = {GRAPH, ISLAND, tf.IF_REGION, tf.CASE_REGION, tf_device.LAUNCH, tf_device.CLUSTER}
"""Ops that only run their regions, and give what one of those yields."""


class State(NamedTuple):
    """What ops share without a value that stands for it, such as a random generator."""

    name: str
    is_apart: bool


class _Summary(NamedTuple):
    """What a caller needs to know of a function."""

    shared: Accesses
    """Those that do not go through an argument."""
    has_effects: bool
    returned: Sequence[frozenset[Place]]


_NO_SUMMARY = _Summary(_ANYTHING, True, ())


class ModuleAccesses:
    def __init__(self, module: Operation) -> None:
        self._symbols = SymbolTables()
        self._accesses: dict[Operation, Accesses] = {}
        self._places: dict[Value, frozenset[Place]] = {}
        self._summaries: dict[Operation | None, _Summary] = {}
        calls = {
            function: [callee for op in function.walk() for callee in self._callees(op) if callee]
            for function in _functions(module)
        }
        order = [[function for function in component if function in calls] for component in components(calls)]
        for component in order:
            self._summaries.update([(function, self._summarize(function)) for function in component])
        given = [each for component in reversed(order) for function in component for each in self._handovers(function)]
        self._aliases = Aliases(given, self._may_be, self._reaches)

    def of(self, op: Operation) -> Accesses:
        """For an op that was in a function when the module was looked at."""
        own = self._accesses.get(op, {})
        return _add({}, [(alias, is_written) for place, is_written in own.items() for alias in self._aliases.of(place)])

    def _handovers(self, function: Operation) -> Iterator[Handover]:
        for op in filter(has_symbol_refs, function.walk()):
            yield from handovers(op, [callee for callee in self._callees(op) if callee and callee in self._summaries])

    def _reaches(self, function: Operation, place: Place) -> bool:
        """Whether it may touch a resource that has a name other than through an argument."""
        shared = self._summaries[function].shared
        return place in shared or (shared is _ANYTHING and not isinstance(place, Value))

    def _callees(self, op: Operation) -> list[Operation | None]:
        return [self._symbols.resolve(op, ref) for ref in symbol_refs(op)] if has_symbol_refs(op) else []

    def _summarize(self, function: Operation) -> _Summary:
        arguments = function.body.arguments
        for argument, first in zip(arguments, first_aliases(function), strict=True):
            self._places[argument] = frozenset([arguments[first]])
        accesses = self._inside(function)
        shared = {place: is_written for place, is_written in accesses.items() if not isinstance(place, Value)}
        returned = function.body.terminator.operands if len(function.regions[0].blocks) == 1 else ()
        return _Summary(
            shared if len(shared) <= _MOST_PLACES else _ANYTHING, bool(accesses), list(map(self._may_be, returned))
        )

    def _inside(self, holder: Operation) -> Accesses:
        total: Accesses = {}
        for region in holder.regions:
            for op in region.ops():
                if found := self._visit(op):
                    self._accesses[op] = found
                    _add(total, found.items())
        return total

    def _visit(self, op: Operation) -> Accesses:
        """Also notes which resources the results may be."""
        definition, row = op.definition, row_of(op.name)
        if definition.is_stand_in:
            return {} if is_pure(op) else _ANYTHING
        if op.regions:
            inside = self._visit_holder(op)
            return {} if op.attr("is_stateless") is TRUE else inside
        if definition.is_terminator or definition.dialect is tf_executor:
            return {}
        self._trace_results(op, row)
        if op.attr("is_stateless") is TRUE:
            return {}
        if row and row.effects == "pure" and tf.claims_effect(op):
            return _ANYTHING
        if row and row.effects == "calls":
            return self._call(op, is_stateful=False)
        if definition in tf.FUNCTIONAL_CONTROL_FLOW or CallLike.of(op):
            return self._call(op, is_stateful=True)
        if row is None or row.effects == "any":
            return {} if is_pure(op) else _ANYTHING
        found = self._limited(op, row) if row.effects == "limited" else {}
        return _add(found, [(ANYWHERE, False) for value in op.operands if may_be_reference(value.type)])

    def _visit_holder(self, op: Operation) -> Accesses:
        blocks = [block for region in op.regions for block in region.blocks]
        if len(blocks) != len(op.regions) or not all(block.last for block in blocks):
            return _ANYTHING
        if op.definition is tf.WHILE_REGION:
            return self._visit_loop(op)
        inside = self._inside(op)
        if op.definition not in _HOLDERS:
            return {} if is_pure(op) else _ANYTHING
        for result, *sources in zip(op.results, *[block.terminator.operands for block in blocks], strict=False):
            self._note(result, map(self._may_be, sources))
        return inside

    def _visit_loop(self, op: Operation) -> Accesses:
        """Suppose that each resource keeps its position from round to round, and then check that."""
        for values in (*[region.entry.arguments for region in op.regions], op.results):
            for value, start in zip(values, op.operands, strict=False):
                self._note(value, [self._may_be(start)])
        inside = self._inside(op)
        handed_on = [
            region.entry.terminator.operands[skipped:] for region, skipped in zip(op.regions, (1, 0), strict=False)
        ]
        pairs = [pair for values in handed_on for pair in zip(values, op.operands, strict=False)]
        if all(self._may_be(value) == self._may_be(start) for value, start in pairs if may_be_resource(value.type)):
            return inside
        self._places.update(dict.fromkeys(op.results, _UNKNOWN))
        return _ANYTHING

    def _limited(self, op: Operation, row: Row) -> Accesses:
        found: Accesses = {State(name, row.is_apart): is_written for name, is_written in row.states}
        for index, value in enumerate(op.operands):
            if may_be_resource(value.type):
                _add(found, [(place, index not in row.read_operands) for place in self._may_be(value)])
        return found

    def _call(self, op: Operation, *, is_stateful: bool) -> Accesses:
        """An op that says that it is stateful is believed, even if its functions show nothing."""
        summaries = [self._summaries.get(callee, _NO_SUMMARY) for callee in self._callees(op)]
        if not is_stateful and not any(summary.has_effects for summary in summaries):
            return {}
        found = _add({}, [access for summary in summaries for access in summary.shared.items()])
        resources = [value for value in (*op.operands, *op.results) if may_be_resource(value.type)]
        _add(found, [(place, True) for value in resources for place in self._may_be(value)])
        return found or _ANYTHING

    # Which resources a value may be

    def _may_be(self, value: Value) -> frozenset[Place]:
        return self._places.get(value, _UNKNOWN)

    def _note(self, value: Value, choices: Iterable[Iterable[Place]]) -> None:
        if may_be_resource(value.type):
            places = frozenset([place for choice in choices for place in choice])
            self._places[value] = places if 0 < len(places) <= _MOST_PLACES else _UNKNOWN

    def _trace_results(self, op: Operation, row: Row | None) -> None:
        for result in op.results:
            if not may_be_resource(result.type):
                continue
            if row and row.makes:
                self._note(result, [[_made(op, result, row.makes)]])
            elif op.definition in (tf.IDENTITY, tf.IDENTITY_N):
                self._note(result, map(self._may_be, op.operands[result.index : result.index + 1]))
            elif op.definition is tf.TPU_REPLICATED_INPUT:
                self._note(result, map(self._may_be, op.operands))
            elif op.definition is tf.WHILE:
                body = next((self._symbols.resolve(op, ref) for ref in symbol_refs(op)), None)  # It precedes `cond`.
                if self._returned_arguments(body, result.index) == [result.index]:
                    self._note(result, map(self._may_be, op.operands[result.index : result.index + 1]))
            elif (call := CallLike.of(op)) or op.definition in tf.FUNCTIONAL_CONTROL_FLOW:
                arguments = dict(enumerate(call.arguments(op) if call else op.operands[1:]))
                indices = [i for callee in self._callees(op) for i in self._returned_arguments(callee, result.index)]
                self._note(result, [self._may_be(arguments[i]) if i in arguments else _UNKNOWN for i in indices])

    def _returned_arguments(self, function: Operation | None, index: int) -> list[int]:
        """The positions of the arguments that a result may be. -1 stands for anything else."""
        returned = self._summaries.get(function, _NO_SUMMARY).returned
        places = returned[index] if index < len(returned) else _UNKNOWN
        return [place.index if isinstance(place, BlockArgument) else -1 for place in places]


def _functions(module: Operation) -> Iterator[Operation]:
    for op in module.regions[0].ops():
        if op.definition.is_symbol_table and op.regions:
            yield from _functions(op)
        elif FunctionLike.of(op) and op.regions[0].blocks:
            yield op


def _made(op: Operation, result: Value, how: str) -> Place:
    if how not in ("new", "named"):
        return how
    container, name = (getattr(op.attr(key), "value", "") for key in ("container", "shared_name"))
    return result if how == "new" or name == ANONYMOUS else (container or "localhost", name)


def _add(total: Accesses, accesses: Iterable[tuple[Place, bool]]) -> Accesses:
    for place, is_written in accesses:
        total[place] = is_written or total.get(place, False)
    return total
