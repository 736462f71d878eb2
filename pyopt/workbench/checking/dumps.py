"""`--check-passes` on a log: hands each change that a dump shows to the functions that it may bear on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Set

from pyopt.ir.diagnostics import PassError
from pyopt.running.functions import Path, spell_path
from pyopt.workbench.checking.blame import Causes, Suspects
from pyopt.workbench.checking.inputs import Selection
from pyopt.workbench.checking.stages import Stage, Stages, Step
from pyopt.workbench.checking.tracks import Hop, Tools, Track
from pyopt.workbench.logs.interludes import Interlude
from pyopt.workbench.logs.reading import MODULE, Body, Dump

_RAN, _UNCHANGED, _MISSED, _OTHER = "checked", "unchanged", "not checked", "of another program"
_EMPTY = "it is empty; if threads wrote at once, make the log with --mlir-disable-threading"
_CALLER_RUNS = 8
"""While a pass visits all functions, their caller is compared about this often."""


class LogChecker:
    """Is shown the dumps of a log in order. It holds a few versions of the program, however long the log is."""

    def __init__(self, stages: Stages, selection: Selection, tools: Tools, wanted: Set[int] | None = None) -> None:
        """With the numbers of `wanted` dumps, only the work of their passes is checked."""
        self._stages, self._selection, self._tools, self._wanted = stages, selection, tools, wanted
        self._causes = Causes()
        self._tracks: dict[Path, Track] = {}
        self._waiting: dict[Path, None] = {}
        self._ended: list[Track] = []
        self._dumps = Counter[str]()

    def see(self, dump: Dump, body: Body | None) -> None:
        """`body` is None for a dump that is cut off."""
        previous = self._stages.current
        if body is None:
            step = self._stages.step_over(dump, dump.warning("it is cut off" if dump.has_begun else _EMPTY))
        elif dump.banner.moment == "failed":
            step = self._stages.step_over(dump, dump.warning("its pass failed"))
        else:
            step = self._stages.advance(dump, body)
        if step.trouble:
            self._step_over(dump, step, previous)
            self._dumps[_MISSED] += 1
        elif stage := self._stages.current:
            causes = {cause.number for cause in self._causes.dumps_of(dump, step.own) or [dump]}
            is_wanted = self._wanted is None or not causes.isdisjoint(self._wanted)
            followed = [self._tracks[path] for path in (*step.shown, *step.touched) if path in self._tracks]
            for track in followed if is_wanted else ():
                track.is_followed = True
            outcomes = self._follow(step, previous, stage, is_wanted=is_wanted) if previous else []
            self._begin(step, stage)
            if previous and is_wanted and (followed or outcomes or not step.shown):
                self._dumps[_UNCHANGED if not outcomes else _RAN if all(outcomes) else _MISSED] += 1
        self._causes.see(dump)
        if dump.banner.moment == "before" and dump.target.op == MODULE:
            self._stages.outdate()

    def pass_by(self, dump: Dump, interlude: Interlude) -> None:
        """What a pass does with a program of its own shows in its result."""
        self._dumps[_OTHER] += 1
        if dump.number == interlude.first.number:
            span = f"dumps {dump.number} to {interlude.end.number - 1}"
            self._tools.warn(
                dump.warning(f"{span} are stepped over: they show a program that a pass compiles for itself")
            )

    def summary(self) -> str:
        """Checks what is left, and says how much was. It is an error if that is nothing."""
        for track in self._tracks.values():
            track.finish(self._stages.current)
        self._selection.finish()
        tracks = [track for track in (*self._tracks.values(), *self._ended) if track.is_followed or track.has_gap]
        tracks = [track for track in tracks if track.is_right or not track.is_minor]
        right = sum([track.is_right for track in tracks])
        partly = sum([track.is_compared and not track.is_right for track in tracks])
        text = f"{right} of {len(tracks)} functions ran and kept their results through every pass"
        text += f", and {partly} through some" * bool(partly)
        counts = [f"{self._dumps[kind]} {kind}" for kind in (_RAN, _UNCHANGED, _MISSED, _OTHER) if self._dumps[kind]]
        if not counts:
            advice = "--mlir-print-ir-before-all and --mlir-print-ir-after-all give both"
            raise PassError(f"--check-passes needs two dumps of one function, from before and after a pass; {advice}")
        text += f" (dumps after the first: {', '.join(counts)})"
        if not (right or partly):
            raise PassError(f"--check-passes has shown nothing: {text}")
        return text

    def _step_over(self, dump: Dump, step: Step, previous: Stage | None) -> None:
        assert step.trouble is not None
        step.trouble.severity, step.trouble.message = "warning", f"{dump.title} is stepped over: {step.trouble.message}"
        self._tools.warn(step.trouble)
        suspects = self._causes.of(dump, [])
        for path in filter(self._tracks.__contains__, step.touched):
            self._tracks[path].wait(previous, suspects)
            self._waiting[path] = None

    def _begin(self, step: Step, stage: Stage) -> None:
        if step.shown:
            self._selection.start(stage.version.index.root)
        for path in self._selection.of([path for path in step.shown if path not in self._tracks]):
            is_called, is_named = self._stages.is_called(path), bool(self._selection.names)
            self._tracks[path] = Track(path, stage, self._tools, is_called=is_called, is_named=is_named)

    def _follow(self, step: Step, previous: Stage, stage: Stage, *, is_wanted: bool) -> list[bool]:
        """For each function that was to be compared, whether it could be."""
        outcomes: dict[Path, bool] = {}
        own, all_suspects = set(step.own), self._causes.of(stage.dump, step.own)
        index = stage.version.index
        patience = len(index.functions) // _CALLER_RUNS if index is previous.version.index else 0
        for path in filter(self._tracks.__contains__, step.touched):
            track = self._tracks[path]
            hop = Hop(stage, self._causes.of(stage.dump, [path]) if path in own else all_suspects)
            may_wait = path not in own and len(own) == 1 and outcomes.get(step.own[0], True)
            if stage.version.function(path) is None:
                self._lose(path, stage.dump)
            elif not is_wanted:
                track.trust()
            elif may_wait and len(track.put_off) < patience and (track.put_off or not track.base):
                track.defer(previous, hop)
                outcomes[path] = True
            else:
                outcomes[path] = self._compare(track, previous, hop)
        for path in [path for path in self._waiting if path not in outcomes]:
            if path not in self._tracks or not self._tracks[path].is_waiting:
                del self._waiting[path]
            elif stage.is_sure_of(path):
                outcomes[path] = self._compare(self._tracks[path], previous, Hop(stage, Suspects()))
        return [is_done for path, is_done in outcomes.items() if is_done or not self._tracks[path].is_minor]

    def _compare(self, track: Track, previous: Stage, hop: Hop) -> bool:
        track.is_called = track.is_called or (not track.is_public and self._stages.is_called(track.path))
        is_done = track.follow(previous, hop)
        if track.is_waiting:
            self._waiting[track.path] = None
        return is_done

    def _lose(self, path: Path, dump: Dump) -> None:
        """A private function has most likely been inlined."""
        track = self._tracks.pop(path)
        track.finish(None)
        if track.is_public:
            track.has_gap = True
            self._tools.warn(dump.warning(f"{spell_path(path)} is gone in {dump.title}"))
        if track.is_public or track.is_compared:
            self._ended.append(track)
