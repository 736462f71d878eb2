"""Builds the pipeline that the flags ask for, and those who watch it. Imported only if there is one."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.cli.console import Console
from pyopt.cli.files import Output
from pyopt.cli.flags import comma_separated
from pyopt.cli.settings import Settings
from pyopt.ir.diagnostics import PassError, did_you_mean
from pyopt.ir.operations import Operation
from pyopt.ir.strings import quote, unquote
from pyopt.pipeline.manager import Observer, Pipeline
from pyopt.pipeline.options import make_pass
from pyopt.pipeline.passes import Pass
from pyopt.pipeline.registry import find_pass, pass_names
from pyopt.pipeline.text import parse_pipeline
from pyopt.syntax.printer.attribute_printer import PrintOptions
from pyopt.syntax.printer.op_printer import render

_EXTERNAL, _REPRODUCER = "external_resources", "mlir_reproducer"


class Runner(Observer):
    def __init__(self, settings: Settings, console: Console) -> None:
        self.settings = settings
        self.console = console
        self.pipeline = _pipeline(settings)
        self.observers: list[Observer] = [self, *settings.watch_passes(console), *_viewers(settings, console)]
        self.reports: list[Callable[[], str]] = []
        self.begin: Callable[[str], None] = lambda phase: None
        """Tells `--mlir-timing` of the phases other than passes."""
        if settings.mlir_timing or settings.mlir_pass_statistics or settings.mlir_debug_counter:
            self._add_reports()
        if settings.dump_pass_pipeline:
            text = _anchored(self.pipeline).spell("\n", "  ")
            console.write(f"Pass Manager with {len(self.pipeline.passes)} passes:\n{text}\n\n")

    def _add_reports(self) -> None:
        from pyopt.workbench.reports import PassCounter, Statistics, Timing

        if self.settings.mlir_debug_counter:
            self.observers.append(PassCounter(self.settings.mlir_debug_counter))
        if self.settings.mlir_pass_statistics:
            self.observers.append(statistics := Statistics())
            self.reports.append(statistics.report)
        if self.settings.mlir_timing:
            self.observers.append(timing := Timing())
            self.reports.append(timing.report)
            self.begin = timing.begin

    def before(self, pass_: Pass, op: Operation) -> None:
        self.console.status = f"running {pass_.name}"

    def run(self, root: Operation) -> None:
        settings, pipeline = self.settings, self.pipeline
        stored = root.source.foreign_resources.get(_EXTERNAL, {}) if root.source else {}
        if settings.run_reproducer:
            if "pipeline" not in stored.get(_REPRODUCER, {}):
                raise PassError("--run-reproducer needs an input with an 'mlir_reproducer' resource", root)
            pipeline = parse_pipeline(unquote(stored.pop(_REPRODUCER)["pipeline"]))
        if settings.mlir_generate_reproducer:
            self._write_reproducer(root, pipeline, settings.mlir_generate_reproducer)
        pipeline.run(root, verify=settings.verify_each, observers=self.observers)

    def _write_reproducer(self, root: Operation, pipeline: Pipeline, path: str) -> None:
        assert root.source is not None
        stored = root.source.foreign_resources.setdefault(_EXTERNAL, {})
        verify_each = str(self.settings.verify_each).lower()
        stored[_REPRODUCER] = {
            "pipeline": quote(str(_anchored(pipeline))),
            "disable_threading": "true",
            "verify_each": verify_each,
        }
        try:
            with Output(path) as output:
                output.write(render(root, PrintOptions(debug_info=True)))
                output.commit()
        finally:
            del stored[_REPRODUCER]


def _anchored(pipeline: Pipeline) -> Pipeline:
    return pipeline if pipeline.anchor != "any" else Pipeline(*pipeline.passes, anchor="builtin.module")


def _pipeline(settings: Settings) -> Pipeline:
    if settings.pass_pipeline is not None:
        if settings.passes:
            raise PassError("'-pass-pipeline' option can't be used with individual pass options")
        return parse_pipeline(settings.pass_pipeline)
    return Pipeline(*[make_pass(kind, options) for name, options in settings.passes if (kind := find_pass(name))])


def _named_passes(lists: tuple[str, ...], everything: bool) -> list[str]:
    names = comma_separated(lists)
    for name in names:
        if name not in pass_names():
            raise PassError(f"cannot dump the IR at '{name}', which is no pass{did_you_mean(name, pass_names())}")
    return pass_names() if everything else names


def _viewers(settings: Settings, console: Console) -> list[Observer]:
    viewers: list[Observer] = []
    before = _named_passes(settings.mlir_print_ir_before, settings.mlir_print_ir_before_all)
    after = _named_passes(settings.mlir_print_ir_after, settings.mlir_print_ir_after_all)
    if before or after or settings.mlir_print_ir_after_failure:
        from pyopt.workbench.dumps import Dumper

        viewers.append(
            Dumper(
                console.write,
                settings.print_options,
                before,
                after,
                only_changes=settings.mlir_print_ir_after_change,
                on_failure=settings.mlir_print_ir_after_failure,
                module_scope=settings.mlir_print_ir_module_scope,
                folder=settings.mlir_print_ir_tree_dir,
            )
        )
    if settings.diff:
        from pyopt.workbench.diff import Differ

        viewers.append(Differ(console.write, settings.print_options, colour=console.colour))
    return viewers
