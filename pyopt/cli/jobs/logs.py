"""A pass log as the input: `--list-dumps`, `--dump`, `--diff` and `--bisect`, as the user sees them."""

from __future__ import annotations

import io
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import islice
from typing import IO, TYPE_CHECKING

from pyopt.cli.console import Console
from pyopt.cli.files import LOG_ADVICE, FileError, Output
from pyopt.cli.options import Options
from pyopt.inputs import source_of
from pyopt.ir.diagnostics import Diagnostic, did_you_mean, emit
from pyopt.ir.locations import FileLocation
from pyopt.ir.operations import Operation
from pyopt.ir.source import Source
from pyopt.ir.strings import from_bytes, harmless, to_bytes
from pyopt.syntax.reader.other_files import why_not_text
from pyopt.workbench.logs.folders import files_in
from pyopt.workbench.logs.reading import MODULE, Body, Dump, scan
from pyopt.workbench.printed_lines import symbol_of

Reader = Callable[[Source], Operation]

if TYPE_CHECKING:
    from pyopt.workbench.checking.stages import Stages
    from pyopt.workbench.logs.changes import Change


class Excerpt(Source):
    """The dump of a part of a module. `assemble` gives that module as the log then has it, from a way to read text."""

    assemble: Callable[[Reader], Operation]
    function: str | None = None
    """The name of the function that it is."""


def use_log(options: Options, console: Console, cleanup: ExitStack) -> Source | None:
    """The IR to go on with, or None after writing what was asked. `--diff` and `--bisect` leave other input alone."""
    log = Log(options.input_path, cleanup, console, rereads=not options.list_dumps)
    if not options.list_dumps:
        if options.dump and not (options.compares_dumps or options.bisects_dumps):
            return log.pick(options.dump, is_run=(options.run, options.check_with) != (None, None))
        if not options.dump and not log.dumps:
            return log.whole()
    with Output(options.output_path) as output:
        if options.bisects_dumps:
            output.write([log.bisect(options)])
        else:
            (log.write_list if options.list_dumps else log.write_diffs)(options.dump, output)
        output.commit()
    return None


def warn_of_log(whole: Source) -> None:
    """One dump under a comment is an ordinary input. Several, read as one module, are hardly ever meant."""
    dumps = list(islice(scan(io.BytesIO(to_bytes(whole.text)), whole.name), 2))
    if len(dumps) == 2 or (dumps and not (whole.line(dumps[0].line) or "").lstrip().startswith("//")):
        held = "several dumps" if len(dumps) == 2 else "a dump from a log"
        warning = Diagnostic("warning", f"this file holds {held}: {LOG_ADVICE}", source=whole)
        warning.location = warning.position = FileLocation(whole.name, dumps[-1].line, 1)
        emit(warning)


