"""Compares one function of two versions of a program, by running both."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyopt.ir.opaque import OpaqueType
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX, FunctionType, Type, element_type
from pyopt.running.choices import UNFRIENDLY, Choices, for_seed
from pyopt.running.errors import Failed, LimitReached, Poison, RunError, Undefined
from pyopt.running.functions import Engine, Path, argument_types, is_numeric, result_types, spell_path
from pyopt.running.interpreter import Machine
from pyopt.running.samples import KINDS
from pyopt.running.scalars import is_integer
from pyopt.running.state import Limits
from pyopt.running.steps import FAULTS, Outlines, Watcher, as_stop
from pyopt.workbench.checking import trials
from pyopt.workbench.checking.differences import Yardstick
from pyopt.workbench.checking.inputs import Inputs, exact_type, with_given
from pyopt.workbench.checking.outcomes import UNSEEN, Outcome, observe
from pyopt.workbench.checking.trials import (
    Call,
    CannotRun,
    Dimension,
    NotChecked,
    Skipped,
    Trial,
    call_of,
    common_types,
)
from pyopt.workbench.checking.verdicts import Side, change_between
from pyopt.workbench.checking.versions import Version, is_public, signature_of

TOLERANCE = 1e-4
_FAST_MATH_TOLERANCE = 1e-2
_RUNS, _SMALL_RUNS = len(KINDS), 8 * len(KINDS)
_SMALL = 200
"""A function with no more ops, and no more elements in its arguments, gets more runs: each tries few values."""
_STEP_SHARE = 20
"""A run of the old version gets this fraction of the limit on steps, since an edge value makes many a loop endless.

