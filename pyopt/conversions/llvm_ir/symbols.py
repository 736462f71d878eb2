"""A module of LLVM IR, with its globals and functions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pyopt.analysis.dominance import reverse_post_order
from pyopt.conversions.llvm_ir import attributes
from pyopt.conversions.llvm_ir.bodies import TERMINATORS, Body
from pyopt.conversions.llvm_ir.constants import CONSTANTS, address, constant, zero
from pyopt.conversions.llvm_ir.initializers import Initializer
from pyopt.conversions.llvm_ir.instructions import INSTRUCTIONS, aligned
from pyopt.conversions.llvm_ir.intrinsics import INTRINSICS
from pyopt.conversions.llvm_ir.spelling import Unit, Unwritable, identifier, refuse_unless, words
from pyopt.dialects import llvm
from pyopt.ir.attributes import ArrayAttr, SymbolRefAttr
from pyopt.ir.blocks import Block
from pyopt.ir.diagnostics import PrintError
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.strings import quote
from pyopt.ir.symbols import SYMBOL_NAME

_RULES = INSTRUCTIONS | INTRINSICS | TERMINATORS
_LISTS = ("llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors")


def to_llvm_ir(module: Operation) -> str:
    """The LLVM IR of a module that is all in the `llvm` dialect. Raises `PrintError` at an op that has none."""
    with deep_recursion():
        return "".join(render_llvm_ir(module))


def render_llvm_ir(module: Operation) -> list[str]:
    with _writing(module):
        refuse_unless(module.name == "builtin.module", "it is no 'builtin.module'")
        unit, heading = Unit(module), list(_heading(module))
    variables, functions = [], []
    for op in module.body:
        with _writing(op):
            if op.definition is llvm.GLOBAL:
                variables.append(_global(unit, op))
            elif op.definition is llvm.FUNC:
                functions += ["\n", *_function(unit, op)]
            else:
                raise _misplaced(op)
    sections = [
        heading,
        [f"{name} = type {body}\n" for name, body in unit.structs.items()],
        variables,
        functions[1:],
        [f"{declaration}\n" for name, declaration in unit.intrinsics.items() if name not in unit.symbols],
        [f"!{number} = !{{{contents}}}\n" for contents, number in unit.nodes.items()],
    ]
    return [piece for section in sections if section for piece in ("\n", *section)][1:]


def _refusal(op: Operation, reason: Unwritable) -> PrintError:
    error = PrintError(f"'{op.name}' cannot be written as LLVM IR: {reason}", op)
    if op.regions:
        error.diagnostic.op = None  # Its place says enough, and its text may be long.
    if op.name == "builtin.unrealized_conversion_cast":
        error.diagnostic.hint = "--reconcile-unrealized-casts removes casts that cancel"
    elif not op.name.startswith(("llvm.", "builtin.")):
        error.diagnostic.hint = "--lower-to-llvm lowers other dialects"
    return error


@contextmanager
def _writing(op: Operation) -> Iterator[None]:
    try:
        yield
    except Unwritable as reason:
        raise _refusal(op, reason) from None


def _misplaced(op: Operation) -> Unwritable:
    if not op.name.startswith("llvm."):
        return Unwritable("it is not of the 'llvm' dialect")
    return Unwritable("it cannot stand here" if op.definition.defined else "pyopt has no definition of it")


def _heading(module: Operation) -> Iterator[str]:
    for name, key in (("llvm.data_layout", "target datalayout ="), ("llvm.target_triple", "target triple =")):
        if (value := module.attr(name)) is not None:
            yield f"{key} {quote(attributes.string_of(value))}\n"
    lays_out = re.search(r'dense<|"dlti\.', str(module.attr("dlti.dl_spec")))
    refuse_unless(not lays_out or module.attr("llvm.data_layout"), "it has a 'dlti.dl_spec' and no 'llvm.data_layout'")
    if isinstance(lines := module.attr("llvm.module_asm"), ArrayAttr):
        yield from [f"module asm {quote(attributes.string_of(line))}\n" for line in lines.elements]


def _linkage(op: Operation, is_shown: bool) -> str:
    is_local = op["linkage"] in ("private", "internal")
    refuse_unless(not is_local or op["visibility_"] == "default", f"what is {op['linkage']} has no visibility")
    return words(
        (is_shown or op["linkage"] != "external") and op["linkage"],
        op["dso_local"] and "dso_local",
        op["visibility_"] != "default" and op["visibility_"],
    )


def _unnamed(op: Operation) -> str:
    return words(op["unnamed_addr"] != "none" and op["unnamed_addr"])


def _string_clause(keyword: str, op: Operation, name: str) -> str:
    return "" if op[name] is None else f"{keyword} {quote(attributes.string_of(op[name]))}"


# Globals


def _first_value(unit: Unit, op: Operation) -> str | None:
    """None for a declaration."""
    if op["value"] is not None:
        return constant(unit, op["value"], op["global_type"])
    if not op.regions[0].blocks:
        is_blank = op["linkage"] in ("common", "appending")
        return (
            None if op["linkage"] in ("external", "extern_weak") else zero(op["global_type"]) if is_blank else "undef"
        )
    initializer, (*steps, last) = Initializer(unit), op.body
    for step in steps:
        with _writing(step):
            if not step.definition.defined or not step.name.startswith("llvm."):
                raise _misplaced(step)
            initializer.add(step)
    refuse_unless(last.definition is llvm.RETURN, "its region returns nothing")
    return initializer.text(last.operands[0])


def _global(unit: Unit, op: Operation) -> str:
    for name in ("comdat", "absolute_symbol", "associated", "target_specific_attrs"):
        refuse_unless(op[name] is None, f"pyopt knows no counterpart of its '{name}'")
    value, mode = _first_value(unit, op), op["tls_mode"] or "none"
    refuse_unless(value is None or op["linkage"] != "extern_weak", "what is extern_weak has no value")
    refuse_unless(op[SYMBOL_NAME] not in _LISTS or op["linkage"] == "appending", "LLVM keeps its name for a list")
    is_general = mode == "generaldynamic" or (mode == "none" and op["thread_local_"])
    definition = words(
        f"{identifier('@', op[SYMBOL_NAME])} =",
        _linkage(op, is_shown=value is None),
        "thread_local" if is_general else mode != "none" and f"thread_local({mode})",
        _unnamed(op),
        op["addr_space"] and f"addrspace({op['addr_space']})",
        op["externally_initialized"] and "externally_initialized",
        "constant" if op["constant"] else "global",
        unit.type(op["global_type"]),
        value,
    )
    return f"{definition}{_string_clause(', section', op, 'section')}{aligned(op['alignment'])}\n"


# Functions


def _instructions(body: Body, block: Block) -> list[str]:
    lines = []
    for op in block:
        try:
            if rule := _RULES.get(op.definition):
                text = rule(body, op)
                lines.append(f"{body.name(op.result)} = {text}" if op.results else text)
            elif op.definition in CONSTANTS:
                body.texts[op.result] = CONSTANTS[op.definition](body.unit, op)
            else:
                raise _misplaced(op)
        except Unwritable as reason:
            raise _refusal(op, reason) from None
    return lines


def _signature(body: Body, op: Operation) -> str:
    unit, type_, is_defined = body.unit, op["function_type"], bool(body.labels)
    names = [body.texts[argument] for argument in op.body.arguments] if is_defined else [""] * len(type_.inputs)
    extras = attributes.of_parameters(unit, op, "arg_attrs", len(names))
    parameters = [*map(words, map(unit.type, type_.inputs), extras, names), *["..."] * type_.is_variadic]
    personality = op["personality"]
    refuse_unless(not is_defined or op["linkage"] != "extern_weak", "what is extern_weak has no body")
    refuse_unless(not is_defined or not op[SYMBOL_NAME].startswith("llvm."), "LLVM keeps its name for an intrinsic")
    return words(
        "define" if is_defined else "declare",
        _linkage(op, is_shown=False),
        attributes.convention(op),
        *attributes.of_parameters(unit, op, "res_attrs", len(type_.signature.results)),
        unit.type(type_.result),
        f"{identifier('@', op[SYMBOL_NAME])}({', '.join(parameters)})",
        _unnamed(op),
        attributes.of_function(op),
        body.is_strict and "strictfp",
        _string_clause("section", op, "section"),
        aligned(op["alignment"], ""),
        _string_clause("gc", op, "garbageCollector"),
        is_defined and isinstance(personality, SymbolRefAttr) and f"personality ptr {address(unit, personality)}",
    )


def _function(unit: Unit, op: Operation) -> Iterator[str]:
    """A block comes after those that define what it uses. One that nothing reaches is left out."""
    blocks = reverse_post_order(op.regions[0])
    body, written = Body(unit, blocks), []
    for block in blocks:
        for argument in block.arguments:
            body.name(argument)
        written.append(_instructions(body, block))
    yield _signature(body, op) + (" {\n" if blocks else "\n")
    for block, lines in zip(blocks, written, strict=True):
        yield "\n  ".join([f"{body.labels[block]}:", *([] if block.is_entry else body.phis(block)), *lines]) + "\n"
    yield from [*body.detours, "}\n"] if blocks else ()
