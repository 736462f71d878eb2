"""The `quant` dialect: pyopt reads the parameters of uniformly quantized types, and writes them as MLIR does."""

from __future__ import annotations

import re
from typing import NamedTuple

from pyopt.definitions.dialects import Dialect
from pyopt.ir.floats import F64
from pyopt.ir.opaque import OpaqueType
from pyopt.ir.types import Type, element_type

quant = Dialect("quant", lazy=True)

_PAIR = r"([0-9]++\.[0-9]*+(?:[eE][-+]?[0-9]++)?)(?::(-?[0-9]{1,20}))?"
_UNIFORM = (
    rf"uniform<(?P<types>\w+(?:<[-0-9:]*>)?:\w+(?P<axis>:[0-9]+)?),(?P<pairs>{_PAIR}|\{{{_PAIR}(?:,{_PAIR})*+\}})>"
)


class Uniform(NamedTuple):
    types: str
    """The storage type and the expressed type, and the axis if there is one, as text."""
    is_per_axis: bool
    scales: list[float]
    zero_points: list[int]


def is_quantized(type_: Type) -> bool:
    element = element_type(type_)
    return isinstance(element, OpaqueType) and element.dialect == "quant"


def uniform_parameters(type_: Type) -> Uniform | None:
    element = element_type(type_)
    if not isinstance(element, OpaqueType) or element.dialect != "quant":
        return None
    match = re.fullmatch(_UNIFORM, "".join(element.text.split()))
    if match is None or bool(match["axis"]) != match["pairs"].startswith("{"):
        return None
    pairs = re.findall(_PAIR, match["pairs"])
    return Uniform(match["types"], bool(match["axis"]), [float(s) for s, _ in pairs], [int(z or 0) for _, z in pairs])


def _normalize(type_: OpaqueType) -> Type:
    found = uniform_parameters(type_) if len(type_.body) == 1 else None
    scales = [F64.spell(F64.from_float(scale)) for scale in found.scales] if found else []
    if found is None or any(scale.startswith("0x") for scale in scales):
        return type_
    pairs = ",".join(
        [f"{scale}:{zero}" if zero else scale for scale, zero in zip(scales, found.zero_points, strict=True)]
    )
    return OpaqueType("quant", (f"uniform<{found.types}, {f'{{{pairs}}}' if found.is_per_axis else pairs}>",))


quant.read_type = _normalize
