"""The program as a log shows it after each dump.

A pass on a module dumps all of it, and a pass on a function only that. Such a dump stands in for its function, inside
the last module, so that it costs time in proportion to its own size.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from pyopt.analysis.equivalence import structure
from pyopt.analysis.verifier import verify
from pyopt.ir.diagnostics import Diagnostic, PyoptError, VerifyError
from pyopt.ir.elements import Resource
from pyopt.ir.operations import Operation
from pyopt.ir.source import Source
from pyopt.ir.strings import to_bytes
from pyopt.ir.symbols import symbol_name, symbol_refs
from pyopt.running.functions import Path, is_function
from pyopt.running.meanings import INITIALIZER
from pyopt.syntax.reader.files import new_module
from pyopt.workbench.checking.changes import Users, affected
from pyopt.workbench.checking.versions import (
    Index,
    Version,
    assembled,
    functions_of,
    path_of,
    put_in_place,
    twins_in_copy,
)
from pyopt.workbench.logs.reading import MODULE, Body, Dump
from pyopt.workbench.printed_lines import Subject


class Stage(NamedTuple):
    version: Version
    dump: Dump
    shown: frozenset[Path] | None
    """If the module is not up to date, the only functions in it that are."""

    def is_sure_of(self, path: Path) -> bool:
        """Whether the log has shown that function, and all that it calls, as they are at this point."""
        shown = self.shown
        return shown is None or all(path_of(op) in shown for op in self.version.reach(path) if is_function(op))

    def flaw(self) -> Diagnostic | None:
        """Why its parts do not fit each other, as when the log lacks the dump of a pass that changed several."""
        if self.shown is not None or not self.version.stand_ins:
            return None
        try:
            verify(self.version.assembled())
        except VerifyError as error:
            return error.diagnostic
        return None


class Step(NamedTuple):
    """What one dump has changed."""

    own: list[Path]
    """The functions that differ themselves."""
    touched: list[Path]
    """Those, and the functions that refer to anything that differs, or are gone."""
    shown: Sequence[Path] = ()
    """The functions in the dump."""
    trouble: Diagnostic | None = None
    """Why the dump could not be used. It may have changed what is `touched`."""


class _Places:
    """Finds the op of a module that a dump shows."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._ops: defaultdict[str | None, list[Operation]] = defaultdict(list)
        holders = [index.root]
        for holder in holders:
            for op in [op for region in holder.regions for op in region.ops()]:
                self.add(op)
                if op.regions and not is_function(op):
                    holders.append(op)

    @cached_property
    def users(self) -> Users:
        return Users(self._index.root, self._index.symbols)

    @cached_property
    def loading(self) -> set[Operation]:
        """What the initializers refer to. It may bear on any function."""
        starts = [op for op in self._ops.get(None, ()) if op.definition.meaning is INITIALIZER]
        return {symbol for op in starts for symbol in self._index.reach(op, {})}

    def add(self, op: Operation) -> None:
        if op.regions or symbol_name(op) is not None:
            self._ops[symbol_name(op)].append(op)

    def named(self, subject: Subject) -> list[Operation]:
        """Those of its kind, or else of any kind with a region, since a lowering changes that."""
        namesakes = self._ops.get(subject.symbol or None, [])
        alike = [op for op in namesakes if op.name == subject.op]
        return alike or [op for op in namesakes if subject.symbol and op.definition.is_function]

    def holder_of(self, module: Operation) -> Operation | None:
        """The module that has most of the same symbols."""
        names = [name for name in map(symbol_name, module.body) if name is not None]
        holders = [op.parent_op for name in names for op in self._ops.get(name, ())]
        counts = Counter([op for op in holders if op and op.name == MODULE and symbol_name(op) == symbol_name(module)])
        return max(counts, key=counts.__getitem__, default=None)


