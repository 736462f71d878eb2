"""The instructions of LLVM IR that compute, access memory and call."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from pyopt.conversions.llvm_ir import attributes
from pyopt.conversions.llvm_ir.bodies import Body, Rule
from pyopt.conversions.llvm_ir.constants import address
from pyopt.conversions.llvm_ir.spelling import lanes, refuse_unless, words
from pyopt.definitions.ops import OpDef
from pyopt.dialects import llvm
from pyopt.dialects.llvm import FuncType
from pyopt.dialects.llvm.kinds import FLOATS
from pyopt.ir.operations import Operation
from pyopt.ir.strings import quote
from pyopt.ir.types import I1, IntegerType, Type, VectorType, element_type, with_element

_SWITCHES = {"isExact": "exact", "isDisjoint": "disjoint", "nonNeg": "nneg"}


def mnemonic(op: Operation) -> str:
    return op.name.removeprefix("llvm.")


def flags(op: Operation) -> str:
    """What it promises of its operands and its result."""
    stated, found = op.properties, []
    if "overflowFlags" in stated:
        found += op["overflowFlags"]
    if "fastmathFlags" in stated and _may_be_fast(op):
        found += sorted(op["fastmathFlags"])
    return " ".join(found + [word for name, word in _SWITCHES.items() if name in stated])


def _may_be_fast(op: Operation) -> bool:
    return op.definition is llvm.FCMP or any(FLOATS.accepts(type_) for type_ in op.result_types)


def _same_lanes(first: Type, second: Type) -> bool:
    return with_element(first, I1) is with_element(second, I1)


# Values


def _binary(body: Body, op: Operation) -> str:
    lhs, rhs = op.operands
    predicate = op["predicate"].lstrip("_") if "predicate" in op.properties else ""
    return f"{words(mnemonic(op), flags(op), predicate)} {body.typed(lhs)}, {body.texts[rhs]}"


def _listing(body: Body, op: Operation) -> str:
    return words(mnemonic(op), flags(op), body.listed(op.operands))


def _select(body: Body, op: Operation) -> str:
    condition = op.operands[0].type
    refuse_unless(condition is I1 or _same_lanes(condition, op.result.type), "its condition has another length")
    return _listing(body, op)


_WIDTHS: dict[OpDef, Callable[[int, int], bool]] = {
    llvm.TRUNC: operator.gt,
    llvm.FPTRUNC: operator.gt,
    llvm.FPEXT: operator.lt,
}


def _bits(type_: Type) -> tuple[int, bool]:
    return getattr(element_type(type_), "width", 128) * (lanes(type_) or 1), bool(getattr(type_, "scalable", ()))


def check_cast(op: Operation) -> None:
    """MLIR's verifier lets these pass, and LLVM's does not."""
    source, target = op.operands[0].type, op.result.type
    if op.definition is llvm.BITCAST:
        fits = _bits(source) == _bits(target)
    else:
        fits = _same_lanes(source, target) and source is not target
        fits &= op.definition not in _WIDTHS or _WIDTHS[op.definition](_bits(source)[0], _bits(target)[0])
    refuse_unless(fits, f"it cannot make a '{target}' of a '{source}'")


def _cast(body: Body, op: Operation) -> str:
    check_cast(op)
    return f"{_listing(body, op)} to {body.unit.type(op.result.type)}"


def _member(body: Body, op: Operation) -> str:
    refuse_unless(op["position"], "its position is empty")
    return ", ".join([_listing(body, op), *map(str, op["position"])])


def _shuffle(body: Body, op: Operation) -> str:
    mask, result = op["mask"], op.result.type
    refuse_unless(-1 <= min(mask) <= max(mask) < 2 * (lanes(op.operands[0].type) or 0), "its mask is out of range")
    places = ", ".join([f"i32 {'poison' if place < 0 else place}" for place in mask])
    assert isinstance(result, VectorType)
    type_ = body.unit.type(result.with_element(IntegerType(32)))
    return f"{_listing(body, op)}, {type_} {f'<{places}>' if any(mask) else 'zeroinitializer'}"


# Memory


def aligned(alignment: int | None, prefix: str = ", ") -> str:
    if not alignment:
        return ""
    refuse_unless(0 < alignment <= 2**32 and alignment.bit_count() == 1, f"{alignment} cannot be an alignment")
    return f"{prefix}align {alignment}"


def _alloca(body: Body, op: Operation) -> str:
    start = words("alloca", op["inalloca"] and "inalloca", body.unit.type(op["elem_type"]))
    space = op["res"].type.address_space
    return f"{start}, {body.typed(op.operands[0])}{aligned(op['alignment'])}" + f", addrspace({space})" * bool(space)


def element_pointer(body: Body, op: Operation) -> tuple[str, str]:
    """The mnemonic with its flags, and the operands."""
    base, *dynamic = op.operands
    indices = llvm.merge_indices(list(map(body.typed, dynamic)), op["rawConstantIndices"])
    promises = ["inbounds" if word == "inbounds_flag" else word for word in op["noWrapFlags"]]
    parts = [body.unit.type(op["elem_type"]), body.typed(base)]
    parts += [f"i32 {index}" if isinstance(index, int) else index for index in indices]
    return words("getelementptr", *promises), ", ".join(parts)


def _ordered(op: Operation, *names: str) -> str:
    scope = op["syncscope"] and f"syncscope({quote(op['syncscope'])})"
    return words(scope, *[op[name] for name in names if op[name] != "not_atomic"])


_MARKS = {
    "nontemporal": ("nontemporal", "i32 1"),
    "invariant": ("invariant.load", ""),
    "invariantGroup": ("invariant.group", ""),
    "noundef": ("noundef", ""),
}


def marks(body: Body, op: Operation) -> str:
    return "".join(
        [f", !{kind} {body.unit.node(node)}" for key, (kind, node) in _MARKS.items() if key in op.properties]
    )


def _access(body: Body, op: Operation) -> str:
    operands = "".join([f"{body.unit.type(type_)}, " for type_ in op.result_types]) + body.listed(op.operands)
    ordering = _ordered(op, "ordering")
    access = words(mnemonic(op), ordering and "atomic", op["volatile_"] and "volatile", operands, ordering)
    return access + aligned(op["alignment"]) + marks(body, op)


def _update(body: Body, op: Operation) -> str:
    start = words("atomicrmw", op["volatile_"] and "volatile", op["bin_op"].lstrip("_"))
    return f"{start} {body.listed(op.operands)} {_ordered(op, 'ordering')}{aligned(op['alignment'])}"


def _exchange(body: Body, op: Operation) -> str:
    start = words("cmpxchg", op["weak"] and "weak", op["volatile_"] and "volatile", body.listed(op.operands))
    return f"{start} {_ordered(op, 'success_ordering', 'failure_ordering')}{aligned(op['alignment'])}"


# Calls


def bundles(body: Body, op: Operation) -> str:
    pairs = zip(op["op_bundle_tags"] or (), op["op_bundle_operands"], strict=True)
    listed = ", ".join([f"{quote(tag)}({body.listed(values)})" for tag, values in pairs])
    return listed and f"[ {listed} ]"


def result_of(op: Operation) -> Type:
    return op.result.type if op.results else llvm.VOID


def _may_reach_definition(call: Operation, function: Operation | None) -> bool:
    """Unless told otherwise, LLVM takes a function that is named like one of C's for that, whatever its body does."""
    is_stated = not {"builtin", "nobuiltin"}.isdisjoint(call.properties)
    return not is_stated and (function is None or bool(function.regions[0].blocks))