class Log:
    """A file, a pipe or a folder. What it opens is closed with `cleanup`."""

    def __init__(self, path: str, cleanup: ExitStack, console: Console, *, rereads: bool) -> None:
        self.name = "<stdin>" if path == "-" else path
        self.console = console
        self._file: IO[bytes] | None = None
        self._rereads = rereads
        console.status = f"reading {self.name}"
        if path != "-" and os.path.isdir(path):
            return
        with self._errors():
            self._file = cleanup.enter_context(open(0 if path == "-" else path, "rb"))  # noqa: SIM115
            if rereads and not (self._file.seekable() and self._file.tell() == 0):
                pipe, self._file = self._file, cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(pipe, self._file)
                self._file.seek(0)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise FileError(f"cannot open input file '{error.filename or self.name}': {error.strerror}") from None

    def scan(self) -> Iterator[Dump]:
        with self._errors():
            if self._file:
                yield from (_scan_between_reads if self._rereads else scan)(self._file, self.name)
                return
            count = 0
            for path in files_in(self.name):
                with open(path, "rb") as file:
                    for dump in scan(file, path, count + 1):
                        count += 1
                        yield dump

    @cached_property
    def dumps(self) -> list[Dump]:
        return list(self.scan())

    def whole(self) -> Source:
        """For an input that turns out to hold no dump."""
        if self._file is None:
            raise self.no_dumps()
        self._file.seek(0)
        return source_of(self._file.read(), self.name)

    def body(self, dump: Dump) -> Body:
        with self._errors():
            if self._file:
                return dump.read(self._file)
            with open(dump.path, "rb") as file:
                return dump.read(file)

    def no_dumps(self) -> FileError:
        start = b""
        if self._file and self._file.seekable():
            self._file.seek(0)
            start = self._file.read(512)
        usual = "a compiler writes them to standard error, with --mlir-print-ir-after-all"
        cause = why_not_text(from_bytes(start)) or usual
        return FileError(f"{self.name}: error: found no dump under a line '// -----// IR Dump ...': {cause}")

    def chosen(self, choice: str) -> list[Dump]:
        """The dumps that `--dump` names: `N`, `-N` from the end, or `PASS`, `PASS@symbol` or `@symbol`."""
        dumps = self.dumps
        if not dumps:
            raise self.no_dumps()
        if re.fullmatch(r"-?[0-9]{1,18}", choice):
            if not 0 < abs(number := int(choice)) <= len(dumps):
                raise FileError(f"{self.name}: error: there is no dump {number}: they go from 1 to {len(dumps)}")
            return [dumps[number - 1 if number > 0 else number]]
        name, _, symbol = choice.lstrip("-").partition("@")
        of_pass = [dump for dump in dumps if name in ("", dump.banner.name, dump.banner.title)]
        if not of_pass:
            hint = did_you_mean(name, list({dump.banner.name for dump in dumps})) or "; --list-dumps shows them"
            raise FileError(f"{self.name}: error: there is no dump of a pass '{name}'{hint}")
        if found := [dump for dump in of_pass if symbol_of(symbol) in ("", dump.target.symbol)]:
            return found
        hint = did_you_mean(f"@{symbol}", list({dump.target.reference for dump in of_pass}))
        raise FileError(f"{self.name}: error: there is no dump of @{symbol}{name and f' at {name}'}{hint}")

    def last_showing(self, chosen: Iterable[Dump]) -> int:
        """The number of the last dump that may show the work of their passes."""
        last = max(chosen, key=lambda dump: dump.number)
        return len(self.dumps) if last.banner.moment == "before" else last.number

    def write_list(self, choice: str | None, output: Output) -> None:
        dumps, count = self.scan() if choice is None else iter(self.chosen(choice)), 0
        while lines := [self._entry(dump) for dump in islice(dumps, 256)]:
            count += len(lines)
            self.console.pause()
            output.write(["".join(lines)])
        if not count:
            raise self.no_dumps()

    def _entry(self, dump: Dump) -> str:
        place = f"line {dump.line}" if self._file else dump.path.removeprefix(self.name).lstrip(os.sep)
        moment, name, *_ = dump.banner
        place += "" if dump.is_whole else ", cut off"
        return harmless(f"{dump.number:<5} {moment:6} {name:40} {dump.target!s:32} {place}\n")

    def pick(self, choice: str, *, is_run: bool = False) -> Source:
        """Of several, the last whole one after the pass, or else before it. One that `is_run` needs its module."""
        if re.fullmatch(r"[1-9][0-9]{0,17}", choice):
            self.dumps = list(islice(self.scan(), int(choice)))  # The rest of the log need not be read.
        found = self.chosen(choice)
        dump = max(found, key=lambda dump: (dump.is_whole, dump.banner.moment != "before", dump.number))
        if not dump.is_whole:
            earlier = [each.number for each in self.dumps[: dump.number] if each.is_whole]
            hint = f"; the last whole one before it is {earlier[-1]}" if earlier else ""
            raise FileError(f"{dump.path}:{dump.line}:1: error: dump {dump.number} is cut off{hint}")
        if len(found) > 1:
            others = "add --list-dumps to see the others"
            self._say(dump, f"note: of the {len(found)} dumps of {choice}, this is dump {dump.number}; {others}")
        if dump.banner.moment == "before" and not re.fullmatch(r"-?[0-9]+|@.*", choice):
            later = [each for each in self.dumps[dump.number :] if each.is_whole and dump.is_within(each)]
            hint = f"; dump {later[0].number} is the next to show it" if later else ""
            self._say(dump, f"note: this is the IR before {dump.banner.name}, of which the log has no result{hint}")
        body = self.body(dump)
        if dump.subject.op == MODULE and (body.is_root or not is_run):
            return Source(body.text, dump.path, body.first_line)
        source = (Excerpt if is_run else Source)(body.text, dump.path, body.first_line)
        source.is_excerpt = dump.subject.op != MODULE
        if isinstance(source, Excerpt):
            source.assemble = partial(self._assemble, dump)
            source.function = dump.subject.symbol if dump.subject.op.endswith("func") else None
        return source

    def _assemble(self, last: Dump, read: Reader) -> Operation:
        wholes = [dump for dump in self.dumps[: last.number] if dump.is_whole and dump.banner.moment != "failed"]
        roots = (dump.number for dump in reversed(wholes) if dump.subject.op == MODULE and self.body(dump).is_root)
        first = next(roots, 0)
        stages = self.stages(read, first)
        for dump in [dump for dump in wholes if first <= dump.number < last.number]:
            stages.advance(dump, self.body(dump))
        return stages.module_after(last, self.body(last))

    def stages(self, read: Reader, first: int = 0) -> Stages:
        """For the dumps from that number on."""
        from pyopt.workbench.checking.stages import Stages

        stages = Stages(read)
        modules = (dump for dump in self.scan() if dump.subject.op == MODULE and dump.is_whole)
        if not first and (module := next(modules, None)) and module.number > 1:
            stages.borrow(module, self.body(module))
        return stages

    def share_before(self, dump: Dump) -> str:
        """For the line of progress."""
        return f" ({100 * dump.start // os.fstat(self._file.fileno()).st_size}%)" if self._file else ""

    def _say(self, dump: Dump, message: str) -> None:
        self.console.write(harmless(f"{dump.path}:{dump.line}:1: {message}\n"))

    def bisect(self, options: Options) -> str:
        from pyopt.workbench.reduction.bisection import bisect_dumps
        from pyopt.workbench.reduction.probe import Probe

        chosen = self.dumps if options.dump is None else self.chosen(options.dump)
        self.console.status = "bisecting"
        probe = Probe(options.bisect or "", options.command_timeout)
        return harmless(bisect_dumps(self.dumps, [dump for dump in chosen if dump.is_whole], self.body, probe))

    def write_diffs(self, choice: str | None, output: Output) -> None:
        from pyopt.workbench.diffs.unified import diff_text
        from pyopt.workbench.logs.changes import History

        chosen = set(self.dumps if choice is None else self.chosen(choice))
        if not any(dump.is_whole for dump in self.dumps):
            raise FileError(f"{self.name}: error: no dump is whole: each is cut off, or its lines were altered")
        last = self.last_showing(chosen)
        history = History([dump for dump in self.dumps if dump.is_whole], self.body)
        colour, count = self.console.colour and output.is_terminal, 0
        for dump in self.dumps[:last]:
            self.console.status = f"comparing dump {dump.number} of {last}"
            if not dump.is_whole and dump in chosen:
                self._say(dump, f"warning: dump {dump.number} is cut off, and left out")
            for change in history.advance(dump, chosen.__contains__) if dump.is_whole else ():
                count += 1
                self.console.pause()
                output.write([diff_text(*_titles(change), change.lines, colour=colour)])
        if not count:
            self.console.write(f"{self.name}: note: no change to show; an op's first dump has nothing to differ from\n")


def _scan_between_reads(file: IO[bytes], name: str) -> Iterator[Dump]:
    """Others may move in the file meanwhile."""
    file.seek(0)
    for dump in scan(file, name):
        position = file.tell()
        yield dump
        file.seek(position)


def _titles(change: Change) -> tuple[str, str]:
    cause, old, new = change.cause, change.old, change.new
    if cause is None:
        return f"dump {old.number}" if old else "earlier dumps", f"dump {new.number}, after passes that left no dump"
    target = cause.target
    where = target.reference or ("" if target.op == MODULE else target.op)
    title = f"{cause.banner.name} on {where}" if where else cause.banner.name
    outcome = ", which failed" if cause.banner.moment == "failed" else ""
    return f"before {title}" + (f" (dump {old.number})" if old else ""), f"after {title}{outcome} (dump {new.number})"
