"""The flags other than passes. `Settings` says what each means to the code, and `OPTIONS` to the user."""

from __future__ import annotations

from typing import Any

import click

from pyopt.syntax.printer.attribute_printer import PrintOptions

SPLIT_MARKER = "// -----"


class Settings:
    input: str
    output: str
    passes: tuple[str, ...]
    """Each pass flag, as `name` or `name=options`."""
    pass_pipeline: str | None
    split_input_file: str | None
    output_split_marker: str
    verify_diagnostics: str | None
    allow_unregistered_dialect: bool
    no_implicit_module: bool
    verify_each: bool
    verify_roundtrip: bool
    mlir_print_op_on_diagnostic: bool
    mlir_print_op_generic: bool
    mlir_print_debuginfo: bool
    mlir_print_local_scope: bool
    mlir_print_elementsattrs_with_hex_if_larger: int
    mlir_elide_elementsattrs_if_larger: int | None
    mlir_elide_resource_strings_if_larger: int | None
    keep_names: bool
    diff: bool
    mlir_print_ir_before: tuple[str, ...]
    mlir_print_ir_after: tuple[str, ...]
    mlir_print_ir_before_all: bool
    mlir_print_ir_after_all: bool
    mlir_print_ir_after_change: bool
    mlir_print_ir_after_failure: bool
    mlir_print_ir_module_scope: bool
    mlir_print_ir_tree_dir: str | None
    mlir_timing: bool
    mlir_pass_statistics: bool
    mlir_debug_counter: str | None
    dump_pass_pipeline: bool
    mlir_generate_reproducer: str | None
    run_reproducer: bool
    view_symbol_graph: bool
    emit_filecheck: bool
    emit_bytecode: bool
    reduce: str | None
    bisect: str | None
    command_timeout: float
    test_flags: list[str]
    """The words of the command line that the RUN line of a generated test repeats."""

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)
        hex_above = self.mlir_print_elementsattrs_with_hex_if_larger
        self.print_options = PrintOptions(
            generic=self.mlir_print_op_generic,
            debug_info=self.mlir_print_debuginfo,
            local_scope=self.mlir_print_local_scope,
            keep_names=self.keep_names,
            hex_above=None if hex_above < 0 else hex_above,
            elide_above=self.mlir_elide_elementsattrs_if_larger,
            elide_resources_above=self.mlir_elide_resource_strings_if_larger,
        )

    @property
    def has_pipeline(self) -> bool:
        """Whether the machinery of passes is needed. Loading it would be a large part of a short run."""
        reports = (self.mlir_timing, self.mlir_pass_statistics, self.dump_pass_pipeline, self.mlir_generate_reproducer)
        return self.pass_pipeline is not None or any((self.passes, self.run_reproducer, self.bisect, *reports))


def _switch(name: str, help: str | None = None, default: bool = False) -> click.Option:
    """A flag without `help` is left out of the short listing, and is described in docs/cli.md."""
    return click.Option([f"--{name}"], type=bool, default=default, metavar="", help=help, hidden=help is None)


def _value(name: str, metavar: str, help: str | None = None, **settings: Any) -> click.Option:
    return click.Option([f"--{name}"], metavar=metavar, help=help, hidden=help is None, **settings)


_COUNT = click.IntRange(min=0)
BARE_VALUES = {"split-input-file": SPLIT_MARKER, "verify-diagnostics": "all"}
"""What these flags mean without a value. They take one only after `=`."""
SHORT_NAMES = {"p": "pass-pipeline", "h": "help", "load-dialect-plugin": "load-pass-plugin"}

OPTIONS = [
    click.Option(["-o", "output"], metavar="FILE", default="-", type=click.Path(readable=False), help="Write here."),
    _value("pass-pipeline", "TEXT", "Passes, as in 'builtin.module(func.func(cse))'."),
    _value(
        "load-pass-plugin",
        "FILE",
        "Add the passes and dialects of a Python file.",
        multiple=True,
        type=click.Path(readable=False),
    ),
    _value("split-input-file", "", f"Treat the parts between '{SPLIT_MARKER}' separately."),
    _value("verify-diagnostics", "", "Check expected-error comments.", type=click.Choice(["all", "only-expected"])),
    _switch("mlir-print-op-generic", "Write the generic form."),
    _switch("mlir-print-debuginfo", "Write locations."),
    _switch("mlir-print-local-scope", "Write no aliases."),
    _value("mlir-elide-elementsattrs-if-larger", "N", "Leave out large constants.", type=_COUNT),
    _switch("keep-names", "Keep the input's value and block names."),
    _switch("diff", "Show what each pass changed."),
    _switch("mlir-print-ir-after-all", "Dump the IR after each pass."),
    _switch("mlir-timing", "Show where the time went."),
    _switch("mlir-pass-statistics", "Show what each pass counted."),
    _switch("view-symbol-graph", "Write who references whom, as Graphviz DOT."),
    _switch("emit-filecheck", "Write the input as a lit test of these flags."),
    _value("reduce", "'CMD {}'", "Shrink the input while the command exits with 0."),
    _value("bisect", "'CMD {}'", "Name the first pass after which the command fails."),
    _value(
        "command-timeout",
        "SECONDS",
        "The limit for each run of that command (60).",
        default=60.0,
        type=click.FloatRange(0, 1e6, min_open=True),
    ),
    _value(
        "completion",
        "SHELL",
        "Write the completion script for bash, zsh or fish.",
        type=click.Choice(["bash", "zsh", "fish"]),
    ),
    _switch("list-passes", "List the passes, with their options."),
    _switch("show-dialects", "List the dialects that pyopt knows something of."),
    _switch("version", "Show the version."),
    _switch("help-hidden", "List mlir-opt's other flags too."),
    _switch("help", "Show this."),
    _value("passes", "", multiple=True),
    _value("output-split-marker", "TEXT", default=SPLIT_MARKER),
    _switch("allow-unregistered-dialect", default=True),
    _switch("no-implicit-module"),
    _switch("verify-each", default=True),
    _switch("verify-roundtrip"),
    _switch("mlir-print-op-on-diagnostic", default=True),
    _value("mlir-print-elementsattrs-with-hex-if-larger", "N", default=100, type=int),
    _value("mlir-elide-resource-strings-if-larger", "N", type=_COUNT),
    *[_value(f"mlir-print-ir-{moment}", "PASS", multiple=True) for moment in ("before", "after")],
    *[_switch(f"mlir-print-ir-{name}") for name in ("before-all", "after-change", "after-failure", "module-scope")],
    _value("mlir-print-ir-tree-dir", "FOLDER"),
    _value("mlir-debug-counter", "TEXT"),
    _switch("dump-pass-pipeline"),
    _value("mlir-generate-reproducer", "FILE"),
    _switch("run-reproducer"),
    _switch("emit-bytecode"),
    # These change nothing in pyopt.
    _switch("mlir-disable-threading"),
    _switch("mlir-print-assume-verified"),
    *[_value(f"mlir-{report}-display", "STYLE") for report in ("timing", "pass-statistics")],
]