The first run of a function that takes no integers gets all of it, so that one which is only long is checked once.
"""
_KEPT_BYTES = 2**24


class Finding(NamedTuple):
    trial: Trial
    arguments: Sequence[Sequence[Any]]
    """Those of each call."""
    change: str
    has_chosen: bool
    """Whether a version made anything that it leaves unspecified."""
    extent: str | None
    """The size of the difference, in words."""
    op: Operation | None
    """That at which the new version stopped."""
    inputs: Inputs | None
    corner: str | None
    """A rare case that only the old version met as such."""


class Comparer:
    """It is meant for a chain of versions: what the new one gave is kept, in bounded memory, for when it is the old."""

    def __init__(
        self,
        *,
        first_seed: int = 0,
        runs: int | None = None,
        tolerance: float = TOLERANCE,
        limits: Limits | None = None,
        inputs: Inputs | None = None,
        engine: Engine = "interpreter",
        is_foreign: bool = False,
        waives_corners: bool = False,
    ) -> None:
        self.waives_corners = waives_corners and inputs is None
        """Whether a change that only made-up inputs show, and only in a rare case, is kept in `waived` instead."""
        self.waived: Finding | None = None
        self.is_foreign = is_foreign
        """Whether the passes are another tool's. They may be meant to drop assertions, and let no index be huge."""
        self.heeds_assertions = not is_foreign
        """Whether an input on which an assertion of the old version fails must fail the new one too."""
        self.first_seed = first_seed
        self.runs = runs
        self.tolerance = tolerance
        self.limits = limits or Limits()
        self.inputs = inputs
        self.engine = engine
        self._given: dict[Path, tuple[int, list[Any]]] = {}
        self.kept: dict[Path, dict[Trial, Outcome]] = {}
        self.room = _KEPT_BYTES
        self.groups: dict[tuple[Path, tuple[Type, ...]], list[set[Dimension]]] = {}
        """The dynamic dimensions that were found to be independent."""
        self.signatures: dict[Path, FunctionType] = {}
        """Of the functions that have become ops of another dialect, as they were before that."""
        self.types: dict[Path, tuple[Type, ...]] = {}
        """Those of the arguments last given. They serve where later versions say less, as of a buffer view."""

    def compare(self, old: Version, new: Version, path: Path) -> Finding | None:
        """The first trial in which the two differ. Raises `NotChecked` if none could be compared."""
        known, self.waived = self.forget(path), None
        if _function(old, path).definition.dialect is not _function(new, path).definition.dialect:
            higher = _function(new if old.is_lowering(path, _function(new, path)) else old, path)
            self.signatures[path] = signature_of(higher)
        old, new = old.called_by(self.signatures), new.called_by(self.signatures)
        with np.errstate(all="ignore"):
            try:
                return _Comparison(self, old, new, path, known).run()
            except NotChecked:
                self.forget(path)
                raise

    def try_out(self, version: Version, path: Path) -> None:
        """For a function that has not changed. Raises `NotChecked` unless it runs on some input."""
        version = version.called_by(self.signatures)
        _Comparison(self, version, version, path, {}).run()

    def replay(self, old: Version, new: Version, finding: Finding, watchers: tuple[Watcher, Watcher]) -> None:
        """Make the trial of a finding again, with a watcher for each version."""
        old, new, trial = old.called_by(self.signatures), new.called_by(self.signatures), finding.trial
        run = partial(
            observe, trial=trial, arguments=finding.arguments, choices=for_seed(trial.seed), limits=self.limits
        )
        with np.errstate(all="ignore"):
            run(new, earlier=(old, run(old, watchers=watchers[:1])), watchers=watchers[1:])

    def can_repeat(self, version: Version, path: Path) -> bool:
        """Whether `--run` takes the arguments of a trial. For a function that takes descriptors, it does not."""
        function = _function(version, path)
        is_direct = version.called_by(self.signatures).function(path) is function
        return is_direct or all(map(is_numeric, argument_types(function) + result_types(function)))

    def given(self, path: Path, function: Operation, types: Sequence[Type]) -> list[Any]:
        """What the `inputs` say. The first version of the function must take them."""
        if self.inputs is None:
            return []
        if path not in self._given:
            self._given[path] = len(types), self.inputs.read(function, types)
        count, values = self._given[path]
        if count != len(types):
            raise NotChecked(f"{spell_path(path)} no longer takes the arguments that are given")
        return values

    def keep(self, trial: Trial, outcome: Outcome) -> None:
        """Only that of a single call, and only while there is room."""
        kept = self.kept.setdefault(trial.calls[0].path, {})
        if len(trial.calls) == 1 and outcome.error is None and outcome.size <= self.room and trial not in kept:
            kept[trial] = outcome
            self.room -= outcome.size

    def forget(self, path: Path) -> dict[Trial, Outcome]:
        """To be called if the next old version of that function is not the last new one."""
        known = self.kept.pop(path, {})
        self.room += sum([outcome.size for outcome in known.values()])
        return known

    def forget_all(self) -> None:
        self.kept, self.room = {}, _KEPT_BYTES


