"""One run of the command: each chunk of the input is read, transformed and written."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable
from itertools import chain
from typing import TYPE_CHECKING

import click

from pyopt.cli.console import Console
from pyopt.cli.files import FileError, Output, read_input, split
from pyopt.cli.flags import Settings
from pyopt.definitions.registry import on_missing_dialect
from pyopt.ir.diagnostics import Diagnostic, PassError, PrintError, PyoptError, listening
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.source import Source
from pyopt.ir.verifier import verify
from pyopt.pipeline.plugins import load_installed_plugins
from pyopt.syntax.printer.op_printer import render
from pyopt.syntax.reader.files import read

if TYPE_CHECKING:
    from pyopt.cli.pipelines import Runner


class Session:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.console = Console()
        self.runner: Runner | None = None
        self.is_interrupted = False
        self.root: Operation | None = None
        """Held to the end, since freeing a large module takes time."""

    def run(self) -> int:
        settings = self.settings
        modes = [
            f"--{n}"
            for n in ("reduce", "bisect", "emit-filecheck", "view-symbol-graph")
            if getattr(settings, n.replace("-", "_"))
        ]
        if len(modes) > 1:
            raise click.UsageError(f"{modes[0]} and {modes[1]} cannot be used together")
        if settings.emit_bytecode:
            raise click.UsageError(
                "--emit-bytecode is not supported: pyopt writes only text, which mlir-opt can convert"
            )
        if settings.reduce or settings.split_input_file:  # These leave whole modules behind as garbage.
            gc.set_threshold(100_000)
            gc.enable()
        on_missing_dialect(lambda name: load_installed_plugins())
        try:
            with deep_recursion(), listening(self._report):
                succeeded = self._run()
        except FileError as error:
            self.console.write(f"{error}\n")
            succeeded = False
        finally:
            self.console.pause()
        if self.is_interrupted:
            raise KeyboardInterrupt
        return int(not succeeded)

    def _run(self) -> bool:
        settings = self.settings
        if settings.has_pipeline:
            from pyopt.cli.pipelines import Runner

            self.runner = Runner(settings, self.console)
        whole, succeeded = read_input(settings.input), True
        output = Output(settings.output)
        try:
            separator = f"{settings.output_split_marker}\n" if settings.output_split_marker else ""
            if settings.emit_filecheck:
                from pyopt.workbench import filecheck

                whole, separator = (
                    Source(filecheck.without_directives(whole.text), whole.name),
                    settings.split_input_file or "",
                )
                heading = [filecheck.run_line(settings.test_flags)]
            else:
                heading = []
            for index, source in enumerate(split(whole, settings.split_input_file)):
                texts, is_right = self._chunk(source)
                succeeded &= is_right
                self.console.pause()
                output.write(chain([separator] if index else heading if is_right else [], texts))
            if succeeded:
                output.commit()
        finally:
            output.discard()
        for report in self.runner.reports if self.runner else ():
            self.console.write(report())
        return succeeded

    def _chunk(self, source: Source) -> tuple[Iterable[str], bool]:
        """What to write, and whether all went as it should."""
        if not self.settings.verify_diagnostics:
            texts = self._attempt(source, self._report_or_raise, self._report)
            return self._finished(source, texts, is_right=texts is not None), texts is not None
        from pyopt.cli.expectations import Expectations

        expectations = Expectations(source, only_expected=self.settings.verify_diagnostics == "only-expected")
        texts = self._attempt(source, expectations.see, expectations.see)
        problems = list(expectations.finish())
        for problem in problems:
            self._report(problem)
        return self._finished(source, texts, is_right=not problems), not problems

    def _attempt(
        self, source: Source, listener: Callable[[Diagnostic], None], on_failure: Callable[[Diagnostic], None]
    ) -> Iterable[str] | None:
        try:
            with listening(listener):
                return self._transform(source)
        except PyoptError as error:
            on_failure(error.diagnostic)
            return None

    def _finished(self, source: Source, texts: Iterable[str] | None, *, is_right: bool) -> Iterable[str]:
        if not self.settings.emit_filecheck or not is_right:
            return texts or ()
        from pyopt.workbench.filecheck import check_lines

        return [
            source.text.rstrip("\n"),
            "\n\n",
            *check_lines("".join(texts or ())),
            "\n" * bool(self.settings.split_input_file),
        ]

    def _phase(self, name: str, status: str) -> None:
        self.console.status = status
        if self.runner:
            self.runner.begin(name)

    def _read(self, source: Source) -> Operation:
        settings = self.settings
        return read(
            source,
            implicit_module=not settings.no_implicit_module,
            allow_unregistered=settings.allow_unregistered_dialect,
        )

    def _transform(self, source: Source) -> Iterable[str]:
        settings = self.settings
        self._phase("Parser", f"reading {source.name}")
        root = self.root = self._read(source)
        self._phase("Rest", "starting")
        if settings.bisect and self.runner:
            from pyopt.cli.searches import run_bisection

            return [run_bisection(root, self.runner.pipeline, settings)]
        if self.runner:
            self.runner.run(root)
            if not settings.verify_each:
                verify(root)
        self._phase("Output", "writing")
        if settings.reduce:
            from pyopt.cli.searches import run_reduction

            text, self.is_interrupted = run_reduction(root, settings, self.console)
            return [text]
        if settings.view_symbol_graph:
            from pyopt.workbench.symbol_graph import symbol_graph

            return [symbol_graph(root)]
        if settings.verify_roundtrip and str(self._read(Source(text := str(root)))) != text:
            raise PrintError("the printed IR does not read back as the same", root)
        return chain(render(root, settings.print_options), ["\n" * (not settings.mlir_print_local_scope)])

    def _report(self, diagnostic: Diagnostic) -> None:
        from pyopt.cli.messages import describe

        self.console.write(
            describe(diagnostic, colour=self.console.colour, show_op=self.settings.mlir_print_op_on_diagnostic)
        )

    def _report_or_raise(self, diagnostic: Diagnostic) -> None:
        if diagnostic.severity == "error":
            raise PassError(diagnostic)
        self._report(diagnostic)
