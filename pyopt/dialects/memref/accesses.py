"""The ops that read and write the elements of a buffer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import (
    AN_INDEX,
    ANY_FLOAT,
    ANY_MEMREF,
    ANY_TYPE,
    ANY_TYPES,
    INDICES,
    RANKED_MEMREF,
    SIGNLESS_INTEGER,
    AnyOf,
    ElementOf,
    SameType,
    Shaped,
)
from pyopt.definitions.effects import reads, writes
from pyopt.definitions.properties import BOOL_ATTR, I32_ATTR, Keyword, Property
from pyopt.definitions.storage import Storage
from pyopt.dialects.memref.dialect import memref
from pyopt.dialects.memref.kinds import ALIGNMENT
from pyopt.dialects.shared.releases import clauses_or_dictionary
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.attributes import DictionaryAttr
from pyopt.ir.diagnostics import Malformed, Unfit, VerifyError
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, FloatType, IntegerType, MemRefType, Type
from pyopt.syntax.attributes.numbers import read_integer
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

_BUFFER = SameType(RANKED_MEMREF)
_OF_NUMBERS = SameType(Shaped(MemRefType, AnyOf(SIGNLESS_INTEGER, ANY_FLOAT), ranked=True))
_STORE_HINTS: dict[str, Property] = {"alignment": ALIGNMENT, "nontemporal": BOOL_ATTR.implying(False)}
_LOAD_HINTS = {**_STORE_HINTS, "invariant": BOOL_ATTR.implying(False)}


def _hints(name: str, properties: dict[str, Property]) -> str:
    def read(clauses: list[list[str]]) -> dict[str, Any]:
        values = {key: text == "true" if text in ("true", "false") else read_integer(text) for key, text in clauses}
        for key, value in values.items():
            if key not in properties or isinstance(value, bool) == (key == "alignment") or len(values) < len(clauses):
                raise Unfit(f"unexpected clause '{key}'")
        return values

    def write(p: object, values: Mapping[str, Any]) -> str:
        return " ".join([f"{key}({str(value).lower()})" for key, value in values.items()])

    return clauses_or_dictionary(memref, name, properties, "hints", read, write)


LOAD = memref.define(
    "load",
    "Reads one element.",
    operands={"memref": _BUFFER, "indices": INDICES},
    properties=_LOAD_HINTS,
    results={"result": ElementOf(_BUFFER, "failed to verify that result type matches element type of 'memref'")},
    effects=[reads("memref")],
    syntax=f"$memref `[` $indices `]` {_hints('LoadHints', _LOAD_HINTS)} `:` type($memref)",
    storage=Storage(added=["alignment", "invariant"]),
)
STORE = memref.define(
    "store",
    "Writes one element.",
    operands={
        "value": ElementOf(_BUFFER, "failed to verify that type of 'value' matches element type of 'memref'"),
        "memref": _BUFFER,
        "indices": INDICES,
    },
    properties=_STORE_HINTS,
    effects=[writes("memref")],
    syntax=f"$value `,` $memref `[` $indices `]` {_hints('StoreHints', _STORE_HINTS)} `:` type($memref)",
    storage=Storage(added=["alignment"]),
)


@LOAD.constrain
def check_load(memref: MemRefType, indices: Sequence[Type]) -> None:
    rank = len(sizes(memref))
    require(len(indices) == rank, f"incorrect number of indices for load, expected {rank} but got {len(indices)}")


@STORE.constrain
def check_store(memref: MemRefType, indices: Sequence[Type]) -> None:
    require(len(indices) == len(sizes(memref)), "store index operand count not equal to memref rank")


COPY = memref.define(
    "copy",
    "Copies all elements from one buffer to another of the same shape.",
    operands={"source": ANY_MEMREF, "target": ANY_MEMREF},
    effects=[reads("source"), writes("target")],
    syntax="$source `,` $target attr-dict `:` type($source) `to` type($target)",
)


@COPY.constrain
def check_copy(source: MemRefType, target: MemRefType) -> None:
    require(source.element is target.element, "requires the same element type for all operands")
    require(shapes_agree(source.shape, target.shape), "requires the same shape for all operands")


def _choice(name: str, noun: str, yes: str, no: str) -> None:
    """A directive that writes a boolean as one of two words."""

    def read(word: str) -> bool:
        if word not in (yes, no):
            raise Malformed(f"{noun} has to be {' or '.join(sorted([repr(yes), repr(no)]))}")
        return word == yes

    memref.directive(name, "NAME", read, lambda p, value: yes if value else no)


_choice("Access", "rw specifier", "write", "read")
_choice("Cache", "cache type", "data", "instr")
PREFETCH = memref.define(
    "prefetch",
    "Hints that an element will soon be needed.",
    operands={"memref": RANKED_MEMREF, "indices": INDICES},
    properties={
        "isWrite": BOOL_ATTR,
        "localityHint": I32_ATTR.such_that("whose minimum value is 0 whose maximum value is 3", lambda n: 0 <= n <= 3),
        "isDataCache": BOOL_ATTR,
    },
    effects=[writes("memref")],
    syntax="$memref `[` $indices `]` `,` custom<Access>($isWrite) `,` `locality` `<` $localityHint `>` `,` "
    "custom<Cache>($isDataCache) attr-dict `:` type($memref)",
)
PREFETCH.constrain(lambda memref, indices: require(len(indices) == len(sizes(memref)), "too few indices"))

_KINDS = "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori"
_UPDATED = ElementOf(_OF_NUMBERS, "failed to verify that result type matches element type of memref")
ATOMIC_RMW = memref.define(
    "atomic_rmw",
    "Combines one element with a value atomically, and gives the element as it was.",
    operands={
        "value": ElementOf(_OF_NUMBERS, "failed to verify that value type matches element type of memref"),
        "memref": _OF_NUMBERS,
        "indices": INDICES,
    },
    properties={"kind": Keyword(_KINDS.split())},
    results={"result": _UPDATED},
    effects=[reads("memref"), writes("memref")],
    syntax="$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` "
    "`->` type($result)",
)
GENERIC_ATOMIC_RMW = memref.define(
    "generic_atomic_rmw",
    "Replaces one element atomically by what its region computes from it.",
    operands={"memref": _OF_NUMBERS, "indices": INDICES},
    results={"result": _UPDATED},
    regions=["atomic_body"],
    traits=Trait.ONE_BLOCK,
)
ATOMIC_YIELD = memref.define(
    "atomic_yield",
    "Gives the new element to `memref.generic_atomic_rmw`.",
    operands={"result": ANY_TYPE},
    traits=Trait.PURE | Trait.RETURN,
    parents=[GENERIC_ATOMIC_RMW.name],
    syntax="$result attr-dict `:` type($result)",
)


@ATOMIC_RMW.constrain
@GENERIC_ATOMIC_RMW.constrain
def check_subscripts(memref: MemRefType, indices: Sequence[Type]) -> None:
    require(len(indices) == len(sizes(memref)), "expects the number of subscripts to be equal to memref rank")


@ATOMIC_RMW.constrain
def check_kind(kind: str, value: Type) -> None:
    wanted, noun = (FloatType, "a floating-point") if kind.endswith("f") else (IntegerType, "an integer")
    require(kind == "assign" or isinstance(value, wanted), f"with kind '{kind}' expects {noun} type")


@GENERIC_ATOMIC_RMW.parser("generic_atomic_rmw")
def parse_update(element: list[Slot], type_: Type, body: Slot, attributes: DictionaryAttr | None) -> OpTemplate:
    if not isinstance(type_, MemRefType):
        raise Malformed(f"expected a memref type, but got '{type_}'")
    types = [type_, *[INDEX] * (len(element) - 1)]
    regions = [RegionTemplate(body)]
    return OpTemplate(GENERIC_ATOMIC_RMW, element, types, [type_.element], attributes=attributes, regions=regions)


@GENERIC_ATOMIC_RMW.printer
def print_update(op: Operation, p: Printer) -> None:
    p.write(f" {p.value(op['memref'])}[{p.values(op['indices'])}] : {p.spell(op['memref'].type)} ")
    p.region(op.regions[0])
    p.write(p.attributes(op))


@GENERIC_ATOMIC_RMW.verify_regions
def check_update(op: Operation) -> None:
    arguments, last = op.body.argument_types, op.body.terminator
    if len(arguments) != 1:
        raise op.error("expected single number of entry block arguments")
    if arguments[0] is not op.result.type:
        raise op.error("expected block argument of the same type result type")
    for inner in op.regions[0].walk():
        if inner.definition.effects:
            raise VerifyError(f"body of '{op.name}' should contain only operations with no side effects", inner)
    if last.definition is not ATOMIC_YIELD:
        raise op.error(f"expects regions to end with '{ATOMIC_YIELD.name}', found '{last.name}'")
    if last.operands[0].type is not op.result.type:
        raise last.error(
            f"types mismatch between yield op: '{last.operands[0].type}' and its parent: '{op.result.type}'"
        )


DMA_WAIT = memref.define(
    "dma_wait",
    "Waits for the transfer that has a tag.",
    operands={"tagMemRef": RANKED_MEMREF, "tagIndices": INDICES, "numElements": AN_INDEX},
    syntax="$tagMemRef `[` $tagIndices `]` `,` $numElements attr-dict `:` type($tagMemRef)",
)


@DMA_WAIT.constrain
def check_tag(tagMemRef: MemRefType, tagIndices: Sequence[Type]) -> None:
    rank = len(sizes(tagMemRef))
    require(
        len(tagIndices) == rank,
        "expected tagIndices to have the same number of elements as the tagMemRef rank, "
        f"expected {rank}, but got {len(tagIndices)}",
    )


DMA_START = memref.define("dma_start", "Starts a transfer between two buffers.", operands={"values": ANY_TYPES})


@DMA_START.parser("dma_start")
def parse_transfer(
    source: list[Slot],
    target: list[Slot],
    count: Slot,
    tag: list[Slot],
    stride: list[Slot] | None,
    attributes: DictionaryAttr | None,
    *buffers: Type,
) -> OpTemplate:
    groups = [source, [*target, count], [*tag, *(stride or ())]]
    types = [t for group, buffer in zip(groups, buffers, strict=True) for t in (buffer, *[INDEX] * (len(group) - 1))]
    for element, buffer in zip((source, target, tag), buffers, strict=True):
        if isinstance(buffer, MemRefType) and len(element) - 1 != len(buffer.shape or ()):
            raise Malformed(f"expected an index for each dimension of '{buffer}'")
    return OpTemplate(DMA_START, [slot for group in groups for slot in group], types, attributes=attributes)


@DMA_START.printer
def print_transfer(op: Operation, p: Printer) -> None:
    operands, texts, buffers = iter(op.operands), [], []
    for operand in operands:
        texts.append(p.value(operand))
        if isinstance(operand.type, MemRefType):
            texts[-1] += f"[{p.values([next(operands) for _ in sizes(operand)])}]"
            buffers.append(operand.type)
    p.write(f" {', '.join(texts)}{p.attributes(op)} : {p.types(buffers)}")


@DMA_START.constrain
def check_transfer(values: Sequence[Type]) -> None:
    """The operands are source, destination, number of elements, tag, and perhaps two for a stride."""
    least, start = 4, 0
    require(len(values) >= least, "expected at least 4 operands")
    for noun in ("source", "destination", "tag"):
        require(RANKED_MEMREF.accepts(values[start]), f"expected {noun} to be of memref type")
        rank = len(sizes(values[start]))
        least, start = least + rank, start + 1 + rank
        require(len(values) >= least, f"expected at least {least} operands")
        require({*values[start - rank : start]} <= {INDEX}, f"expected {noun} indices to be of index type")
        if noun == "destination":
            require(values[start] is INDEX, "expected num elements to be of index type")
            start += 1
    require(len(values) - start in (0, 2), "incorrect number of operands")
    require({*values[start:]} <= {INDEX}, "expected stride and num elements per stride to be of type index")
