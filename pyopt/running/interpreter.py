"""Runs functions and regions, by the `evaluate` of each op."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np

from pyopt.analysis.effects import is_pure
from pyopt.definitions.binding import bind
from pyopt.definitions.interfaces import CallLike, FunctionLike
from pyopt.ir.blocks import Block, Region
from pyopt.ir.branches import edges, is_branch
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import ComplexType, FloatType, MemRefType, TensorType, element_type, plain_type
from pyopt.ir.values import Value
from pyopt.running.arrays import Array, compact, convert, dtype_of
from pyopt.running.choices import USUAL, Choices
from pyopt.running.errors import Diverges, LimitReached, Poison, Poisoned, PoisonUsed, RunError, Undefined, Unsupported
from pyopt.running.lanes import is_scalar, varying_ops
from pyopt.running.meanings import GIVEN, Function, Portable, Updating, as_meaning, misreads_elements
from pyopt.running.noise import noisy_function
from pyopt.running.ownership import NONE, Handovers, Indices, Ownership, from_end, passed_to
from pyopt.running.poison import as_element
from pyopt.running.state import CURRENT, Limits, Output, Run, current, reserve, resolve, spend
from pyopt.running.steps import (
    BLOCK_STEPS,
    FAULTS,
    TENSOR_OP_STEPS,
    Frame,
    Outline,
    Outlines,
    Runner,
    Step,
    Watcher,
    as_results,
    as_stop,
    check_sizes,
    cost,
    fetcher,
    grouped_alike,
    last_uses,
    runner,
    serves_any_run,
    unprepared,
)
from pyopt.running.values import ELEMENTS_PER_STEP, from_attribute, has_shape, holder, holds_objects, spell_shape

_NOTED_CALLS = 8


class Machine(Run):
    """A run that has functions and frames."""

    def __init__(
        self, limits: Limits | None = None, choices: Choices | None = USUAL, output: Output | None = None
    ) -> None:
        super().__init__(limits or Limits(), choices, output)
        self.frame: Frame = {}
        """The values of the function that is running."""
        self.depth = 0
        self.watchers: list[Watcher] = []
        """They see each op that runs, but for those in a region that runs on whole arrays."""
        self.outlines: Outlines | None = None
        """Set to share with other runs the work of preparing blocks, which takes as long as running them once."""
        self.ownership = Ownership(self._entry_of_callee)
        self.entered: WeakSet[Body] = WeakSet()
        self._bodies: dict[tuple[Operation, Indices], Body] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        token = CURRENT.set(self)
        try:
            with np.errstate(all="ignore"), deep_recursion():
                yield
        finally:
            CURRENT.reset(token)

    def release(self) -> None:
        """After the run. Its plans hold its constants and its state, and a body may serve the next run too."""
        for body in self.entered:
            body.plans.clear()
        self._bodies.clear()
        self.weights.clear()

    def body_of(self, function: Operation, owned: Indices = NONE) -> Body:
        function = self.stand_ins.get(function, function)
        if (function, owned) not in self._bodies:
            if function.carried is not None:
                raise Unsupported(f"pyopt has no definition of '{function.name}'")
            if not function.regions or not function.regions[0].blocks:
                raise Unsupported(f"@{symbol_name(function)} has no body")
            self._bodies[function, owned] = Body(function.regions[0], owned=owned)
        return self._bodies[function, owned]

    def call(self, function: Operation, arguments: Sequence[Any]) -> list[Any]:
        self.forbid_folding("a fold calls no function")
        return self.enter(self.body_of(function), *arguments)

    def enter(self, body: Body, *arguments: Any) -> list[Any]:
        """Run the body of a function, in a frame of its own."""
        if body.region.blocks and len(arguments) != len(body.region.blocks[0].arguments):
            raise Undefined(f"it passes {len(arguments)} values for {len(body.region.blocks[0].arguments)} arguments")
        if self.depth >= self.limits.depth:
            raise LimitReached(f"nests calls more than {self.limits.depth} deep; --run-max-depth raises the limit")
        outer, self.frame, stack_depth = self.frame, {}, len(self.stack)
        self.depth += 1
        try:
            return body(*arguments)
        finally:
            self.frame = outer
            self.depth -= 1
            self.unwind(stack_depth)

    def callee_of(self, op: Operation, owned: Indices = NONE) -> Body:
        return self.body_of(_target_of(op), owned)

    def is_plain_call(self, op: Operation) -> bool:
        """Whether all that it does is to run the body of a function."""
        return op.definition.meaning is None and op.carried is None and self._entry_of_callee(op) is not None

    def _entry_of_callee(self, op: Operation) -> Block | None:
        try:
            entry = self.callee_of(op).region.entry
        except FAULTS:
            return None
        role = CallLike.of(op)
        return entry if role and len(role.arguments(op)) == len(entry.arguments) else None


class _Plan(NamedTuple):
    steps: list[Step]
    cost: int
    fetch: Callable[[Frame], list[Any]]
    """Gives what the block hands on."""
    finish: Function | None
    """The meaning of its terminator."""


class Body:
    """What an `evaluate` gets for a region. Called with the arguments, it gives the list of what the region yields."""

    def __init__(
        self,
        region: Region,
        wanted: Sequence[Value] | None = None,
        varying: Collection[Operation] | None = None,
        owned: Indices = NONE,
    ) -> None:
        self.region = region
        self.wanted = wanted
        self.varying = varying
        """Set while the region runs on whole arrays: the ops that get those."""
        self.owned = owned
        """The arguments that it always gets to have for itself."""
        self.plans: dict[Block, _Plan] = {}
        """Those of the run that is going on."""

    @property
    def machine(self) -> Machine:
        return CURRENT.get()  # type: ignore[return-value]

    def computing(self, wanted: Sequence[Value]) -> Body:
        """A body that gives other values of its one block, and runs only the ops that those need."""
        return Body(self.region, tuple(wanted))

    def expect(self, runs: int) -> None:
        """Stop at once if so many runs would take more steps than are left."""
        if self.region.blocks and (runs - 1) * self._plan(self.region.blocks[0]).cost > self.machine.steps_left:
            raise self.machine.out_of_steps()

    def __call__(self, *arguments: Any, given: Mapping[Value, Any] | None = None) -> list[Any]:
        """An empty region gives nothing."""
        if not self.region.blocks:
            return []
        machine: Any = CURRENT.get()
        block, frame, branch = self.region.blocks[0], machine.frame, None
        values: Sequence[Any] = arguments
        if given:
            frame.update(given)
        while True:
            if (plan := self.plans.get(block)) is None:
                plan = self._plan(block)
            else:
                machine.steps_left -= plan.cost
                if machine.steps_left < 0:
                    raise machine.out_of_steps() if branch is None else RunError.at(branch, machine.out_of_steps())
            if values:
                frame.update(zip(block.arguments, values))  # noqa: B905  (a keyword would double its time)
            for op, run, dead in plan.steps:
                try:
                    run(frame)
                except (Poison, PoisonUsed) as poison:
                    _spread(poison, op, frame)
                except FAULTS as fault:
                    raise RunError.at(op, as_stop(fault)) from fault
                for value in dead:
                    del frame[value]
            if plan.finish is None:
                return plan.fetch(frame)
            branch = block.terminator
            outcome = _finish(branch, plan.finish, plan.fetch(frame))
            if not branch.successors:
                return list(outcome or ())
            block, fetch = outcome
            values = fetch(frame)

    # Preparing

    def _ops(self, block: Block) -> list[Operation]:
        if self.wanted is None:
            return list(block)
        needed, ops = set(self.wanted), []
        for op in reversed(block):
            if not needed.isdisjoint(op.results):
                ops.append(op)
                needed.update([operand for inner in op.walk() for operand in inner.operands])
        return ops[::-1]

    def _plan(self, block: Block) -> _Plan:
        if block in self.plans:
            return self.plans[block]
        outline = self._outline(block)
        finish = None if outline.terminator is None else self._terminator(outline.terminator)
        steps = [
            Step(step.op, self._runner(step.op, outline.handovers), step.dead) if step.run is unprepared else step
            for step in outline.steps
        ]
        self.machine.entered.add(self)
        plan = self.plans[block] = _Plan(steps, outline.cost, fetcher(outline.given), finish)
        return plan

    def _outline(self, block: Block) -> Outline:
        machine, owned = self.machine, self.owned if block.is_entry else NONE
        is_whole = self.wanted is None and self.varying is None
        shared = machine.outlines if is_whole and not (machine.watchers or machine.choices.noise) else None
        if shared is not None and (block, owned) in shared:
            return shared[block, owned]
        ops = self._ops(block)
        last = ops.pop() if ops and ops[-1].definition.is_terminator and ops[-1].carried is None else None
        given = (self.wanted or ()) if last is None else last.operands
        dead = last_uses(block, ops, set(given))
        handovers = machine.ownership.of(block, owned) if is_whole else Handovers({}, {})
        total, runs = BLOCK_STEPS, dict[Operation, Runner]()
        for alike in grouped_alike(ops, handovers):
            total += len(alike) * cost(alike[0], handovers.given.get(alike[0], NONE))
            if shared is not None and (serves_any_run(alike[0]) or machine.is_plain_call(alike[0])):
                runs.update(zip(alike, self._runners(alike, handovers), strict=True))
        steps = [Step(op, runs.get(op, unprepared), dead.get(op, ())) for op in ops]
        outline = Outline(steps, total, handovers, given, last)
        if shared is not None:
            shared[block, owned] = outline
        return outline

    def _terminator(self, op: Operation) -> Function | None:
        if op.definition.meaning is None and not op.successors:
            return None
        compute = self._prepared(op)
        if not is_branch(op):
            return compute
        ways = [(target, fetcher(passed)) for target, passed in edges(op)]
        return lambda *operands: ways[compute(*operands)]

    def _runner(self, op: Operation, handovers: Handovers) -> Runner:
        (run,) = self._runners([op], handovers)
        for watch in self.machine.watchers if self.varying is None and op.definition.meaning is not GIVEN else ():
            run = watch(op, run)
        return run

    def _runners(self, alike: Sequence[Operation], handovers: Handovers) -> list[Runner]:
        """The first op is prepared for all. One that cannot be stops the run only if it is reached."""
        op = alike[0]
        meaning, in_lanes = op.definition.meaning, self.varying is not None and op in self.varying
        if meaning is GIVEN:
            return [lambda frame: None] * len(alike)
        try:
            check_sizes(op)
            is_plain = op.definition.is_constant if meaning is None else as_meaning(meaning).gives_values(op, in_lanes)
            compute = self._prepared(op, handovers.given.get(op, NONE), handovers.lanes.get(op, NONE))
            if self.machine.choices.noise and _is_approximate(op):
                compute = partial(_with_noise, compute, op)
            return [runner(each, compute, in_lanes=in_lanes, gives_values=is_plain) for each in alike]
        except FAULTS as fault:
            return [partial(_raise, fault)] * len(alike)

    def _prepared(self, op: Operation, given: Indices = NONE, lanes: Indices = NONE) -> Function:
        meaning, in_lanes = op.definition.meaning, self.varying is not None and op in self.varying
        if op.carried is not None:
            return partial(_raise, Unsupported("pyopt carries it as text; --load-dialect and a plugin can define it"))
        if meaning is not None and misreads_elements(op):
            return partial(_raise, Unsupported("pyopt does not compute with quantized types in its dialect"))
        if isinstance(meaning, Updating) and meaning.place(op) in given:
            return checking_shapes(op, meaning.prepare(op, is_owned=True))
        if meaning is not None:
            regions = [Body(region, None, self.varying) for region in op.regions]
            if lanes:
                regions[-1].owned = from_end(lanes, len(op.regions[-1].entry.arguments))
            compute = as_meaning(meaning).prepare(op, regions, in_lanes)
            if shared := from_end(lanes, len(op.operands)) - given:
                compute = partial(_with_copies, compute, shared)
            return compute if in_lanes else checking_shapes(op, compute)
        if op.definition.is_constant and (constant := op.results[0].constant) is not None:
            value = from_attribute(constant, op.results[0].type)
            return lambda: value
        if interface := CallLike.of(op):
            if (external := _external(op, _target_of(op))) is not None:
                return external
            callee = self.machine.callee_of(op, passed_to(op, given))
            places = [op.operands.index(argument) for argument in interface.arguments(op)]
            run = partial(_call, op, (callee.in_lanes or callee) if in_lanes else callee, places)
            is_exact = in_lanes or op.operand_types == callee.region.entry.argument_types
            return run if is_exact else partial(_checked_call, run, callee.region, places)
        return partial(_raise, Unsupported("pyopt does not know what it computes"))

    # Running on whole arrays

    @cached_property
    def in_lanes(self) -> Body | None:
        """The same region for arrays in place of scalars, if its ops allow that."""
        self.__dict__["in_lanes"] = None  # For a function that calls itself.
        varying = varying_ops(self.region, self._ops(self.region.blocks[0]), self._calls_in_lanes)
        return None if varying is None else Body(self.region, self.wanted, varying)

    def _calls_in_lanes(self, op: Operation) -> bool:
        try:
            return all(map(is_scalar, op.operand_types)) and self.machine.callee_of(op).in_lanes is not None
        except Unsupported:
            return False

    def on_arrays(
        self, *arguments: Any, given: Mapping[Value, Any] | None = None, shape: Sequence[int] = ()
    ) -> list[Array]:
        """Run a region of scalars, or of tensors of rank 0, for each element of arrays that broadcast together.

        Each result has the shape of them all and `shape`. `given` has arrays for the results of `GIVEN` ops.
        """
        block = self.region.blocks[0]
        inputs: list[Value] = [*block.arguments, *(given or ())]
        items = zip(inputs, (*arguments, *(given or {}).values()), strict=True)
        arrays = [convert(array, element_type(value.type)) for value, array in items]
        shapes = {tuple(shape), *[array.shape for array in arrays]} - {()}
        whole = reserve(np.broadcast_shapes(*shapes)) if len(shapes) > 1 else next(iter(shapes), ())
        outputs = block.terminator.operands if self.wanted is None else self.wanted
        if 0 not in whole and (lanes := self.in_lanes) is not None:
            spend(
                len(lanes.varying or ()) * (TENSOR_OP_STEPS + max([a.size for a in arrays] + [0]) // ELEMENTS_PER_STEP)
            )
            try:
                found = _run_with(lanes, inputs, list(map(compact, arrays)))
                found = [convert(array, element_type(value.type)) for value, array in zip(outputs, found, strict=True)]
                return [array if array.shape == whole else np.broadcast_to(array, whole) for array in found]
            except (Diverges, PoisonUsed):
                pass
        return self._for_each_element(inputs, [np.broadcast_to(array, whole) for array in arrays], outputs, whole)

    def _for_each_element(
        self, inputs: Sequence[Value], arrays: Sequence[Array], outputs: Sequence[Value], shape: tuple[int, ...]
    ) -> list[Array]:
        results = [np.empty(shape, dtype_of(element_type(value.type))) for value in outputs]
        holders = [holder(value.type) for value in inputs]
        self.expect(int(np.prod(shape)))
        for index in np.ndindex(*shape):
            found = _run_with(self, inputs, [hold(array[index]) for hold, array in zip(holders, arrays, strict=True)])
            for result, value in zip(results, found, strict=True):
                result[index] = as_element(value, result)
        return results


def _run_with(body: Body, inputs: Sequence[Value], values: Sequence[Any]) -> list[Any]:
    count = len(body.region.blocks[0].arguments)
    return body(*values[:count], given=dict(zip(inputs[count:], values[count:], strict=True)))


def _finish(terminator: Operation, finish: Function, values: list[Any]) -> Any:
    try:
        return finish(*values)
    except PoisonUsed as poison:
        raise poison.value.error.note("its result is used here", terminator) from None
    except FAULTS as fault:
        raise RunError.at(terminator, as_stop(fault)) from fault


def _with_copies(compute: Function, places: Indices, *operands: Any) -> Any:
    copies = {place: operands[place].copy() for place in places if type(operands[place]) is not Poisoned}
    spend(sum([array.size for array in copies.values()]) // ELEMENTS_PER_STEP)
    return compute(*[copies.get(place, operand) for place, operand in enumerate(operands)])


def _is_approximate(op: Operation) -> bool:
    if (meaning := op.definition.meaning) is None or not op.definition.is_pure or op.regions or len(op.results) != 1:
        return False
    type_ = plain_type(op.results[0].type)
    is_float = isinstance(element_type(type_), FloatType | ComplexType) and not isinstance(type_, MemRefType)
    return is_float and as_meaning(meaning).portable is not Portable.ALWAYS


def _with_noise(compute: Function, op: Operation, *operands: Any) -> Any:
    return noisy_function(as_results(op, compute(*operands))[0], element_type(plain_type(op.results[0].type)))


def _raise(fault: BaseException, *_: Any) -> Any:
    raise fault


def _spread(poison: Poison | PoisonUsed, op: Operation, frame: Frame) -> None:
    """An op without effects passes poison on to its results. For any other, it is an error."""
    value = Poisoned(poison.value.error if isinstance(poison, PoisonUsed) else RunError.at(op, poison))
    if not is_pure(op) or not op.results:
        raise value.error if isinstance(poison, Poison) else value.error.note("its result is used here", op)
    frame.update(dict.fromkeys(op.results, value))


def _target_of(call: Operation) -> Operation:
    interface = CallLike.of(call)
    symbol = interface.callee(call) if interface else None
    if symbol is None:
        raise Unsupported("it names no function")
    return resolve(call, symbol)


def _external(call: Operation, function: Operation) -> Function | None:
    """The meaning of a function that the module only declares, if it is one of a library that pyopt knows."""
    role = FunctionLike.of(function)
    if role is None or any(region.blocks for region in function.regions) or not (signature := role.signature(function)):
        return None
    from pyopt.running.externals import external_function  # Few programs call one.

    return external_function(function, signature, call)


def calling(call: Operation, function: Operation, count: int) -> Function:
    """For the meaning of a call: what passes the first `count` of its arguments, and gives the list of results."""
    machine = current()
    assert isinstance(machine, Machine)
    machine.forbid_folding("a fold calls no function")
    return _external(call, function) or partial(_call, call, machine.body_of(function), range(count))


def _call(op: Operation, callee: Body, places: Sequence[int], *operands: Any) -> list[Any]:
    try:
        return callee.machine.enter(callee, *[operands[place] for place in places])
    except RunError as error:
        if len(error.diagnostic.notes) < _NOTED_CALLS:
            error.note("called from here", op)
        raise


def check_arguments(region: Region, values: Sequence[Any]) -> None:
    """For an op that may pass values under types which say less than the region's own."""
    for type_, value in zip(region.entry.argument_types if region.blocks else (), values, strict=False):
        if isinstance(type_, TensorType) and isinstance(value, np.ndarray) and not has_shape(value.shape, type_):
            raise Undefined(f"it passes the shape {spell_shape(value.shape)} for a '{type_}'")


def _checked_call(run: Function, callee: Region, places: Sequence[int], *operands: Any) -> Any:
    check_arguments(callee, [operands[place] for place in places])
    return run(*operands)


def checking_shapes(op: Operation, compute: Function) -> Function:
    """Where a dialect lets types be less exact than they could be, its rules must also hold of the actual shapes."""
    definition, types = op.definition, op.operand_types
    dynamic = [isinstance(t, TensorType) and t.element_count is None and not holds_objects(t) for t in types]
    if definition.inference is None or not any(dynamic) or not (definition.dialect and definition.dialect.shapes):
        return compute
    rule = bind(definition.inference, op)

    def checked(*operands: Any) -> Any:
        triples = zip(types, dynamic, operands, strict=True)
        rule([TensorType(value.shape, element_type(t)) if is_dynamic else t for t, is_dynamic, value in triples])
        return compute(*operands)

    return checked
