"""All that a caller sees of a trial: results, buffers, public globals, what is printed, and leaks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from pyopt.ir.attributes import Attribute, StringAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, I1, MemRefType, TupleType, Type, element_type
from pyopt.running.arrays import Array, convert, element_of, unpacked, unspecified
from pyopt.running.choices import Choices
from pyopt.running.errors import RunError, Stop
from pyopt.running.functions import (
    Engine,
    argument_types,
    execute,
    is_numeric,
    machine_of,
    result_types,
    spell_path,
    working_for,
)
from pyopt.running.handles import Variable
from pyopt.running.interpreter import Machine
from pyopt.running.meanings import Global
from pyopt.running.memrefs import MemRef, leaks
from pyopt.running.samples import is_token
from pyopt.running.state import Limits
from pyopt.running.steps import Outlines, Watcher
from pyopt.running.values import unnested
from pyopt.workbench.checking.trials import Trial, in_old_order, moved_results
from pyopt.workbench.checking.tuples import is_unpacked, members_of, packed
from pyopt.workbench.checking.versions import Version

PRINTED = "what it prints"
_WORD = re.compile(r"[\w.+-]+|\S")


class Seen(NamedTuple):
    array: Array
    element: Type
    words: Array | None = None
    """Of text, and of what is no number. `array` has their numbers, or NaN."""


UNSEEN = Seen(np.zeros(0, bool), I1)
"""What is known of a pointer, a handle or the like."""


class Outcome(NamedTuple):
    seen: dict[str, Seen]
    """By names for messages."""
    error: RunError | None
    calls: int
    """How many came to their end."""
    has_chosen: bool
    has_noise: bool
    doubts: tuple[str, ...]
    suspicion: RunError | None
    leaks: int
    frees: int
    corners: tuple[str, ...]

    @property
    def size(self) -> int:
        """About as many bytes as it takes."""
        return sum([1000 + part.array.nbytes * (1 if part.words is None else 10) for part in self.seen.values()], 1000)


def observe(
    version: Version,
    trial: Trial,
    arguments: Sequence[Any],
    choices: Choices,
    limits: Limits,
    earlier: tuple[Version, Outcome] | None = None,
    watchers: Sequence[Watcher] = (),
    engine: Engine = "interpreter",
    outlines: Outlines | None = None,
) -> Outcome:
    """`arguments` has a list for each call. The results of an `earlier` version may have become out-parameters."""
    printed: list[str] = []
    machine, seen, error, done = machine_of(engine, limits, choices, printed.append), dict[str, Seen](), None, 0
    machine.is_trial, machine.seed, machine.watchers = True, trial.seed, list(watchers)
    machine.outlines = outlines
    functions = [function for call in trial.calls if (function := version.function(call.path))]
    try:
        version.load(machine, functions[0].parent_op)
        for call, function, given in zip(trial.calls, functions, arguments, strict=True):
            suffix = f" of {spell_path(call.path)} in call {done + 1}" if len(functions) > 1 else ""
            old = earlier[0].function(call.path) if earlier else None
            moved = moved_results(old, function) if old else []
            outs = {n: earlier[1].seen.get(f"result {n}{suffix}") for n in moved} if earlier else {}
            packs = old if old and is_unpacked(old, function) else None
            seen |= {name + suffix: part for name, part in _call(machine, function, given, outs, packs)}
            done += 1
        with working_for(functions[0], machine):
            seen |= dict([*_globals(version, trial), *_named_variables(machine)])
    except RunError as caught:
        error = caught.with_traceback(None)
    machine.release()
    seen[PRINTED] = _as_text(_WORD.findall("".join(printed)))
    has_noise, heap = machine.random is not None, (len(leaks(machine)), machine.heap.frees)
    doubts, corners = tuple(machine.doubts), tuple(machine.corners)
    return Outcome(seen, error, done, machine.has_chosen, has_noise, doubts, machine.suspicion, *heap, corners)


def as_taken(value: Any, type_: Type) -> Any:
    """An argument for a version in which its type may have another sign."""
    if isinstance(type_, TupleType):
        return tuple(map(as_taken, value, type_.elements))
    return convert(value, element_type(type_)) if is_numeric(type_) else value


def _blank(type_: Any, like: Seen | None) -> Array:
    return unspecified(like.array.shape if like else [size or 0 for size in type_.shape or ()], type_.element)


def _call(
    machine: Machine,
    function: Operation,
    given: Sequence[Any],
    outs: Mapping[int, Seen | None],
    packs: Operation | None,
) -> list[tuple[str, Seen]]:
    """`outs` has the results that are out-parameters, each with what it was.

    `packs` is the earlier function, if this one takes and gives the members of its tuples.
    """
    given = list(members_of(given, argument_types(packs))) if packs else given
    types, count = argument_types(function), len(given)
    with working_for(function, machine):
        blanks = list(map(_blank, map(unnested, types[count:]), outs.values()))
    results, arguments = execute(machine, function, [*map(as_taken, given, types), *blanks])
    with working_for(function, machine):
        written = [(buffer.array, type_) for buffer, type_ in zip(arguments[count:], types[count:], strict=True)]
        parts = in_old_order(list(zip(results, result_types(function), strict=True)), written, list(outs))
        if packs:
            rest = iter(parts)
            parts = [packed(rest, like) for like in result_types(packs)]
        seen = [pair for n, part in enumerate(parts) for pair in _parts(f"result {n}", *part)]
        for index, (value, type_) in enumerate(zip(arguments[:count], types, strict=False)):
            if type(value) is MemRef:
                is_freed = value.allocation.is_freed
                seen.append((f"whether argument {index} is freed", Seen(np.array(is_freed), I1)))
                seen += () if is_freed else _parts(f"argument {index}", value.array, type_)
    return seen


def _parts(name: str, value: Any, type_: Type) -> Iterator[tuple[str, Seen]]:
    if isinstance(type_, TupleType):
        for index, pair in enumerate(zip(value, type_.elements, strict=True)):
            yield from _parts(f"{name}.{index}", *pair)
    elif is_numeric(type_):
        array = convert(value, element := element_type(unnested(type_)))
        # A later call may write to a buffer.
        yield name, Seen(array.copy() if isinstance(type_, MemRefType) else array, element)
    elif not is_token(type_):
        yield from _untyped_parts(name, value)


def _untyped_parts(name: str, value: Any) -> Iterator[tuple[str, Seen]]:
    """For a type that does not say what it holds, as that of a buffer view or a list."""
    if isinstance(value, int | float | np.generic | np.ndarray) and not (array := np.asarray(value)).dtype.hasobject:
        yield name, Seen(array, element_of(array.dtype))
    elif isinstance(value, list | tuple | dict):
        yield name, _as_text([f"a list of {len(value)}"])
        for index, item in enumerate(value.items() if isinstance(value, dict) else value):
            yield from _untyped_parts(f"{name}.{index}", item)
    elif isinstance(value, int | str | Attribute | None):
        yield name, _as_text([value.value if isinstance(value, StringAttr) else str(value)])
    else:
        yield name, UNSEEN


def _named_variables(machine: Machine) -> Iterator[tuple[str, Seen]]:
    """Any function that knows the name reaches such a one, as TensorFlow's do."""
    held = [(key, found) for key, found in machine.globals.items() if type(key) is tuple and type(found) is Variable]
    values = {"/".join(key): found.value for key, found in held if found.value is not None}
    yield "a variable that it assigns", _as_text(sorted(values))
    for name, value in values.items():
        yield from _untyped_parts(f"the variable '{name}'", value)


def _globals(version: Version, trial: Trial) -> Iterator[tuple[str, Seen]]:
    for path in trial.watched:
        op = version.index.variables[path]
        meaning = op.definition.meaning
        assert isinstance(meaning, Global)
        with suppress(Stop):  # It has no value yet.
            if isinstance(value := meaning.read(op), int | np.generic | np.ndarray | MemRef):
                array = unpacked(np.asarray(value))
                if not array.dtype.hasobject:
                    yield spell_path(path), Seen(array, element_of(array.dtype))


def _as_text(words: Sequence[str]) -> Seen:
    return Seen(np.array(list(map(_number, words)), np.float64), F32, words=np.array(words, dtype=object))


def _number(word: str) -> float:
    with suppress(ValueError):
        return float(word)
    return np.nan