def _call(body: Body, op: Operation) -> str:
    unit, arguments, variadic = body.unit, list(op["callee_operands"]), op["var_callee_type"]
    function = op["callee"] and unit.symbols.get(op["callee"].root)
    if op["callee"] is None:
        callee = body.texts[arguments.pop(0)]
    else:
        callee = address(unit, op["callee"])
        stated: Any = function and function.definition is llvm.FUNC and function["function_type"]
        variadic = stated if isinstance(stated, FuncType) and stated.is_variadic else variadic
    given = zip(arguments, attributes.of_parameters(unit, op, "arg_attrs", len(arguments)), strict=True)
    listed = ", ".join([words(unit.type(value.type), more, body.texts[value]) for value, more in given])
    return words(
        op["TailCallKind"] != "none" and op["TailCallKind"],
        "call",
        flags(op),
        attributes.convention(op),
        *attributes.of_parameters(unit, op, "res_attrs", len(op.results)),
        unit.type(variadic or result_of(op)),
        f"{callee}({listed})",
        attributes.of_function(op),
        _may_reach_definition(op, function) and "nobuiltin",
        bundles(body, op),
    )


def _each(rule: Rule, names: str) -> dict[OpDef, Rule]:
    return {llvm.llvm.ops[f"llvm.{name}"]: rule for name in names.split()}


INSTRUCTIONS: dict[OpDef, Rule] = {
    **_each(_binary, "add sub mul and or xor shl lshr ashr udiv sdiv urem srem fadd fsub fmul fdiv frem icmp fcmp"),
    **_each(_cast, "trunc sext zext fpext fptrunc fptosi fptoui sitofp uitofp ptrtoint inttoptr addrspacecast bitcast"),
    **_each(_listing, "fneg freeze extractelement insertelement"),
    **_each(_member, "extractvalue insertvalue"),
    **_each(_access, "load store"),
    llvm.SELECT: _select,
    llvm.SHUFFLEVECTOR: _shuffle,
    llvm.ALLOCA: _alloca,
    llvm.GETELEMENTPTR: lambda body, op: " ".join(element_pointer(body, op)),
    llvm.ATOMICRMW: _update,
    llvm.CMPXCHG: _exchange,
    llvm.FENCE: lambda body, op: f"fence {_ordered(op, 'ordering')}",
    llvm.CALL: _call,
}
