"""`--check-passes`, on a pipeline or on a log, and `--check-with`, as the user sees them."""

from __future__ import annotations

import gc
import shlex
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import Any

from pyopt.cli.console import Console
from pyopt.cli.files import FileError
from pyopt.cli.jobs.logs import Log
from pyopt.cli.jobs.runs import limits_of
from pyopt.cli.options import Options
from pyopt.cli.options.kinds import comma_separated
from pyopt.ir.diagnostics import Diagnostic, emit, listening
from pyopt.ir.operations import Operation
from pyopt.ir.source import Source
from pyopt.running.state import Limits
from pyopt.workbench.checking.comparer import TOLERANCE, Comparer
from pyopt.workbench.checking.dumps import LogChecker
from pyopt.workbench.checking.files import compare_files
from pyopt.workbench.checking.inputs import Inputs, Selection
from pyopt.workbench.checking.passes import PassChecker
from pyopt.workbench.checking.reports import Witness
from pyopt.workbench.checking.tracks import Tools
from pyopt.workbench.checking.versions import Version
from pyopt.workbench.logs.interludes import interludes

_GARBAGE = 1 << 18
"""The IR of old dumps is collected after this many bytes of the log, or after as many as its longest dump has."""


def _inputs(options: Options) -> Inputs | None:
    """Beside `--run`, they are only that run's."""
    return Inputs(options.input, options.input_seed) if options.input and options.run is None else None


def _settings(options: Options) -> dict[str, Any]:
    return {
        "first_seed": options.input_seed or 0,
        "runs": options.check_runs,
        "tolerance": TOLERANCE if options.check_tolerance is None else options.check_tolerance,
        "limits": limits_of(options),
        "inputs": _inputs(options),
        "engine": options.engine,
    }


def _selection(options: Options) -> Selection:
    return Selection(comma_separated(options.check_only), takes_entry=_inputs(options) is not None)


def _command(options: Options, path: str, kept: Sequence[tuple[str, str]], added: Sequence[tuple[str, str]]) -> str:
    """A command line that reads `path` as this one did, and has the `kept` and the `added` flags."""
    flags = [("load-dialect", file) for file in options.load_dialect] + [("I", folder) for folder in options.includes]
    flags += [("tblgen", program) for program in filter(None, [options.tblgen])]
    flags += [("load-pass-plugin", plugin) for plugin in options.load_pass_plugin]
    flags += [("carry-dialects", names) for names in options.carry_dialects]
    flags += [
        (f"run-max-{name}", str(n)) for name in Limits._fields if (n := options.values[f"run_max_{name}"]) is not None
    ]
    flags += [("engine", options.engine)] * (options.engine == "native")
    words = [f"--{name}={shlex.quote(text)}" for name, text in [*flags, *kept, *added]]
    return " ".join(["pyopt", shlex.quote(path), *words])


def _picked_dump(options: Options) -> list[tuple[str, str]]:
    return [("dump", options.dump)] if options.dump else []


def pass_checker(options: Options, warn: Callable[[Diagnostic], None]) -> PassChecker:
    repeat = partial(_command, options, options.input_path, _picked_dump(options))
    return PassChecker(warn, repeat, _selection(options), **_settings(options))


def check_files(root: Operation, other: Operation, pipeline: str | None, options: Options) -> str:
    """`pipeline` is that which made `root` of the input."""
    path, kept = options.check_with or "", _picked_dump(options) + ([("pass-pipeline", pipeline)] if pipeline else [])
    old = Witness(Version.of(root), "here", partial(_command, options, options.input_path, kept))
    new = Witness(Version.of(other), f"in {'<stdin>' if path == '-' else path}", partial(_command, options, path, []))
    return compare_files(old, new, Comparer(**_settings(options), is_foreign=True), _selection(options), emit)


def check_log(options: Options, console: Console, read: Callable[[Source], Operation]) -> str:
    with ExitStack() as cleanup:
        log, selection = Log(options.input_path, cleanup, console, rereads=True), _selection(options)
        if next(log.scan(), None) is None:
            raise FileError(f"pyopt: --check-passes needs a pass to check, or a log of passes\n{log.no_dumps()}")
        if selection.takes_entry and any(dump.target.symbol == "main" for dump in log.scan()):
            selection.names = ["main"]
        chosen = log.chosen(options.dump) if options.dump else []
        wanted = {dump.number for dump in chosen} or None
        tools = Tools(
            Comparer(**_settings(options), is_foreign=True, waives_corners=True),
            emit,
            partial(_command, options, options.input_path, []),
        )
        checker = LogChecker(log.stages(partial(_read_quietly, read)), selection, tools, wanted)
        garbage, limit = 0, _GARBAGE
        skipped = [each for each in interludes(log.scan(), log.body) if not (chosen and all(map(each.holds, chosen)))]
        for dump in islice(log.scan(), log.last_showing(chosen) if chosen else None):
            if interlude := next((each for each in skipped if each.holds(dump)), None):
                checker.pass_by(dump, interlude)
                continue
            console.status = f"checking dump {dump.number}{log.share_before(dump)}, of {dump.banner.name}"
            checker.see(dump, log.body(dump) if dump.is_whole else None)
            garbage, limit = garbage + dump.end - dump.start, max(limit, dump.end - dump.start)
            if garbage > limit:
                garbage = 0
                gc.collect()
        return checker.summary()


def _read_quietly(read: Callable[[Source], Operation], source: Source) -> Operation:
    """Each dump would repeat the warnings of the last. An op that is carried gets its own if a run reaches it."""
    with listening(lambda warning: None):
        return read(source)
