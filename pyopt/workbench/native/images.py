"""A lowered module as LLVM IR that reaches nothing but pyopt's runtime and C's mathematics.

Values pass through one block of memory, the mailbox: the arguments and the result of the entry, and those of each
call of a library's function that pyopt computes for the program, as it does for the interpreter.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from pyopt.conversions.llvm_ir import to_llvm_ir
from pyopt.dialects import llvm
from pyopt.dialects.llvm import POINTER, VOID, FuncType, PointerType, StructType
from pyopt.dialects.llvm.semantics.storage import known_layout
from pyopt.ir.attributes import UNIT, DictionaryAttr, IntegerAttr, StringAttr, SymbolRefAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.opaque import OpaqueAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME
from pyopt.ir.types import I1, I8, I64, FunctionType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder
from pyopt.running.arrays import Array
from pyopt.running.errors import RunError, Stop, Unsupported
from pyopt.running.externals import libc, libm
from pyopt.running.externals.table import EXTERNALS, external_function
from pyopt.running.meanings import Function
from pyopt.running.memory import free
from pyopt.running.state import reserve
from pyopt.running.values import to_array
from pyopt.running.weights import is_elided
from pyopt.workbench.native.lowering import ASSERT, Lowered

ENTER, MAILBOX = "pyopt.enter", "pyopt.mailbox"
_ASK, _FILL = "pyopt.ask", "pyopt.fill"
_MOST_INLINE_BYTES = 256
"""A larger constant is sent as bytes. A smaller one stays where LLVM can see it."""

_HEAP: dict[Function, tuple[str, FuncType]] = {
    libc.malloc: ("pyopt.malloc", FuncType(POINTER, (I64, I64))),
    libc.aligned_alloc: ("pyopt.aligned_alloc", FuncType(POINTER, (I64, I64, I64))),
    libc.calloc: ("pyopt.calloc", FuncType(POINTER, (I64, I64, I64))),
    libc.realloc: ("pyopt.realloc", FuncType(POINTER, (POINTER, I64, I64))),
    free: ("pyopt.free", FuncType(VOID, (POINTER, I64))),
}
"""What takes the place of each in `runtime.ll`. Its last argument is the site."""
_IN_RUNTIME = {name: _HEAP[first.function] for name, (first, *_) in EXTERNALS.items() if first.function in _HEAP}
_IN_RUNTIME[ASSERT] = ASSERT, FuncType(VOID, (I1, I64))
del _IN_RUNTIME["rtdrand"]  # It frees a generator, and those are in pyopt.
_IN_C = {*libm.OPS, "hypot", "fdim", "ldexp", "lgamma", "tgamma", "nextafter", "remainder"}
_IN_C -= {"rsqrt", "fmaximum", "fminimum"}
_IN_C |= {f"{name}f" for name in _IN_C} | {"memcpy", "memmove", "memset", "memcmp", "strlen"}
"""The functions that the program calls by itself."""
_EFFECTS = OpaqueAttr("llvm", ("memory_effects<other = none, argMem = readwrite, inaccessibleMem = readwrite>",))


class Reason(IntEnum):
    """Why the program asks."""

    CALL = 0
    TOO_LARGE = 1
    WRONG_FREE = 2
    ASSERTION = 3


class Site(NamedTuple):
    op: Operation
    inputs: StructType = StructType(())
    result: Type = VOID
    compute: Function | Stop | None = None
    """The library's function, or why there is none."""


_numbers = count()
"""Of sites. They are unique, since the blocks of several images may be on one heap."""


def _in_mailbox(types: Sequence[Type]) -> StructType:
    return StructType(tuple(types), True)