class Stages:
    """Is shown the dumps of a log in order. `read` makes a module of text."""

    def __init__(self, read: Callable[[Source], Operation]) -> None:
        self._read = read
        self.current: Stage | None = None
        self._weights: tuple[bytes, dict[str, Resource]] = b"", {}
        """The digest of the last text that had resources, and those."""
        self._reset(new_module(Source("")), frozenset())

    def _reset(self, root: Operation, shown: frozenset[Path] | None) -> None:
        self._version, self._shown = Version.of(root), shown
        self._places = _Places(self._version.index)
        self._functions: dict[bytes, Operation] = {}
        self._holders: dict[bytes, Operation] = {}
        """With `_functions`, the ops as they stand, by the digests of the texts that showed them so."""
        self._digests: dict[Operation, bytes] = {}

    def borrow(self, dump: Dump, body: Body) -> None:
        """Take the globals, callees and weights of the first functions from a later dump of their module."""
        with suppress(PyoptError):
            self._reset(self._parsed(dump, body), frozenset())

    def outdate(self) -> None:
        """A pass on the module has begun, whose result the log may show only function by function."""
        self._shown = frozenset()

    def is_called(self, path: Path) -> bool:
        return self._places.users.has_any(self._version.index.functions[path])

    def advance(self, dump: Dump, body: Body) -> Step:
        digest = sha256(to_bytes(body.text)).digest()
        if known := self._functions.get(digest) or self._holders.get(digest):
            step = self._show(known, Step([], []))
        else:
            try:
                step = self._take(dump, body, digest)
            except PyoptError as error:
                return self.step_over(dump, error.diagnostic, is_root=body.is_root)
        self.current = Stage(self._version, dump, self._shown)
        return step

    def module_after(self, dump: Dump, body: Body) -> Operation:
        """For the last dump. If the module is not up to date, it may lack symbols that it refers to."""
        self._take(dump, body, b"")
        root = self._version.assembled()
        if root.source and self._shown is not None:
            root.source.is_excerpt = True
        return root

    def step_over(self, dump: Dump, trouble: Diagnostic, *, is_root: bool = False) -> Step:
        paths, twins = self._version.index.functions, [] if is_root else self._places.named(dump.subject)
        if dump.subject.op in (MODULE, "") and not twins:
            self.outdate()
            return Step([], list(paths), trouble=trouble)
        hidden = [op for twin in twins for op in twin.walk()]
        if doubted := {path_of(op) for op in filter(is_function, hidden)} & paths.keys():
            self._shown = (frozenset(paths) if self._shown is None else self._shown) - doubted
        return Step([], self._touched(hidden), trouble=trouble)

    # Reading

    def _parsed(self, dump: Dump, body: Body) -> Operation:
        """Resources that are as before are not read again, and so the constants that name them stay the same."""
        locations, mark, resources = body.trailer.partition("{-#")
        digest = sha256(to_bytes(resources)).digest()
        is_lent = not mark or digest == self._weights[0]
        source = Source(body._replace(trailer=locations).text if is_lent else body.text, dump.path, body.first_line)
        source.is_excerpt = dump.subject.op != MODULE
        source.resources |= self._weights[1] if is_lent else {}
        root = self._read(source)
        self._weights = self._weights[0] if is_lent else digest, source.resources
        return root

    def _take(self, dump: Dump, body: Body, digest: bytes) -> Step:
        op = self._parsed(dump, body)
        if dump.subject.op != MODULE:
            op = next(iter(op.body))
            op.detach()
        twin, is_named = self._twin(op, dump, body), symbol_name(op) is not None
        if twin is self._version.index.root:
            place, step = op, self._change(op, None)
        elif twin is None and is_named and (is_function(op) or not any(region.blocks for region in op.regions)):
            place, step = op, self._add(op)
        elif twin and is_named and is_function(op) and is_function(twin) and twin not in self._places.loading:
            place, step = twin, self._stand_in(op, twin)
        elif twin and self._stands_as(twin, op):
            place, step = twin, Step([], [])
        else:
            place, step = op, self._replace(op, twin)
        if len(self._places.named(dump.subject)) <= 1 or place is self._version.index.root:
            self._remember(place, digest)
        return self._show(place, step)

    def _remember(self, op: Operation, digest: bytes) -> None:
        known = self._functions if is_function(op) else self._holders
        known.pop(self._digests.get(op, b""), None)
        known[digest], self._digests[op] = op, digest

    def _twin(self, op: Operation, dump: Dump, body: Body) -> Operation | None:
        """The op that the dump is a later version of."""
        twins, root = self._places.named(dump.subject), self._version.index.root
        if op.name == MODULE and (holder := root if body.is_root or not twins else self._places.holder_of(op)):
            return holder
        if len(twins) > 1:
            equal = [twin for twin in twins if self._stands_as(twin, op)]
            twins = equal[:1] or (twins if dump.subject.symbol else _most_alike(op, twins))
        if len(twins) > 1:
            raise PyoptError(dump.warning(f"the log does not tell which of {len(twins)} such ops it shows"))
        return twins[0] if twins else None

    def _stands_as(self, twin: Operation, op: Operation) -> bool:
        stand_ins = self._version.stand_ins
        if twin not in stand_ins and any(inner in stand_ins for inner in twin.walk()):
            twin = assembled(twin, stand_ins)
        return structure(stand_ins.get(twin, twin)) == structure(op)

    # Changing

    def _show(self, op: Operation, step: Step) -> Step:
        functions = self._version.index.functions
        if op is self._version.index.root:
            self._shown = None
            return step._replace(shown=list(functions))
        paths = [path_of(inner) for inner in ([op] if is_function(op) else filter(is_function, op.walk()))]
        if self._shown is not None and not self._shown.issuperset(paths):
            self._shown = self._shown.union(paths)
        return step._replace(shown=[path for path in paths if path in functions])

    def _touched(self, changed: Sequence[Operation]) -> list[Path]:
        functions = self._version.index.functions
        paths = {op: path_of(op) for op in self._places.users.at_any_distance(changed) if is_function(op)}
        return [path for op, path in paths.items() if functions.get(path) is op]

    def _add(self, symbol: Operation) -> Step:
        users = self._places.users
        self._version.index.add(symbol)
        self._places.add(symbol)
        users.define(symbol)
        return self._use(symbol, symbol)

    def _stand_in(self, function: Operation, twin: Operation) -> Step:
        if self._stands_as(twin, function):
            return Step([], [])
        function.block = twin.block
        self._functions.pop(self._digests.get(twin, b""), None)
        return self._use(function, twin)

    def _use(self, function: Operation, twin: Operation) -> Step:
        self._version = self._version.replacing(twin, function)
        self._places.users.add(twin, function)
        self._holders.clear()
        touched = self._touched([twin])
        return Step([path for path in touched[:1] if path == path_of(twin)], touched)

    def _replace(self, op: Operation, twin: Operation | None) -> Step:
        """For a declaration, an initializer or a function that one calls, or an op that holds functions."""
        twins = twins_in_copy(self._version.index.root, self._version.stand_ins)
        root = twins[self._version.index.root]
        if twin:
            put_in_place(op, twins[twin])
        else:
            root.body.append(op)
        return self._change(root, self._shown)

    def _change(self, new: Operation, shown: frozenset[Path] | None) -> Step:
        old = self._version.assembled()
        olds, ops = functions_of(old), affected(old, new)
        self._reset(new, shown)
        news = self._version.index.functions
        touched = [path for path in olds if path in news and olds[path] in ops]
        own = [path for path in touched if structure(olds[path]) != structure(news[path])]
        return Step(own, list(dict.fromkeys([*own, *touched, *[path for path in olds if path not in news]])))


def _most_alike(op: Operation, twins: list[Operation]) -> list[Operation]:
    """An op without a name, such as an initializer, is known by the symbols that it refers to."""
    own, *others = [{ref for inner in each.walk() for ref in symbol_refs(inner)} for each in (op, *twins)]
    scores = [len(own & refs) / (len(own | refs) or 1) for refs in others]
    return [twin for twin, score in zip(twins, scores, strict=True) if score == max(scores)]
