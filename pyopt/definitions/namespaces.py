"""What a dialect has besides its ops: its settings, its hooks, and its types and attributes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NamedTuple

from pyopt.definitions.inlining import Inlining
from pyopt.definitions.shapes import Shapes
from pyopt.ir.attributes import Attribute
from pyopt.ir.opaque import OpaqueType
from pyopt.ir.operations import Operation
from pyopt.ir.types import Type


class Directive(NamedTuple):
    """What `custom<Name>(...)` does in a format.

    `rule` is a Lark expression. `read` gets its children, then each `ref(...)` or string argument, and returns
    the other arguments: one, or a tuple. `write(p, *arguments)` returns the text, or None if it cannot say them;
    `p` spells a type or an attribute, and `LINE_BREAK` starts a line.
    A `read` with the keyword parameter `count` is told how many to return.

    | Argument | From `read` | To `write` |
    |---|---|---|
    | Operands | What VALUE gave: one, None or a list | Text for each, in the same shape |
    | `type(...)` | A type, None or a list | The same |
    | A property | Its plain value, its attribute or None | Its plain value |
    | A region | What REGION gave, a `RegionTemplate` or None | A `RegionText`, or None if it is empty |
    | `attr-dict` | A dictionary or None | The attributes that the format does not otherwise write |
    """

    rule: str
    read: Callable[..., Any]
    write: Callable[..., str | None]
    only_places: bool = False
    """Whether `read` puts the numbers and strings of its text in place, and decides nothing by them."""


class Namespace:
    """In a `complete` dialect, an op that is not listed or does not fit its syntax is an error, and not carried.

    `grammar` is Lark text with the rules of irregular ops; pyopt's own dialects keep it in `grammar/`.
    With `keeps_generic`, the ops are written in generic form if the input had them only so, since `mlir-opt` reads
    no other form of them. With `generic_only` they have no other form, so nothing is assumed of text in another.

    A dialect that names its `package` is lazy: a format is checked when it is first used, and the modules `rules`,
    `semantics`, `encodings`, `costs` and `history` of that package are imported when something first needs them.
    """

    is_loaded = False
    """Whether it is from TableGen, which leaves some of each dialect to C++."""

    def __init__(
        self,
        name: str,
        *,
        complete: bool = False,
        grammar: str | None = None,
        keeps_names: bool = False,
        keeps_generic: bool = False,
        generic_only: bool = False,
        package: str | None = None,
    ) -> None:
        self.name = name
        self.complete = complete
        self.grammar = grammar
        self.keeps_generic = keeps_generic
        self.generic_only = generic_only
        self.package = package
        self.lazy = package is not None
        self.base: Namespace | None = None
        """The bundled dialect that this one adds to."""
        self._modules: dict[str, ModuleType | None] = {}
        self.keeps_names = keeps_names
        """Whether its ops with several results keep their names from the input, as its own tool would."""
        self.records: dict[str, Any] = {}
        """The classes of its types and attributes, by sigil and mnemonic: `!token`, `#dot`."""
        self.directives: dict[str, Directive] = {}
        self.find_op: Callable[[str], Any] | None = None
        """For a large table: describes the op with that mnemonic when it is first met, and gives its record or None."""
        self.find_record: Callable[[str], Any] | None = None
        """As `find_op`, for a key of `records`."""
        self.inlining: Inlining | None = None
        self.materialize: Callable[[Attribute, Type], Operation | None] | None = None
        """Makes the detached constant op for the result of a fold. By default `arith.constant` is used."""
        self.retype_constant: Callable[[Attribute, Type], Attribute] | None = None
        """If a constant op's attribute may have another type than its result: the constant that it stands for."""
        self.mend: Callable[[Operation], None] | None = None
        """Is given what a pass has changed, if the dialect's ops can become invalid through a change to others."""
        self.advise: Callable[[Operation], str | None] | None = None
        """What a user can do about an op of the dialect that a lowering has left."""
        self.watch: Callable[[Operation], AbstractContextManager[None]] | None = None
        """Encloses each pass, if it takes the IR before and after one to keep the meaning of the dialect's ops."""
        self.shapes: Shapes | None = None
        self.read_type: Callable[[OpaqueType], Type] | None = None
        """Checks or normalizes a type that has no record, as it is read. It may raise `Malformed`."""

    @property
    def is_bundled(self) -> bool:
        """Whether it comes with pyopt, and so is no plugin's."""
        return (self.package or "").startswith("pyopt.")

    @property
    def has_records(self) -> bool:
        return bool(self.records or self.find_record)

    def record(self, key: str) -> Any:
        """The class of the type `!mnemonic` or the attribute `#mnemonic`, or None if that is kept as text."""
        return self.records.get(key) or (self.find_record and self.find_record(key))

    def adapt_format(self, format_: Any) -> None:
        """Is given each `Format` of the dialect as that is first needed. It may change it, or raise its `fault`."""

    def load(self, part: str) -> ModuleType | None:
        """The module of that name in the dialect's package, if it has one."""
        if part not in self._modules:
            name = f"{self.package}.{part}"
            if self.package is not None and find_spec(name) is not None:
                self._modules[part] = import_module(name)
            else:
                self._modules[part] = self.base.load(part) if self.base else None
        return self._modules[part]

    def directive(
        self,
        name: str,
        rule: str,
        read: Callable[..., Any],
        write: Callable[..., str | None],
        *,
        only_places: bool = False,
    ) -> Directive:
        """Add `custom<name>` to the formats of this dialect: see `Directive`."""
        self.directives[name] = Directive(rule, read, write, only_places)
        return self.directives[name]
