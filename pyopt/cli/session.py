"""One run of the command: each chunk of the input is read, transformed and written."""

from __future__ import annotations

import gc
from collections.abc import Callable
from contextlib import ExitStack
from itertools import chain
from typing import TYPE_CHECKING

from click import UsageError

from pyopt.analysis.verifier import checking_signatures_once, verify
from pyopt.cli.console import Console
from pyopt.cli.files import FileError, Output, Pieces, read_input, split
from pyopt.cli.options import FLAGS, Options
from pyopt.cli.options.kinds import comma_separated
from pyopt.inputs import Bytecode, read_source, source_of
from pyopt.ir.diagnostics import Diagnostic, PassError, PrintError, PyoptError, VerifyError, listening
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.source import Source
from pyopt.ir.strings import harmless
from pyopt.syntax.printer.op_printer import is_valid, render

if TYPE_CHECKING:
    from pyopt.cli.jobs.comparisons import Comparison
    from pyopt.cli.jobs.logs import Excerpt
    from pyopt.cli.jobs.pipelines import Runner
    from pyopt.pipeline.manager import Observer

_START_OF_A_LOG = 1 << 20
"""An input with no banner in this many characters is not searched further."""
_NEED_VALID_IR = [FLAGS[name] for name in ("run", "check-passes", "check-with", "reduce", "bisect", "emit-llvm")]


