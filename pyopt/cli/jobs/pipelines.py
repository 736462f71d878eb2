"""Builds the pipeline that the flags ask for, and those who watch it. Imported only if there is one."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from pyopt.cli.console import Console
from pyopt.cli.jobs.reproducers import CrashRecorder, anchored, take_pipeline, write_reproducer
from pyopt.cli.options import Options
from pyopt.cli.options.kinds import comma_separated
from pyopt.ir.diagnostics import Diagnostic, PassError, did_you_mean
from pyopt.ir.operations import Operation
from pyopt.pipeline.manager import Observer, Pipeline
from pyopt.pipeline.options import make_pass
from pyopt.pipeline.passes import Pass
from pyopt.pipeline.registry import find_pass, pass_names
from pyopt.pipeline.text import parse_pipeline

if TYPE_CHECKING:
    from pyopt.workbench.checking.passes import PassChecker


class Runner(Observer):
    def __init__(self, options: Options, console: Console) -> None:
        self.options = options
        self.console = console
        self.pipeline = _pipeline(options)
        self.checker = _checker(options, console)
        self.observers: list[Observer] = [self, *filter(None, [self.checker]), *_viewers(options, console)]
        self.reports: list[Callable[[], str]] = []
        self.notices: list[Diagnostic] = []
        """What to say after the error that ended the pipeline."""
        self.has_verified = False
        """Whether the last run verified what its passes made."""
        self.begin: Callable[[str], None] = lambda phase: None
        """Tells `--mlir-timing` of the phases other than passes."""
        self._written: Counter[str] = Counter()
        if options.mlir_timing or options.mlir_pass_statistics or options.mlir_debug_counter:
            self._add_reports()
        if options.dump_pass_pipeline:
            text = anchored(self.pipeline).spell("\n", "  ")
            console.deliver(f"Pass Manager with {len(self.pipeline.passes)} passes:\n{text}\n\n")

    def _add_reports(self) -> None:
        from pyopt.workbench.reports import PassCounter, Statistics, Timing

        if self.options.mlir_debug_counter:
            self.observers.append(PassCounter(self.options.mlir_debug_counter))
        if self.options.mlir_pass_statistics:
            self.observers.append(statistics := Statistics())
            self.reports.append(statistics.report)
        if self.options.mlir_timing:
            self.observers.append(timing := Timing())
            self.reports.append(timing.report)
            self.begin = timing.begin

    def before(self, pass_: Pass, op: Operation) -> None:
        self.console.status = f"running {pass_.name}"

    def spell(self) -> str | None:
        """The passes, as `--pass-pipeline` takes them."""
        return anchored(self.pipeline).spell("", "", with_defaults=False) if self.pipeline.passes else None

    def _fresh(self, path: str) -> str:
        """Each chunk of split input gets a reproducer of its own: `a.mlir`, `a.2.mlir`, and so on."""
        self._written[path] += 1
        stem, extension = os.path.splitext(path)
        is_taken = self._written[path] > 1 and os.path.isfile(path) and not path.startswith("/dev/")
        return f"{stem}.{self._written[path]}{extension}" if is_taken else path

    def run(self, root: Operation, others: Sequence[Observer] = ()) -> None:
        observers = [*self.observers, *others]
        options, pipeline, verify_each = self.options, self.pipeline, self.options.verify_each
        if options.run_reproducer:
            stored, stored_verify_each = take_pipeline(root)
            verify_each &= stored_verify_each
            if options.pass_pipeline is None:
                pipeline = Pipeline(*stored.passes, *pipeline.passes, anchor=stored.anchor)
        if options.mlir_generate_reproducer:
            write_reproducer(root, pipeline, self._fresh(options.mlir_generate_reproducer), verify_each=verify_each)
        self.has_verified = verify_each
        if not (path := options.mlir_pass_pipeline_crash_reproducer):
            pipeline.run(root, verify=verify_each, observers=observers)
            return
        recorder = CrashRecorder(root, pipeline, is_local=options.mlir_pass_pipeline_local_reproducer)
        try:
            pipeline.run(root, verify=verify_each, observers=[recorder, *observers])
        except Exception:
            self.notices.append(recorder.write(self._fresh(path), verify_each=verify_each))
            raise


def _pipeline(options: Options) -> Pipeline:
    if options.pass_pipeline is not None:
        if options.passes:
            raise PassError("'-pass-pipeline' option can't be used with individual pass options")
        return parse_pipeline(options.pass_pipeline)
    return Pipeline(*[make_pass(kind, text or "") for name, text in options.passes if (kind := find_pass(name))])


def _checker(options: Options, console: Console) -> PassChecker | None:
    if not options.check_passes:
        return None
    from pyopt.cli.jobs.checks import pass_checker
    from pyopt.cli.messages import describe

    return pass_checker(options, lambda warning: console.write(describe(warning, colour=console.colour)))


def _named_passes(lists: tuple[str, ...], everything: bool) -> list[str] | None:
    """None is all of them."""
    names = comma_separated(lists)
    for name in names:
        if find_pass(name) is None:
            raise PassError(f"cannot dump the IR at '{name}', which is no pass{did_you_mean(name, pass_names())}")
    return None if everything else names


def _viewers(options: Options, console: Console) -> list[Observer]:
    viewers: list[Observer] = []
    is_verified = options.verify_each and not (options.verifier_off or options.run_reproducer)
    before = _named_passes(options.mlir_print_ir_before, options.mlir_print_ir_before_all)
    after = _named_passes(options.mlir_print_ir_after, options.mlir_print_ir_after_all)
    if before != [] or after != [] or options.mlir_print_ir_after_failure:
        from pyopt.workbench.logs.writing import Dumper

        viewers.append(
            Dumper(
                console.deliver,
                options.print_options,
                before,
                after,
                only_changes=options.mlir_print_ir_after_change,
                on_failure=options.mlir_print_ir_after_failure,
                module_scope=options.mlir_print_ir_module_scope,
                folder=options.mlir_print_ir_tree_dir,
                is_verified=is_verified,
            )
        )
    if options.diff:
        from pyopt.workbench.diffs.between_passes import Differ

        viewers.append(Differ(console.deliver, options.print_options, colour=console.colour, is_verified=is_verified))
    return viewers
