"""Runs passes in order, on an op or on the ops nested in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyopt.analysis import verifier
from pyopt.ir.diagnostics import Diagnostic, PassError, PyoptError, VerifyError, emit
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.pipeline.conditions import IF, holds
from pyopt.pipeline.options import spell_pass
from pyopt.pipeline.passes import Pass

ANY = "any"


class Observer:
    """Is told of each run of a pass on an op."""

    def wants(self, pass_: Pass, op: Operation) -> bool:
        """Whether the pass may run."""
        return True

    def before(self, pass_: Pass, op: Operation) -> None:
        pass

    def after(self, pass_: Pass, op: Operation) -> None:
        pass

    def failed(self, pass_: Pass, op: Operation) -> None:
        pass


class Pipeline:
    """Passes, and nested pipelines, which run on each op of the kind `anchor` that is directly inside.

    A pass for another kind of op than the one at hand is nested in the same way. A pipeline whose anchor is
    `if-D` runs on the op at hand, if that condition `holds`.
    """

    def __init__(self, *passes: Pass | Pipeline, anchor: str = ANY) -> None:
        self.passes: tuple[Pass | Pipeline, ...] = tuple(
            [each for step in passes for each in (step.expanded() if isinstance(step, Pass) else (step,))]
        )
        self.anchor = anchor

    def __str__(self) -> str:
        """The text for `--pass-pipeline`."""
        return self.spell("", "")

    def spell(self, line_start: str, indent: str, *, with_defaults: bool = True) -> str:
        """With `line_start` and one more `indent` for each level before each step."""
        inner, steps = line_start + indent, [self._nested(step, self.anchor) for step in self.passes]
        texts = [
            spell_pass(step, with_defaults=with_defaults)
            if isinstance(step, Pass)
            else step.spell(inner, indent, with_defaults=with_defaults)
            for step in steps
        ]
        return f"{self.anchor}({','.join([inner + text for text in texts])}{line_start})"

    def flattened(self) -> Iterator[Pass]:
        for step in self.passes:
            yield from step.flattened() if isinstance(step, Pipeline) else (step,)

    def run(self, op: Operation, *, verify: bool = True, observers: Sequence[Observer] = ()) -> bool:
        """Transform `op`, verifying it after each pass, and return whether anything changed."""
        if self.anchor not in (ANY, op.name):
            raise PassError(f"can't run '{self.anchor}' pass manager on '{op.name}' op", op)
        with deep_recursion():
            return self._run(op, verify, observers, is_root=True)

    @staticmethod
    def _nested(step: Pass | Pipeline, name: str) -> Pass | Pipeline:
        if isinstance(step, Pass) and step.anchor not in (None, name) and is_op_name(name):
            return Pipeline(step, anchor=step.anchor or ANY)
        return step

    def _run(self, op: Operation, verify: bool, observers: Sequence[Observer], *, is_root: bool) -> bool:
        changed = False
        for step in self.passes:
            nested = self._nested(step, op.name)
            if isinstance(nested, Pass):
                changed |= _run_pass(nested, op, verify, observers, is_root)
                continue
            if nested.anchor.startswith(IF):
                changed |= holds(nested.anchor, op) and nested._run(op, verify, observers, is_root=is_root)
                continue
            targets = [inner for region in op.regions for inner in region.ops() if nested._runs_on(inner)]
            if not targets and nested is step and is_root and nested.anchor != ANY:
                emit(Diagnostic("warning", f"'{nested.anchor}(...)' ran on nothing: '{op.name}' holds no such op", op))
            if [target for target in targets if nested._run(target, verify, observers, is_root=False)]:
                changed = True
                if verify and is_root:
                    verifier.verify(op)
        return changed

    def _runs_on(self, op: Operation) -> bool:
        if self.anchor == ANY:
            anchors = {step.anchor for step in self.passes if isinstance(step, Pass)}
            return op.definition.is_isolated and anchors <= {None, op.name}
        if op.name == self.anchor and op.definition.defined and not op.definition.is_isolated:
            raise PassError("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'", op)
        return op.name == self.anchor


def is_op_name(anchor: str) -> bool:
    return anchor != ANY and not anchor.startswith(IF)


def _run_pass(pass_: Pass, op: Operation, verify: bool, observers: Sequence[Observer], is_root: bool) -> bool:
    if not all([observer.wants(pass_, op) for observer in observers]):  # noqa: C419  (each must be asked)
        return False
    for observer in observers:
        observer.before(pass_, op)
    try:
        is_bundled = type(pass_).__module__.startswith("pyopt.")
        changed = [part for part in (pass_.parts(op) if is_bundled else (op,)) if pass_.run(part) is not False]
        if verify:
            try:
                verifier.verify_each(changed if is_bundled else (op,), symbol_uses=is_root)
            except VerifyError as error:
                raise error.note(f"the pass '{pass_.name}' left the IR invalid") from None
    except Exception as error:
        if not isinstance(error, PyoptError):
            error.add_note(f"in the pass '{pass_.name}'")
        for observer in reversed(observers):
            observer.failed(pass_, op)
        raise
    for observer in reversed(observers):
        observer.after(pass_, op)
    return bool(changed)
