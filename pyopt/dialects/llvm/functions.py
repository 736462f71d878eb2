"""`llvm.func` and `llvm.return`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.definitions.constraints import Variadic
from pyopt.definitions.interfaces import FunctionLike
from pyopt.definitions.properties import DICTIONARIES, FLAG, STRING, SYMBOL_REF, TYPE_ATTR
from pyopt.definitions.storage import Storage
from pyopt.dialects.llvm.dialect import llvm
from pyopt.dialects.llvm.kinds import (
    ALIGNMENT,
    COMPATIBLE,
    CONVENTION,
    LINKAGE,
    LINKER_VISIBILITY,
    SIZED,
    UNNAMED_ADDRESS,
    kept,
    sort_words,
)
from pyopt.dialects.llvm.types import VOID, FuncType, split_ellipsis
from pyopt.dialects.shared.functions import REPLACEABLE_LINKAGES, parse_function, spell_signature, verify_function
from pyopt.ir.attributes import Attribute, DictionaryAttr, TypeAttr
from pyopt.ir.diagnostics import Malformed, Unfit
from pyopt.ir.opaque import OpaqueAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY
from pyopt.ir.traits import Trait
from pyopt.ir.types import FunctionType, Type
from pyopt.syntax.op_templates import OpTemplate, Parameter, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

FUNC_TYPE = TYPE_ATTR.such_that("of LLVM function type", lambda type_: isinstance(type_, FuncType))
INLINING_HINTS = {"no_inline": FLAG, "always_inline": FLAG, "inline_hint": FLAG}
CALL_HINTS = "convergent memory_effects no_unwind will_return"
LATER_CALL_HINTS = """allocsize cold default_func_attrs hot minsize modular_format no_caller_saved_registers nobuiltins
    nocallback noduplicate noreturn optsize returns_twice save_reg_params zero_call_used_regs"""
"""Those that functions and calls have had since LLVM 23."""

_HINTS = f"""{CALL_HINTS} dso_local personality garbageCollector passthrough function_entry_count arm_streaming
    arm_locally_streaming arm_streaming_compatible arm_new_za arm_in_za arm_out_za arm_inout_za arm_preserves_za section
    vscale_range frame_pointer target_cpu tune_cpu reciprocal_estimates prefer_vector_width target_features
    no_signed_zeros_fp_math fp_contract instrument_function_entry instrument_function_exit optimize_none vec_type_hint
    work_group_size_hint reqd_work_group_size intel_reqd_sub_group_size uwtable_kind"""
_UNTIL_22 = "denormal_fp_math denormal_fp_math_f32 no_infs_fp_math no_nans_fp_math"
_SINCE_23 = f"{LATER_CALL_HINTS} denormal_fpenv use_sample_profile"
_SINCE_24 = "disable_tail_calls function_metadata sample_profile_suffix_elision_policy uniform_work_group_size"
_KEYWORDS: dict[str, Any] = {
    "linkage": LINKAGE.defaulting("external"),
    "visibility_": LINKER_VISIBILITY,
    "unnamed_addr": UNNAMED_ADDRESS,
    "CConv": CONVENTION,
}
_EVER = {
    SYMBOL_NAME: STRING,
    "function_type": FUNC_TYPE,
    **_KEYWORDS,
    VISIBILITY: STRING.or_none(),
    "arg_attrs": DICTIONARIES,
    "res_attrs": DICTIONARIES,
    "comdat": SYMBOL_REF.or_none(),
    "alignment": ALIGNMENT,
    **INLINING_HINTS,
    **kept(_HINTS),
}


def layout(properties: Mapping[str, Any], more: str = "") -> str:
    """For a `Storage`: those properties, and the optional ones in `more`."""
    return " ".join([name + "?" * kind.optional for name, kind in {**properties, **kept(more)}.items()])


def _restated(op: Operation, signature: FunctionType) -> Type:
    if len(signature.results) > 1:
        return signature  # No function of the dialect has it, as the verifier will say.
    return FuncType((*signature.results, VOID)[0], signature.inputs, op["function_type"].is_variadic)


FUNC = llvm.define(
    "func",
    "A function, or a declaration of one.",
    properties={**_EVER, **kept(f"{_UNTIL_22} {_SINCE_23} {_SINCE_24}")},
    regions=["body"],
    traits=Trait.ISOLATED | Trait.SYMBOL,
    interfaces=[
        FunctionLike(
            read=lambda type_: getattr(type_, "signature", None),
            write=_restated,
            replaceable=lambda op: op["linkage"] in REPLACEABLE_LINKAGES,
        )
    ],
    storage=Storage(layout(_EVER, _UNTIL_22), layout(_EVER, _SINCE_23), layout(_EVER, f"{_SINCE_23} {_SINCE_24}")),
)


def leading_properties(
    words: Sequence[str], kinds: Mapping[str, Any], comdat: Attribute | None
) -> dict[str, Attribute]:
    """What the keywords before a symbol's name say, with what MLIR fills in where they say nothing."""
    usual = {"linkage": LINKAGE.of("external"), "unnamed_addr": UNNAMED_ADDRESS.encode("none")}
    return usual | sort_words(words, kinds) | ({"comdat": comdat} if comdat else {})


