"""The types of the `tfr` dialect."""

from __future__ import annotations

import re

from pyopt.ir.diagnostics import Malformed
from pyopt.ir.opaque import OpaqueType
from pyopt.ir.types import Type

TENSOR, TENSOR_LIST, ATTR = (OpaqueType("tfr", (name,)) for name in ("tensor", "tensor_list", "attr"))
_NAME = r"[A-Za-z_][\w$.]*+"
_TYPE = rf"attr|tensor(?:_list)?(?:<(?:{_NAME}(?:,{_NAME})*+|\[{_NAME}(?:,{_NAME})*+\])>)?"


def _kind(type_: Type) -> str:
    return type_.text.partition("<")[0] if isinstance(type_, OpaqueType) and type_.dialect == "tfr" else ""


def is_tensor(type_: Type) -> bool:
    return _kind(type_) == "tensor"


def is_list(type_: Type) -> bool:
    return _kind(type_) == "tensor_list"


def type_variables(type_: Type) -> list[str]:
    """`N` and `T` in `!tfr.tensor_list<[N, T]>`."""
    return re.findall(_NAME, type_.text.partition("<")[2]) if isinstance(type_, OpaqueType) else []


def normalize(type_: OpaqueType) -> Type:
    text = "".join(type_.text.split())
    if not re.fullmatch(_TYPE, text, re.ASCII):
        raise Malformed(f"unknown tfr type: {type_.text}")
    names = type_variables(type_)
    listed = f"<[{', '.join(names)}]>" if len(names) > 1 else f"<{names[0]}>" if names else ""
    return OpaqueType("tfr", (text.partition("<")[0] + listed,))
