"""Follows one function through the stages of a log, from each at which it runs to the next."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pyopt.ir.diagnostics import Diagnostic, PassError
from pyopt.running.functions import Path, spell_path
from pyopt.workbench.checking.blame import Suspects
from pyopt.workbench.checking.comparer import Comparer, Finding
from pyopt.workbench.checking.elided import compare_printed, note_made_up_weights
from pyopt.workbench.checking.repeating import Options
from pyopt.workbench.checking.reports import Repeat, Witness, add_notes, error_at
from pyopt.workbench.checking.stages import Stage
from pyopt.workbench.checking.trials import CannotRun, NotChecked
from pyopt.workbench.checking.versions import is_public
from pyopt.workbench.logs.reading import Dump


class Tools(NamedTuple):
    comparer: Comparer
    warn: Callable[[Diagnostic], None]
    repeat: Repeat | None


class Hop(NamedTuple):
    """A stage, and the passes that led to it."""

    stage: Stage
    suspects: Suspects


class _TooEarly(CannotRun):
    """The log has yet to show some of the stage."""


class Track:
    def __init__(self, path: Path, first: Stage, tools: Tools, *, is_called: bool, is_named: bool) -> None:
        self.path = path
        self.is_public = is_public(first.version.function(path))
        self.is_called = is_called
        self.is_minor = is_called and not (self.is_public or is_named)
        """Whether it is enough to check it through its callers."""
        self.has_run = self.is_compared = self.has_gap = False
        self.is_followed = False
        """Whether a dump after its first has shown it, or has borne on it."""
        self.base: Stage | None = None
        """The last stage at which it may have run, if later ones have changed it."""
        self.is_waiting = False
        """Whether it is behind only until the log shows it whole."""
        self.put_off: list[Hop] = []
        """The stages since `base`, if each changed only one callee."""
        self._first_banner, self._tools = first.dump.banner, tools
        self._passed_over = Suspects()
        self._reason = ""
        self._unnamed = Suspects()
        """The later dumps in which it could not be run either, for that reason."""
        self._last_missed = first.dump

    @property
    def is_right(self) -> bool:
        return self.has_run and not self.has_gap and self.base is None

    def follow(self, previous: Stage, hop: Hop) -> bool:
        """Compare it across a change, and say whether that could be done. Raises the error if it differs."""
        self.catch_up()
        base = self.base or previous
        self.is_public = is_public(hop.stage.version.function(self.path))
        try:
            self._compare(base, hop._replace(suspects=self._passed_over + hop.suspects))
        except NotChecked as missed:
            self._miss(base, hop, missed)
            return False
        self.has_run = self.is_compared = True
        self._move_on()
        return True

    def wait(self, previous: Stage | None, suspects: Suspects) -> None:
        """For a dump that could not be read."""
        self.catch_up()
        self.base, self._passed_over, self.is_waiting = self.base or previous, self._passed_over + suspects, True

    def trust(self) -> None:
        """For a change that is not to be checked."""
        self.catch_up()
        self._tools.comparer.forget(self.path)
        self._move_on()

    def finish(self, last: Stage | None) -> None:
        """`last` is None if the function is gone."""
        self.catch_up()
        if last and not (self.has_run or self.base):
            self._try_out(last)
        self._end_row()
        self._tools.comparer.forget(self.path)
        self.has_gap |= self.base is not None
        self.base = None

    def _move_on(self) -> None:
        self._end_row()
        self.base, self._passed_over, self.is_waiting = None, Suspects(), False

    # Changes in callees

    def defer(self, previous: Stage, hop: Hop) -> None:
        """To run a caller after each dump of each callee would take time in the square of their number."""
        self.base = self.base or previous
        self.put_off.append(hop)

    def catch_up(self) -> None:
        """Compare across all that was put off at once. If that differs, halve it."""
        hops, self.put_off = self.put_off, []
        while hops and self.base:
            merged = Hop(hops[-1].stage, sum([hop.suspects for hop in hops], Suspects()))
            try:
                self.follow(self.base, merged)
                return
            except PassError:
                if len(hops) == 1:
                    raise
            half = len(hops) // 2
            self.put_off = hops[:half]
            self.catch_up()
            self.base, hops = self.base or hops[half - 1].stage, hops[half:]

    # Judging

    def _compare(self, base: Stage, hop: Hop) -> None:
        path, (stage, suspects) = self.path, hop
        if (finding := compare_printed(self._tools.comparer, base.version, stage.version, path)) is None:
            if waived := self._tools.comparer.waived:
                warning = self._accuse(base, hop, waived, f" where {waived.corner}").diagnostic
                warning.severity, self.has_gap = "warning", True
                self._tools.warn(warning)
            return
        if suspects.targets != {path[-1]} and not stage.is_sure_of(path):
            raise _TooEarly("its results differ, but the log has yet to show all that it calls")
        if suspects.targets != {path[-1]} and not base.is_sure_of(path):
            raise NotChecked("its results differ, but the log had not shown all that it called")
        if flaw := stage.flaw():
            raise CannotRun(f"it does not fit the last module of the log: {flaw.message}")
        if None in suspects.targets and self.is_called and not is_public(base.version.function(path)):
            self.is_minor = False
            raise NotChecked("its results differ, but the pass may have fitted it to its callers")
        raise self._accuse(base, hop, finding)

    def _miss(self, base: Stage, hop: Hop, missed: NotChecked) -> None:
        """The next comparison starts from the later of the two that runs."""
        is_stuck = isinstance(missed, CannotRun)
        self.has_run |= is_stuck
        if not (self.has_run or self._try_out(base)):
            self.has_gap, self.base, self._passed_over, self.is_waiting = True, None, Suspects(), False
        elif is_stuck or self._why_not(hop.stage):
            self.base, self._passed_over = base, self._passed_over + hop.suspects
            self.is_waiting = isinstance(missed, _TooEarly)
            self._say("is stepped over", missed, hop.stage)
        else:
            self._say(f"is not checked across {self._passed_over + hop.suspects}", missed, hop.stage, has_place=True)
            self.has_gap = True
            self._move_on()

    def _why_not(self, stage: Stage) -> NotChecked | None:
        try:
            self._tools.comparer.try_out(stage.version, self.path)
        except NotChecked as missed:
            return missed
        return None

    def _try_out(self, stage: Stage) -> bool:
        if missed := self._why_not(stage):
            self._say("cannot be run", missed, stage)
        self.has_run |= missed is None
        return missed is None

    # Telling

    def _say(self, what: str, missed: NotChecked, stage: Stage, *, has_place: bool = False) -> None:
        """A row of dumps with one reason gets two warnings: at its first, and after its last."""
        if self.is_minor:
            return
        if missed.reason == self._reason and not has_place:
            self._unnamed += Suspects((str(stage.dump.number),), 1)
            self._last_missed = stage.dump
            return
        self._end_row()
        self._reason = missed.reason
        message = f"{spell_path(self.path)} {what}{f' in {stage.dump.title}' * (not has_place)}: {missed.reason}"
        self._tools.warn(Diagnostic("warning", message, missed.op or stage.version.function(self.path)))

    def _end_row(self) -> None:
        if self._unnamed.count:
            message = f"nor, for that reason, can {spell_path(self.path)} be run in dump {self._unnamed}"
            self._tools.warn(self._last_missed.warning(message))
        self._reason, self._unnamed = "", Suspects()

    def _accuse(self, base: Stage, hop: Hop, finding: Finding, case: str = "") -> PassError:
        stage, suspects = hop
        self._end_row()
        who = suspects.as_subject(base.dump, stage.dump)
        message = f"{who} changed the meaning of {spell_path(self.path)}{case}: {finding.change}"
        error = error_at(message, stage.version.function(self.path))
        add_notes(error, self._tools.comparer, finding, self._witness(base, "before"), self._witness(stage, "after"))
        note_made_up_weights(error, stage.version, self.path)
        if stage.dump.banner == self._first_banner:
            error.note(f"if another program starts at dump {stage.dump.number}, give each a log of its own")
        return error

    def _witness(self, stage: Stage, when: str) -> Witness:
        repeat = self._tools.repeat
        return Witness(stage.version, f"{when} the pass", partial(_in_dump, repeat, stage.dump) if repeat else None)


def _in_dump(repeat: Repeat, dump: Dump, options: Options) -> str:
    return repeat([("dump", str(dump.number)), *options])
