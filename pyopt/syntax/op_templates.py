"""What reading an op's syntax yields: the op, with slots in place of its values and regions.

A template holds no value names, so one template serves every statement of the same shape.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Final

from pyopt.definitions.ops import OpDef
from pyopt.ir.attributes import NO_ATTRIBUTES, Attribute, DictionaryAttr
from pyopt.ir.blocks import Region
from pyopt.ir.carried_text import CarriedText
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.locations import Location
from pyopt.ir.native import mypyc_attr
from pyopt.ir.operations import Operation
from pyopt.ir.signatures import Signature
from pyopt.ir.types import FunctionType, Type

if TYPE_CHECKING:
    from pyopt.syntax.carried.mentions import Doubts


_BLANK: Final = OpDef("")


class Slot:
    """What a rule gets for a VALUE or a REGION: its position among those of the statement."""

    __slots__ = ("_name", "index", "was_named")

    def __init__(self, index: int, name: str = "") -> None:
        self.index = index
        self._name = name
        self.was_named = False

    @property
    def name(self) -> str:
        """The value's name as written, without `%`. A template that depends on it serves no other statement."""
        self.was_named = True
        return self._name


LaterLocation = str
"""The alias in a trailing `loc(#alias)`, which the file may define after this use."""


class Parameter:
    """A block argument as written: `%name: type {attributes} loc(...)`."""

    def __init__(
        self,
        slot: Slot | None,
        type_: Type,
        attributes: DictionaryAttr | None = None,
        location: Location | LaterLocation | None = None,
    ) -> None:
        self.slot = slot
        self.type = type_
        self.attributes = attributes
        self.location = location


class RegionTemplate:
    """A region of an op.

    It is empty if there is no `slot`. `parameters` are the entry block's arguments, where the op's syntax
    names them. With `ensure_block` there is an entry block even if the text has none. With `wraps` the
    region holds just that op, and the op's implicit terminator, which gets all its results. An `implied`
    region has no text: each op gets a copy of it, at its own location.
    """

    def __init__(
        self,
        slot: Slot | None = None,
        parameters: Sequence[Parameter] = (),
        *,
        ensure_block: bool = False,
        if_empty: str | None = None,
        implicit_terminator: bool = False,
        wraps: OpTemplate | None = None,
        implied: Region | None = None,
        own_names: bool = False,
    ) -> None:
        self.slot = slot
        self.parameters = parameters
        self.ensure_block = ensure_block or implicit_terminator
        self.implicit_terminator = implicit_terminator
        """Whether to add the definition's terminator to the last block, if it lacks one."""
        self.wraps = wraps
        self.implied = implied
        self.own_names = own_names
        """Whether the names from outside are hidden in it, and may be defined again."""
        self.if_empty = if_empty
        """The error for a region that is written but has no block."""

    def wrapping(self, other: OpTemplate) -> RegionTemplate:
        return RegionTemplate(self.slot, self.parameters, wraps=other)


class OpTemplate:
    def __init__(
        self,
        definition: OpDef,
        operands: Sequence[Slot] = (),
        operand_types: Sequence[Type] = (),
        result_types: Sequence[Type] = (),
        *,
        properties: Mapping[str, Attribute] | None = None,
        attributes: Mapping[str, Attribute] | None = None,
        regions: Sequence[RegionTemplate] = (),
        successors: Sequence[str] = (),
    ) -> None:
        """Inherent attributes among `attributes` become properties. `successors` are labels, with `^`."""
        if len(operands) != len(operand_types):
            raise Malformed(
                f"number of operands and types do not match: got {len(operands)} operands "
                f"and {len(operand_types)} types"
            )
        self.definition = definition
        self.operands = tuple([slot.index for slot in operands]) if operands else ()
        self.operand_types = tuple(operand_types)
        self.result_types = tuple(result_types)
        self.properties = self.attributes = NO_ATTRIBUTES
        if definition is not _BLANK:
            self.properties, self.attributes = definition.sort_attributes(
                DictionaryAttr.of(properties), DictionaryAttr.of(attributes)
            )
        self.regions = regions
        self.successors = successors
        self.carried: CarriedText | None = None
        self.may_bind = False
        """Whether a `%name` in a carried op can be an argument: it has regions, or what may stand for them."""
        self.may_define = False
        """Whether a carried op may define the symbol that its text starts with."""
        self.late_results: Callable[[Operation], Sequence[Type]] | None = None
        """Gives the result types once the regions are read, for an op whose own text does not state them."""
        self.finish: Callable[[Operation], None] | None = None
        """Completes each op once it has its operands and regions, with what depends on which values those are."""
        self.result_groups: tuple[int, ...] = ()
        """The size of each named group of results. The groups' names fill the first slots."""
        self.is_plain = False
        """Whether the op is only operands and at most one result, which is the quick case."""
        self.doubts: Doubts | None = None
        self.ends_open = False
        """Whether the text of a carried op ends in a keyword, after which more may well follow."""
        self.is_wary = False
        """Whether it matters to a carried op how the statement after it is laid out."""
        self.signature: Signature | None = None
        """That of its plain ops. A copy has its own."""
        self.starts_plainly = False
        """Whether a line of its shape is the start of a statement, whatever stands around it."""
        self.is_reusable = True
        """Whether it would be the same if something else followed its text."""

    def copy(self) -> OpTemplate:
        """Field by field: a copy made through `__dict__` is slower to read, and so then is every template."""
        twin = OpTemplate(_BLANK)
        twin.starts_plainly = self.starts_plainly
        twin.definition, twin.operands, twin.operand_types = self.definition, self.operands, self.operand_types
        twin.result_types, twin.properties, twin.attributes = self.result_types, self.properties, self.attributes
        twin.regions, twin.successors, twin.carried = self.regions, self.successors, self.carried
        twin.may_bind, twin.may_define, twin.late_results = self.may_bind, self.may_define, self.late_results
        twin.result_groups, twin.is_plain, twin.doubts = self.result_groups, self.is_plain, self.doubts
        twin.finish, twin.ends_open, twin.is_wary = self.finish, self.ends_open, self.is_wary
        return twin


class Label:
    """The statement `^name(arguments):`."""

    def __init__(self, name: str, parameters: Sequence[Parameter] | None) -> None:
        self.name = name
        self.parameters = parameters or ()
        self.is_wary = self.starts_plainly = False


ValueNames = tuple[str, ...]
"""Those in a statement, without `%`, in the order of the text."""


@mypyc_attr(acyclic=True)
class Statement:
    """An op or a label at `offset` in the text. `bodies` are the statements of each of its regions."""

    __slots__ = ("bodies", "location", "names", "offset", "template")

    def __init__(
        self,
        template: OpTemplate | Label,
        names: ValueNames,
        offset: int,
        bodies: Sequence[list[Statement]],
        location: Location | LaterLocation | None,
    ) -> None:
        self.template = template
        self.names = names
        self.offset = offset
        self.bodies = bodies
        self.location = location


Statements = list[Statement]


def naming_problem(named: int, count: int) -> str | None:
    """What is wrong with naming that many results of an op that has `count`."""
    if not named or named == count:
        return None
    if not count:
        return "cannot name an operation with no results"
    return f"operation defines {count} results but was provided {named} to bind"


def function_type(type_: Type) -> FunctionType:
    if not isinstance(type_, FunctionType):
        raise Malformed("expected function type")
    return type_