@FUNC.parser("llvm_function")
def parse_func(
    words: list[list[str]],
    name: str,
    inputs: list[Any],
    results: list[Parameter] | None,
    vscale: list[str] | None,
    comdat: Attribute | None,
    attributes: DictionaryAttr | None,
    body: Slot | None,
) -> OpTemplate:
    fixed, is_variadic = split_ellipsis(inputs)
    if any(argument for _, argument in words):
        raise Unfit("takes no keyword with an argument")
    if len(results or ()) > 1:
        raise Malformed("failed to construct function type: expected zero or one function result")
    stated = leading_properties([word for word, _ in words], _KEYWORDS, comdat)
    stated["function_type"] = TypeAttr(
        FuncType(results[0].type if results else VOID, tuple([input_.type for input_ in fixed]), is_variadic)
    )
    if vscale:
        text = "vscale_range<minRange = {} : i32, maxRange = {} : i32>".format(*vscale)
        stated["vscale_range"] = OpaqueAttr("llvm", (text,))
    if attributes and VISIBILITY in attributes:
        stated[VISIBILITY], attributes = attributes[VISIBILITY], attributes.without(VISIBILITY)
    template = parse_function(FUNC, None, name, list(fixed), results, attributes, body)
    template.properties = template.properties.updated(stated | _unusual(template.properties))
    return template


def _unusual(properties: DictionaryAttr) -> dict[str, Attribute]:
    """The keywords that were stated among the attributes."""
    return {
        name: value for name, value in properties.items() if name in _KEYWORDS and value is not _KEYWORDS[name].usual
    }


def spell_words(op: Operation, names: Sequence[str]) -> str:
    """Those keywords, each after a space, unless they say what is usual."""
    return "".join([f" {op[name]}" for name in names if op[name] not in (None, "external", "default", "none", "ccc")])


def spell_comdat(op: Operation, p: Printer) -> str:
    return f" comdat({p.spell(op['comdat'])})" if op["comdat"] else ""


@FUNC.printer
def print_func(op: Operation, p: Printer) -> None:
    type_, body = op["function_type"], op.regions[0]
    p.write(spell_words(op, list(_KEYWORDS)) + spell_signature(op, p, type_.signature, is_variadic=type_.is_variadic))
    shown = [SYMBOL_NAME, "function_type", "arg_attrs", "res_attrs", "comdat", *_KEYWORDS]
    pattern = r"vscale_range<minRange = (\d+) : i32, maxRange = (\d+) : i32>"
    if op["vscale_range"] and (bounds := re.fullmatch(pattern, getattr(op["vscale_range"], "text", ""))):
        p.write(f" vscale_range({bounds[1]}, {bounds[2]})")
        shown.append("vscale_range")
    p.write(spell_comdat(op, p) + p.attributes(op, shown, keyword=True))
    if body.blocks:
        p.write(" ")
        p.region(body, entry_arguments=False)


@FUNC.verify
def verify_func(op: Operation) -> None:
    signature = op["function_type"].signature
    verify_function(op, signature)
    if not all(map(SIZED.accepts, signature.inputs + signature.results)):
        raise op.error("expected LLVM types for its arguments and result")
    if op["linkage"] == "common":
        raise op.error("functions cannot have 'common' linkage")
    if not op.regions[0].blocks and op["linkage"] not in ("external", "extern_weak"):
        raise op.error("external functions must have 'external' or 'extern_weak' linkage")
    if op["no_inline"] and op["always_inline"]:
        raise op.error("no_inline and always_inline attributes are incompatible")


RETURN = llvm.define(
    "return",
    "Returns from a function, or gives a global its first value.",
    operands={"arg": Variadic(COMPATIBLE, optional=True)},
    traits=Trait.PURE | Trait.RETURN,
    syntax="attr-dict ($arg^ `:` type($arg))?",
)


@RETURN.verify
def verify_return(op: Operation) -> None:
    function = op.parent_op
    if function is None or function.definition is not FUNC:
        return
    expected = function["function_type"].signature.results
    if op.operand_types != expected:
        problem = "mismatching result types" if op.operands else "expected 1 operand"
        raise op.error(problem if expected else "expected no operands").note("when returning from function", function)
