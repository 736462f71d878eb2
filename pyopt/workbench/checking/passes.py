"""`--check-passes`: compares each function before and after each pass."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from pyopt.analysis.equivalence import structure
from pyopt.ir.diagnostics import Diagnostic, PassError, PyoptError, listening
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import set_visibility, symbol_name
from pyopt.pipeline.manager import Observer
from pyopt.pipeline.options import spell_pass
from pyopt.pipeline.passes import Pass
from pyopt.running.functions import Path, is_function, spell_path
from pyopt.workbench.checking.changes import affected
from pyopt.workbench.checking.comparer import Comparer, Finding
from pyopt.workbench.checking.inputs import Selection
from pyopt.workbench.checking.repeating import Options
from pyopt.workbench.checking.reports import Repeat, Witness, add_notes, error_at
from pyopt.workbench.checking.trials import NotChecked
from pyopt.workbench.checking.versions import Index, Version, assembled, functions_of, is_public, path_of


class _Snapshot(NamedTuple):
    original: Operation
    copy: Operation
    key: Hashable


class _Step(NamedTuple):
    """One run of a pass."""

    pass_: Pass
    old: Version
    new: Version
    if_public: Callable[[], Version] | None = None
    """What the pass makes of the module if all its functions are public."""


class _Edit(NamedTuple):
    """A change to an op that could not be judged by itself. It shows in the functions that use the op."""

    pass_: Pass
    op: Operation
    old: Operation


class PassChecker(Observer):
    def __init__(
        self,
        warn: Callable[[Diagnostic], None],
        repeat: Repeat | None = None,
        selection: Selection | None = None,
        **settings: Any,
    ) -> None:
        """The `settings` are those of a `Comparer`."""
        self.warn = warn
        self.repeat = repeat
        self.selection = selection or Selection()
        self.settings = settings
        self._start(None)

    def _start(self, root: Operation | None) -> None:
        self.checked: set[Path] = set()
        self.unchecked: set[Path] = set()
        self._root = root
        self._comparer = Comparer(**self.settings)
        self._snapshot: _Snapshot | None = None
        """It serves for as long as passes change nothing."""
        self._around: Index | None = None
        """Of the module whose functions the passes are visiting one by one."""
        self._steps: dict[int, tuple[Pass, str]] = {}
        self._edits: list[_Edit] = []
        """They are put off, since to run a model after each of its kernels takes time in the square of its size."""
        self._edited: set[Operation] = set()
        """The ops around those."""

    def summary(self) -> str:
        """Checks what is left, says how much was, and starts afresh. It is an error if that is nothing."""
        self._catch_up()
        right, missed = len(self.checked - self.unchecked), len(self.unchecked)
        self._start(None)
        self.selection.finish()
        text = f"{right} of {right + missed} functions ran and kept their results through every pass"
        if not right:
            raise PassError(f"--check-passes has shown nothing: {text}")
        return text

    def before(self, pass_: Pass, op: Operation) -> None:
        if (root := [op, *op.ancestors()][-1]) is not self._root:
            self._start(root)
            self.selection.start(root, afresh=True)
        if op in self._edited:
            self._catch_up()
        if self._snapshot is None or self._snapshot.original is not op:
            self._snapshot = _Snapshot(op, _copy_in_place(op), structure(op))

    def after(self, pass_: Pass, op: Operation) -> None:
        assert self._snapshot is not None
        old, step = self._snapshot.copy, spell_pass(pass_)
        for holder in [op, *op.ancestors()][:-1]:
            step = f"{holder.name}({step})"
        self._steps.setdefault(id(pass_), (pass_, step))
        has_changed = structure(op) != self._snapshot.key
        if has_changed:
            self._snapshot = None
        if op.parent_op and is_function(op):
            is_judged = self._after_function(pass_, old, op, op.parent_op, has_changed)
        else:
            if_public = None if is_function(op) else cache(partial(_run_on_public_copy, pass_, old))
            self._after_module(_Step(pass_, Version.of(old), Version.of(op), if_public), has_changed)
            is_judged = op is self._root or all(each.name == "builtin.module" for each in (op, *op.ancestors()))
        if has_changed and not is_judged:
            self._edits.append(_Edit(pass_, op, old))
            self._edited.update(op.ancestors())

    def failed(self, pass_: Pass, op: Operation) -> None:
        self._start(None)

    def _after_function(self, pass_: Pass, old: Operation, op: Operation, module: Operation, has_changed: bool) -> bool:
        """Says whether it could be compared."""
        if (path := path_of(op)) != path_of(old):
            self._around = None
            return False
        if self._around is None or self._around.root is not module:
            self._around = Index(module)
        step = _Step(pass_, Version(self._around, {op: old}), Version(self._around))
        self._check_all(step, [path] if step.new.function(path) else [], lambda path: has_changed)
        return path in self.checked and path not in self.unchecked

    def _after_module(self, step: _Step, has_changed: bool) -> None:
        self._around = None
        old, new = step.old.index.root, step.new.index.root
        olds, news = step.old.index.functions, step.new.index.functions
        if lost := [path for path in olds if path not in news]:
            self._lose(step, lost, new)
        touched = set[Operation]() if not has_changed else {old} if is_function(old) else affected(old, new)
        self._check_all(step, [path for path in news if path in olds], lambda path: olds[path] in touched)

    def _catch_up(self) -> None:
        edits, self._edits, self._edited = self._edits, [], set()
        if edits:
            self._comparer.forget_all()
            self._check_edits(edits, 0, len(edits))

    def _check_edits(self, edits: Sequence[_Edit], start: int, end: int) -> None:
        """Compare across all from `start` to `end` at once. If that differs, halve them."""
        assert self._root is not None
        old, new = [assembled(self._root, {edit.op: edit.old for edit in edits[n:][::-1]}) for n in (start, end)]
        try:
            self._after_module(_Step(edits[start].pass_, Version.of(old), Version.of(new)), has_changed=True)
        except PassError:
            if end - start == 1:
                raise
            self._comparer.forget_all()
            self._check_edits(edits, start, middle := (start + end) // 2)
            self._check_edits(edits, middle, end)

    def _lose(self, step: _Step, paths: Sequence[Path], module: Operation) -> None:
        """A module inside another may serve only that one, whatever its functions say."""
        symbols = {path_of(op) for op in module.walk() if symbol_name(op) is not None}
        for path in self.selection.of(paths):
            self._comparer.forget(path)
            if not is_public(function := step.old.function(path)):
                continue
            if path in symbols:
                self._miss(step.pass_, path, NotChecked("it is no longer a function with a body", function))
            elif len(path) > 1 or not step.pass_.keeps_public_symbols:
                self._miss(step.pass_, path, NotChecked("the pass erased it", function))
            else:
                raise error_at(f"the pass '{step.pass_.name}' lost the public function {spell_path(path)}", function)

    def _check_all(self, step: _Step, paths: Iterable[Path], has_changed: Callable[[Path], bool]) -> None:
        for path in self.selection.of(paths):
            try:
                if has_changed(path):
                    self._check(step, path)
                elif path not in self.checked and path not in self.unchecked:
                    self._comparer.try_out(step.new, path)
            except NotChecked as missed:
                self._miss(step.pass_, path, NotChecked(missed.reason, missed.op or step.old.function(path)))
            else:
                self.checked.add(path)

    def _check(self, step: _Step, path: Path) -> None:
        """A pass may fit a private function to its callers. So it is at fault only if it does so to a public one."""
        self._comparer.heeds_assertions = step.pass_.keeps_assertions
        if (finding := self._comparer.compare(step.old, step.new, path)) is None:
            return
        self._comparer.forget(path)
        if step.if_public and not is_public(step.old.function(path)):
            opened = step.if_public()
            differs = opened.function(path) and self._comparer.compare(step.old, opened, path)
            self._comparer.forget(path)
            if not differs:
                raise NotChecked("the pass fitted it to its callers, through which alone it is checked")
        raise self._accuse(step, path, finding)

    def _miss(self, pass_: Pass, path: Path, missed: NotChecked) -> None:
        if path not in self.unchecked:
            warning = f"{spell_path(path)} is not checked across '{pass_.name}': {missed.reason}"
            self.warn(Diagnostic("warning", warning, missed.op))
        self.unchecked.add(path)

    def _accuse(self, step: _Step, path: Path, finding: Finding) -> PassError:
        message = f"the pass '{step.pass_.name}' changed the meaning of {spell_path(path)}: {finding.change}"
        steps = [text for _, text in self._steps.values()][: list(self._steps).index(id(step.pass_)) + 1]
        old = Witness(step.old, "before the pass", self._repeat_after(steps[:-1]))
        new = Witness(step.new, "after the pass", self._repeat_after(steps))
        return add_notes(error_at(message, step.old.function(path)), self._comparer, finding, old, new)

    def _repeat_after(self, steps: Sequence[str]) -> Repeat | None:
        repeat = self.repeat
        return (lambda options: repeat(_pipeline(steps) + options)) if repeat else None


def _pipeline(steps: Sequence[str]) -> Options:
    return [("pass-pipeline", f"builtin.module({','.join(steps)})")] if steps else []


def _copy_in_place(op: Operation) -> Operation:
    """A copy that has the same path, and finds the same symbols around it, though no block lists it."""
    twin = op.clone()
    twin.block, twin.prev = op.block, op.prev
    return twin


def _run_on_public_copy(pass_: Pass, module: Operation) -> Version:
    twin = _copy_in_place(module)
    for function in functions_of(twin).values():
        set_visibility(function, "public")
    with suppress(PyoptError), listening(lambda diagnostic: None):
        pass_.run(twin)
    return Version.of(twin)