class Image:
    def __init__(self, lowered: Lowered) -> None:
        self.lowered, self.module = lowered, lowered.module
        self.sites: dict[int, Site] = {}
        self.weights: dict[str, tuple[ElementsAttr, int]] = {}
        """By the names that import them, the constants that are large or made up, and their alignments."""
        self.shared: dict[str, str] = {}
        """In the same way, the source's globals that may change. The interpreter has their contents."""
        self.constants: dict[str, int] = {}
        """The sizes of the globals that the image exports."""
        self.mailbox_size = 1
        self.leaves_open = False
        """Whether it has memory that starts unspecified."""
        self.code = b""
        """Once it is compiled."""
        type_ = lowered.entry["function_type"]
        self.inputs, self.result = _in_mailbox(type_.inputs), type_.result
        self._symbols = {op[SYMBOL_NAME]: op for op in self.module.body if op.definition in (llvm.FUNC, llvm.GLOBAL)}
        defined = [name for name, op in self._symbols.items() if op.definition is llvm.GLOBAL or op.regions[0].blocks]
        self._names = {name: f"pyopt.{number}" for number, name in enumerate(defined)}
        self._added: set[str] = set()

    def text(self) -> str:
        """It uses up the module."""
        for op in [op for symbol in self._symbols.values() for op in symbol.walk() if op.definition in _REWRITES]:
            _REWRITES[op.definition](self, op)
        self._add_entry()
        for name, symbol in self._symbols.items():
            if name in self._names:
                self._define(name, symbol)
            elif name not in _IN_C:
                symbol.erase()
        return to_llvm_ir(self.module)

    # Symbols

    def _define(self, name: str, op: Operation) -> None:
        own = self._names[name]
        op.set_attr(SYMBOL_NAME, StringAttr(own))
        for setting in ("section", "comdat", "dso_local", "thread_local_", "tls_mode", "target_cpu", "target_features"):
            op.set_attr(setting, None)
        has_value = op.definition is llvm.FUNC or op["value"] is not None or op.regions[0].blocks
        if not has_value and op["linkage"] in ("external", "extern_weak"):
            raise RunError.at(op, Unsupported(f"the file does not give the contents of @{name}"))
        op["linkage"], op["visibility_"] = "internal" if op.definition is llvm.FUNC else "external", "default"
        if op.definition is llvm.GLOBAL:
            self._place(op, own, self.lowered.originals.get(name))

    def _place(self, op: Operation, name: str, original: str | None) -> None:
        type_, value = op["global_type"], op["value"]
        size = known_layout(type_).size
        reserve([size // 8])
        is_outside = isinstance(value, ElementsAttr) and (size > _MOST_INLINE_BYTES or is_elided(value))
        if original is not None and not op["constant"] and not any(isinstance(t, PointerType) for t in _parts(type_)):
            self.shared[name] = original
        elif is_outside and bytes_of(value).size == size:
            self.weights[name] = value, op["alignment"] or 0
        else:
            self.constants[name] = size
            if value is None and not op.regions[0].blocks:
                op["value"] = OpaqueAttr("llvm", ("zero",))
            return
        op.set_attr("value", None)
        op.set_regions([Region()])

    def _declare(self, kind: Any, name: str, **parts: Any) -> SymbolRefAttr:
        if name not in self._added:
            self._added.add(name)
            self.module.body.append(Operation.create(kind, sym_name=name, regions=[Region()], **parts))
        return SymbolRefAttr(name)

    def _address(self, b: Builder, name: str, **parts: Any) -> Value:
        symbol = self._declare(llvm.GLOBAL, name, global_type=llvm.ArrayType(0, I8), linkage="external", **parts)
        return b.create(llvm.ADDRESSOF, global_name=symbol, result_types=[POINTER]).result

    def _call(self, b: Builder, name: str, type_: FuncType, *arguments: Value | int) -> Operation:
        """Of a function of the runtime."""
        facts: dict[str, Any] = {"no_unwind": UNIT} | ({} if name == _ASK else {"memory_effects": _EFFECTS})
        if type_.result is POINTER:
            facts["res_attrs"] = [DictionaryAttr.of({"llvm.noalias": UNIT})]
        callee = self._declare(llvm.FUNC, name, function_type=type_, **facts)
        values = [_number(b, argument) if isinstance(argument, int) else argument for argument in arguments]
        return b.create(llvm.CALL, values, callee=callee, result_types=type_.signature.results)

    # The mailbox

    def _slots(self, b: Builder, types: Sequence[Type]) -> list[Value]:
        layout, start = known_layout(_in_mailbox(types)), self._address(b, MAILBOX)
        self.mailbox_size = max(self.mailbox_size, layout.size)
        return [
            b.create(
                llvm.GETELEMENTPTR, start, [], rawConstantIndices=[at], elem_type=I8, result_types=[POINTER]
            ).result
            for at in layout.offsets
        ]

    def _post(self, b: Builder, values: Sequence[Value]) -> None:
        for value, slot in zip(values, self._slots(b, [value.type for value in values]), strict=True):
            b.create(llvm.STORE, value, slot, alignment=1)

    def _fetch(self, b: Builder, types: Sequence[Type]) -> list[Value]:
        pairs = zip(types, self._slots(b, types), strict=True)
        return [b.create(llvm.LOAD, slot, alignment=1, result_types=[type_]).result for type_, slot in pairs]

    def _add_entry(self) -> None:
        entry, body = self.lowered.entry, Block()
        b, signature = Builder(body, origin=entry), entry["function_type"].signature
        parts = {name: entry.properties[name] for name in ("CConv", "arg_attrs") if name in entry.properties}
        callee = SymbolRefAttr(self._names[entry[SYMBOL_NAME]])
        arguments = self._fetch(b, signature.inputs)
        call = b.create(llvm.CALL, arguments, callee=callee, properties=parts, result_types=signature.results)
        self._post(b, call.results)
        b.create(llvm.RETURN)
        stated = {SYMBOL_NAME: ENTER, "function_type": FuncType(VOID, ())}
        self.module.body.append(Operation.create(llvm.FUNC, properties=stated, regions=[Region([body])]))

    # Ops

    def _site(self, site: Site) -> int:
        self.sites[number := next(_numbers)] = site
        return number

    def rewrite_address(self, op: Operation) -> None:
        name = op["global_name"].root
        if name not in self._names and name not in _IN_C:
            raise RunError.at(op, Unsupported(f"the native engine has no address for @{name}"))
        op["global_name"] = SymbolRefAttr(self._names.get(name, name))

    def rewrite_alloca(self, op: Operation) -> None:
        """It starts as the heap's blocks do, where LLVM would let it differ from one read to the next."""
        b, (length,) = Builder.after(op), op.operands
        if length.type is not I64:
            length = b.create(llvm.ZEXT, length, result_types=[I64]).result
        size = b.create(llvm.MUL, length, _number(b, known_layout(op["elem_type"]).stride)).result
        fill = b.create(llvm.LOAD, self._address(b, _FILL, constant=True), result_types=[I8]).result
        b.create(llvm.MEMSET, op.result, fill, size, isVolatile=False)
        self.leaves_open = True

    def rewrite_call(self, op: Operation) -> None:
        if op["callee"] is None or (name := op["callee"].root) not in self._symbols:
            return
        if name in self._names:
            op["callee"] = SymbolRefAttr(self._names[name])
            return
        b, arguments = Builder.before(op), list(op["callee_operands"])
        own, type_ = _IN_RUNTIME.get(name, ("", None))
        types = tuple([argument.type for argument in arguments])
        if type_ and type_.signature is FunctionType((*types, I64), op.result_types):
            self.leaves_open |= bool(op.results)
            results: Sequence[Value] = self._call(b, own, type_, *arguments, self._site(Site(op))).results
        else:
            site = _site_of_library(op, self._symbols[name], types)
            if name in _IN_C and not isinstance(site.compute, Stop):
                return
            self._post(b, arguments)
            self._call(b, _ASK, FuncType(VOID, (I64, I64)), self._site(site), Reason.CALL)
            results = self._fetch(b, op.result_types)
        op.replace_all_uses_with(results)
        op.erase()


_REWRITES = {llvm.CALL: Image.rewrite_call, llvm.ADDRESSOF: Image.rewrite_address, llvm.ALLOCA: Image.rewrite_alloca}


def _number(b: Builder, number: int) -> Value:
    return b.constant(IntegerAttr(int(number), I64), I64, llvm.llvm)


def _parts(type_: Type) -> list[Type]:
    if isinstance(type_, StructType):
        return [part for member in type_.elements or () for part in _parts(member)]
    return _parts(type_.element) if hasattr(type_, "element") else [type_]


def bytes_of(value: ElementsAttr) -> Array:
    array = to_array(value)
    return np.zeros(0, np.uint8) if array.dtype.hasobject else np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def _site_of_library(call: Operation, declaration: Operation, types: Sequence[Type]) -> Site:
    """An `i64` that is given for a pointer is an address in the child, and so is read as a pointer."""
    name = declaration[SYMBOL_NAME]
    words = EXTERNALS[name][0].parameters if name in EXTERNALS else ()
    if len(words) == len(types):
        types = [POINTER if (word, type_) == ("ptr", I64) else type_ for word, type_ in zip(words, types, strict=True)]
    compute: Function | Stop | None
    try:
        compute = external_function(declaration, FunctionType(tuple(types), call.result_types), call)
    except Unsupported as misfit:
        compute = misfit
    result = call.result.type if call.results else VOID
    return Site(call, _in_mailbox(types), result, compute or Unsupported(f"@{name} has no body"))