class Session:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.console = Console()
        self.runner: Runner | None = None
        self.comparison: Comparison | None = None
        self.excerpt: Excerpt | None = None
        self.files = ExitStack()
        self.is_interrupted = False
        self.root: Operation | None = None
        """Held to the end, since freeing a large module takes time."""

    def run(self) -> int:
        options = self.options
        if options.reduce or options.split_input_file or options.is_checking:  # These leave much garbage behind.
            gc.set_threshold(300_000 if options.is_checking else 100_000)  # A check also keeps more alive.
            gc.enable()
        try:
            with deep_recursion(), listening(self._report), self.files:
                succeeded = self._run()
        except FileError as error:
            self.console.write(f"{harmless(str(error))}\n")
            succeeded = False
        finally:
            self.console.pause()
        if self.is_interrupted:
            raise KeyboardInterrupt
        return int(not succeeded)

    def _run(self) -> bool:
        options = self.options
        if options.has_pipeline:
            from pyopt.cli.jobs.pipelines import Runner

            self.runner = Runner(options, self.console)
        if options.mlir_pass_pipeline_local_reproducer and not options.mlir_pass_pipeline_crash_reproducer:
            self.console.write("pyopt: warning: a local reproducer needs --mlir-pass-pipeline-crash-reproducer\n")
        if options.checks_dumps:
            return self._check_log()
        if (whole := self._input()) is None:
            return True
        with Output(options.output_path) as output:
            self._check_bytecode(whole, output)
            if options.other_file is not None:
                from pyopt.cli.jobs.comparisons import Comparison

                self.comparison = Comparison(options, whole, colour=self.console.colour and output.is_terminal)
            succeeded = self._write_chunks(whole, output)
            if succeeded:
                output.commit()
        for report in self.runner.reports if self.runner else ():
            self.console.deliver(report())
        return succeeded and not (self.comparison and self.comparison.differs)

    def _check_log(self) -> bool:
        from pyopt.cli.jobs.checks import check_log

        path = self.options.input_path
        try:
            summary = check_log(self.options, self.console, self._read)
        except PyoptError as error:
            if error.diagnostic.position is None:
                raise FileError(f"{'<stdin>' if path == '-' else path}: error: {error.message}") from None
            self._report(error.diagnostic)
            return False
        self.console.deliver(f"--check-passes: {summary}\n")
        return True

    def _input(self) -> Source | None:
        """None if it is a pass log, and all that was asked of it has been written."""
        options = self.options
        if options.list_dumps or options.dump or options.compares_dumps or options.bisects_dumps:
            from pyopt.cli.jobs.logs import Excerpt, use_log

            source = use_log(options, self.console, self.files)
            self.excerpt = source if isinstance(source, Excerpt) else None
            return source
        whole = read_input(options.input_path)
        if not options.split_input_file and whole.text.find("Dump", 0, _START_OF_A_LOG) >= 0:
            from pyopt.cli.jobs.logs import warn_of_log

            warn_of_log(whole)
        return whole

    def _check_bytecode(self, whole: Source, output: Output) -> None:
        options = self.options
        if options.emit_filecheck and isinstance(whole, Bytecode):
            raise UsageError("--emit-filecheck needs text; convert the input with `pyopt FILE -o FILE.mlir`")
        if not options.emit_bytecode:
            return
        if output.is_terminal:
            raise UsageError("bytecode is not written to a terminal; name a file with -o, or use a pipe")
        if options.split_input_file and options.split_input_file in whole.text:
            raise UsageError("--emit-bytecode writes one module, and the input splits into several")

    def _write_chunks(self, whole: Source, output: Output) -> bool:
        options = self.options
        heading, separator = "", f"{options.output_split_marker}\n" if options.output_split_marker else ""
        if self.comparison and (options.diff_with is not None or options.output_path == "-"):
            separator = ""
        if options.emit_filecheck:
            from pyopt.cli.jobs import lit_tests

            whole, heading = lit_tests.test_input(whole), lit_tests.heading(options)
            separator = options.split_input_file or ""
        succeeded = True
        for index, source in enumerate(split(whole, options.split_input_file)):
            if self.comparison:
                self.comparison.advance()
            pieces, is_right = self._chunk(source)
            if options.emit_filecheck and is_right:
                pieces = lit_tests.with_checks(source, pieces, options)
            succeeded &= is_right
            self.console.pause()
            output.write(chain([separator] if index else [heading] if is_right else [], pieces))
        return succeeded

    def _chunk(self, source: Source) -> tuple[Pieces, bool]:
        """What to write, and whether all went as it should."""
        if not self.options.verify_diagnostics:
            pieces = self._attempt(source, self._report_or_raise, self._report)
            return pieces or (), pieces is not None
        from pyopt.cli.jobs.expectations import Expectations

        expectations = Expectations(source, only_expected=self.options.verify_diagnostics == "only-expected")
        pieces = self._attempt(source, expectations.see, expectations.see)
        problems = list(expectations.finish())
        for problem in problems:
            self._report(problem)
        return pieces or (), not problems

    def _attempt(
        self, source: Source, listener: Callable[[Diagnostic], None], on_failure: Callable[[Diagnostic], None]
    ) -> Pieces | None:
        try:
            with listening(listener), checking_signatures_once():
                return self._transform(source)
        except PyoptError as error:
            on_failure(error.diagnostic)
            return None
        finally:
            while self.runner and self.runner.notices:
                on_failure(self.runner.notices.pop())

    def _phase(self, name: str, status: str) -> None:
        self.console.status = status
        if self.runner:
            self.runner.begin(name)

    def _read(self, source: Source) -> Operation:
        options = self.options
        return read_source(
            source,
            verify=not options.verifier_off,
            implicit_module=not options.no_implicit_module,
            allow_unregistered=options.allow_unregistered_dialect,
            carry_dialects=comma_separated(options.carry_dialects),
        )

    def _transform(self, source: Source) -> Pieces:
        options = self.options
        self._phase("Parser", f"reading {source.name}")
        root = self.root = self.excerpt.assemble(self._read) if self.excerpt else self._read(source)
        self._phase("Rest", "starting")
        if options.verifier_off:
            try:
                verify(root)
            except VerifyError as flaw:
                return self._process_invalid(root, flaw)
        return self._process(root)

    def _process_invalid(self, root: Operation, flaw: VerifyError) -> Pieces:
        """Passes count on valid IR, so one that breaks down on other IR is not to blame."""
        options = self.options
        if needy := options.given(_NEED_VALID_IR):
            raise flaw.note(f"{needy[0].spelling} needs valid IR")
        try:
            return self._process(root)
        except (PyoptError, FileError, OSError):
            raise
        except Exception as error:
            cause = " ".join([type(error).__name__, *getattr(error, "__notes__", ())])
            raise flaw.note(f"with the verifier off, this led to {cause}") from None

    def _process(self, root: Operation) -> Pieces:
        options = self.options
        if options.bisect and self.runner:
            from pyopt.cli.jobs.searches import run_bisection

            return [run_bisection(root, self.runner.pipeline, options)]
        if options.run is not None:
            from pyopt.cli.jobs.runs import BufferSignatures, run_entry

            self._run_passes(root, earlier := BufferSignatures())
            self.console.status = "running"
            return run_entry(root, options, earlier, self.excerpt.function if self.excerpt else None)
        self._run_passes(root)
        if self.comparison and options.check_with is not None:
            from pyopt.cli.jobs.checks import check_files

            self.console.status = "comparing"
            other, pipeline = self._read(self.comparison.chunk), self.runner.spell() if self.runner else None
            summary = check_files(root, other, pipeline, options)
            self.console.deliver(f"--check-with: {summary}\n")
            if options.output_path == "-":
                return ()
        self._phase("Output", "writing")
        return self._output(root)

    def _run_passes(self, root: Operation, *observers: Observer) -> None:
        if self.runner is None:
            return
        self.runner.run(root, observers)
        if not (self.runner.has_verified or self.options.verifier_off):
            verify(root)
        is_blank = self.options.split_input_file and not any(True for region in root.regions for _ in region.ops())
        if self.runner.checker and not is_blank:
            self.console.deliver(f"--check-passes: {self.runner.checker.summary()}\n")

    def _output(self, root: Operation) -> Pieces:
        options = self.options
        if options.reduce:
            from pyopt.cli.jobs.searches import run_reduction

            text, self.is_interrupted = run_reduction(root, options, self.console)
            return [text]
        if options.view_symbol_graph:
            from pyopt.workbench.graphs.symbol_graph import symbol_graph

            return [symbol_graph(root)]
        if self.comparison and options.diff_with is not None:
            return [self.comparison.text(root, self._read(self.comparison.chunk))]
        if options.emit_bytecode:
            return self._bytecode(root)
        if options.emit_llvm:
            from pyopt.conversions.llvm_ir import render_llvm_ir

            return render_llvm_ir(root)
        if options.verify_roundtrip and str(self._read(Source(text := str(root)))) != text:
            raise PrintError("the printed IR does not read back as the same", root)
        pieces = render(root, options.print_options, valid=not options.verifier_off or is_valid(root))
        return chain(pieces, [] if options.mlir_print_local_scope else ["\n"])

    def _bytecode(self, root: Operation) -> Pieces:
        from pyopt.bytecode.wire import NEWEST
        from pyopt.bytecode.writer import render_bytecode

        version = self.options.emit_bytecode_version
        pieces = render_bytecode(root, NEWEST if version is None else version)
        if self.options.verify_roundtrip and str(self._read(source_of(b"".join(pieces), "<output>"))) != str(root):
            raise PrintError("the bytecode does not read back as the same IR", root)
        return pieces

    def _report(self, diagnostic: Diagnostic) -> None:
        from pyopt.cli.messages import describe

        options = self.options
        if options.shows(diagnostic.severity):
            show_op, with_notes = options.mlir_print_op_on_diagnostic, options.shows("note")
            self.console.write(describe(diagnostic, colour=self.console.colour, show_op=show_op, with_notes=with_notes))

    def _report_or_raise(self, diagnostic: Diagnostic) -> None:
        if diagnostic.severity == "error":
            raise PassError(diagnostic)
        self._report(diagnostic)