class _Comparison:
    def __init__(self, comparer: Comparer, old: Version, new: Version, path: Path, known: dict[Trial, Outcome]) -> None:
        self.comparer, self.old, self.new, self.path, self.known = comparer, old, new, path, known
        self.types = comparer.types[path] = self._types(path)
        self.given = comparer.given(path, _function(old, path), self.types)
        self.types = (*map(exact_type, self.given, self.types), *self.types[len(self.given) :])
        self.open_types = [
            t for n, t in enumerate(self.types) if n >= len(self.given) or isinstance(self.given[n], Type)
        ]
        """Those of the arguments that are made up."""
        self.is_fast = old.is_fast
        self.yardstick = Yardstick(max(comparer.tolerance, _FAST_MATH_TOLERANCE * self.is_fast), self.is_fast)
        self.variables = sorted({found for v in (old, new) for found in v.index.variables_of(_function(v, path))})
        self.skipped: list[Skipped] = []
        self.slow: set[bool] = set()
        """The families of arguments on which a run has reached a limit. They get no more than the usual runs."""
        self.outlines: tuple[Outlines, Outlines] = {}, {}
        """Of the old version and the new one."""
        self.compared = 0
        self.has_chosen = False
        self.unseen: list[str] = []
        """The results that could not be compared."""

    def _types(self, path: Path) -> tuple[Type, ...]:
        types = common_types(_function(self.old, path), _function(self.new, path))
        if len(earlier := self.comparer.types.get(path, ())) != len(types):
            return types
        return tuple([was if isinstance(now, OpaqueType) else now for was, now in zip(earlier, types, strict=True)])

    def run(self) -> Finding | None:
        for attempts in self._plan():
            for trial in attempts:
                try:
                    finding = self._judge(trial)
                except Skipped as skipped:
                    self.skipped.append(skipped)
                    self.slow |= {_family(trial.seed)} if skipped.is_costly else set()
                    continue
                if finding and not (finding.corner and self.comparer.waives_corners):
                    return finding
                if finding:
                    self.comparer.waived = self.comparer.waived or finding
                    break
                self.compared += 1
                if self.old is self.new:
                    return None
                self._find_groups(trial)
                break
        if not self.compared and self.comparer.waived:
            return self.comparer.waived
        if not self.compared:
            raise NotChecked(self.skipped[0].reason, self.skipped[0].op)
        if self.unseen:
            raise NotChecked(f"pyopt cannot look into {self.unseen[0]}")
        return None

    # What to try

    def _plan(self) -> Iterator[Iterator[Trial] | list[Trial]]:
        """For each run, trials of which the first that the old version can do is enough."""
        seeds = range(self.comparer.first_seed, self.comparer.first_seed + self._count_runs())
        for done, seed in enumerate(seeds):
            if done and not self.open_types and not self.has_chosen:
                break
            if done >= _RUNS and self.comparer.runs is None and _family(seed) in self.slow:
                continue
            growth = trials.growth_for(self.comparer.groups.get((self.path, self.types), []), seed)
            calls = dict.fromkeys([call_of(self.path, self.types, seed, growth), call_of(self.path, self.types, seed)])
            yield [self._trial([call], seed) for call in calls]
        for seed in range(seeds.start, seeds.start + min(self.comparer.runs or _RUNS, _RUNS)) if self.variables else ():
            yield self._sequences(seed)

    def _count_runs(self) -> int:
        if not self.open_types:
            return min(self.comparer.runs or _RUNS, len(UNFRIENDLY))
        elements = sum([getattr(type_, "element_count", 1) or 1 for type_ in self.open_types])
        is_small = max(elements, len(list(self.old.index.functions[self.path].walk()))) <= _SMALL
        return self.comparer.runs or (_SMALL_RUNS if is_small else _RUNS)

    def _trial(self, calls: Sequence[Call], seed: int) -> Trial:
        versions = self.old, self.new
        watched = [path for path in self.variables if all(is_public(v.index.variables.get(path)) for v in versions)]
        return Trial(tuple(calls), tuple(watched), seed, self.is_fast)

    def _find_groups(self, trial: Trial) -> None:
        """`trial` is one that the old version can do."""

        def runs(growth: dict[Dimension, int]) -> bool:
            probe = self._trial([call_of(self.path, self.types, trial.seed, growth)], trial.seed)
            with suppress(NotChecked):
                return self._observe_old(probe, self._arguments(probe), for_seed(trial.seed)).error is None
            return False

        if (self.path, self.types) not in self.comparer.groups and len(trial.calls) == 1:
            self.comparer.groups[self.path, self.types] = trials.independent_sizes(self.types, runs)

    def _sequences(self, seed: int) -> Iterator[Trial]:
        """Calls that may see each other's writes. If the old version cannot do one, it is left out."""
        variable = self.variables[seed % len(self.variables)]
        companions = self.old.index.users.get(variable) or self.new.index.users.get(variable, [])
        calls = []
        for turn, path in enumerate(trials.sequence(self.path, companions, seed)):
            with suppress(NotChecked):
                if path == self.path or (is_public(self.old.function(path)) and is_public(self.new.function(path))):
                    calls.append(call_of(path, self._types(path), seed + turn * len(KINDS)))
        while len(calls) > 1 and any(call.path == self.path for call in calls):
            yield self._trial(calls, seed)
            del calls[min(self.skipped[-1].calls, len(calls) - 1)]

    def _arguments(self, trial: Trial) -> list[list[Any]]:
        found: list[list[Any]] = []
        try:
            with Machine(self.comparer.limits).active():
                for call in trial.calls:
                    given = self.given if call.path == self.path else []
                    found.append(with_given(given, call, is_finite=trial.is_finite))
        except FAULTS as fault:
            raise Skipped(str(as_stop(fault)), calls=len(found)) from None
        return found

    # Judging

    def _observe_old(self, trial: Trial, arguments: Sequence[Any], choices: Choices) -> Outcome:
        limits = self.comparer.limits
        types = self.open_types
        is_tame = trial.seed == self.comparer.first_seed and not any(is_integer(element_type(t)) for t in types)
        parts = 1 if is_tame or not types else _STEP_SHARE
        share = limits._replace(steps=limits.steps // parts, seconds=limits.seconds / parts)
        return observe(
            self.old, trial, arguments, choices, share, engine=self.comparer.engine, outlines=self.outlines[0]
        )

    def _require_defined(self, trial: Trial, arguments: Sequence[Any], choices: Choices) -> None:
        """Compiled code goes on after undefined behaviour, so a difference that it shows may be no fault."""
        outcome = observe(self.old, trial, arguments, choices, self.comparer.limits)
        if (error := outcome.error or outcome.suspicion) and issubclass(error.cause, Undefined):
            raise _skip(error, outcome.calls)

    def _judge(self, trial: Trial) -> Finding | None:
        arguments, choices = self._arguments(trial), for_seed(trial.seed)
        run_old = partial(self._observe_old, trial, arguments)
        before = self.known.pop(trial, None) or run_old(choices)
        self.has_chosen = before.has_chosen
        if before.error and (
            before.error.cause is not Failed or self.old is self.new or not self.comparer.heeds_assertions
        ):
            raise _skip(before.error, before.calls)
        if self.old is self.new:
            return None
        run_new = partial(
            observe,
            self.new,
            trial,
            arguments,
            limits=self.comparer.limits,
            earlier=(self.old, before),
            engine=self.comparer.engine,
            outlines=self.outlines[1],
        )
        after = run_new(choices)
        self.has_chosen |= after.has_chosen
        if after.error and not issubclass(after.error.cause, Undefined | Failed):
            if len(trial.calls) > 1:
                raise _skip(after.error, after.calls)
            raise CannotRun(after.error.message, after.error.diagnostic.op)
        if (
            after.error
            and after.error.cause is Poison
            and self.comparer.is_foreign
            and _has_huge_index(trial, arguments)
        ):
            raise _skip(after.error, after.calls)
        if before.error and after.error and after.error.cause is Failed:
            raise _skip(before.error, before.calls)
        self.comparer.keep(trial, after)
        self.unseen += [name for side in (before, after) for name, part in side.seen.items() if part is UNSEEN]
        sides = Side(before, choices, run_old), Side(after, choices, run_new)
        change = change_between(*sides, arguments[0], self.yardstick)
        if change and self.comparer.engine != "interpreter":
            self._require_defined(trial, arguments, choices)
        corner = next((case for case in before.corners if case not in after.corners), None)
        return change and Finding(
            trial, arguments, change.text, self.has_chosen, change.extent, change.op, self.comparer.inputs, corner
        )


def _function(version: Version, path: Path) -> Operation:
    function = version.function(path)
    assert function is not None
    return function


def _family(seed: int) -> bool:
    """Whether its arguments have edge values."""
    return "edges" in KINDS[seed % len(KINDS)]


def _has_huge_index(trial: Trial, arguments: Sequence[Sequence[Any]]) -> bool:
    """Whether the difference of two may overflow, as in the number of a loop's trips."""
    pairs = [
        pair for call, given in zip(trial.calls, arguments, strict=True) for pair in zip(call.types, given, strict=True)
    ]
    return any(type_ is INDEX and abs(int(value)) >= 2**62 for type_, value in pairs)


def _skip(error: RunError, calls: int) -> Skipped:
    return Skipped(error.message, error.diagnostic.op, calls, is_costly=error.cause is LimitReached)
