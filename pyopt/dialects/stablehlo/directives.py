"""The `custom<...>` directives of the formats of `stablehlo`. Their rules are in `grammar/stablehlo.lark`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.shared.sizes import is_permutation, spell_shape
from pyopt.dialects.stablehlo.attributes import TOKEN_TYPE, ConvDimensions, DotDimensions, Ints
from pyopt.dialects.stablehlo.dialect import stablehlo
from pyopt.dialects.stablehlo.kinds import Rows
from pyopt.ir.attributes import Attribute, DictionaryAttr
from pyopt.ir.diagnostics import Malformed, Unfit
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.spelling import Speller
from pyopt.ir.types import ComplexType, FunctionType, TensorType, TupleType, Type
from pyopt.syntax.attributes.numbers import read_bounded
from pyopt.syntax.op_templates import Slot, function_type


def same_type(*operands: str, result: str = "result") -> str:
    """The part of a format that gives one type for all, or else a function type."""
    return f"custom<SameOrFunctionalType>({', '.join([f'type(${name})' for name in (*operands, result)])})"


def checked(numbers: Sequence[int]) -> Ints:
    if any(abs(number) >> 63 for number in numbers):
        raise Malformed("expected an integer that fits in 64 bits")
    return tuple(numbers)


# Types


def _functional(type_: Type, count: int) -> tuple[Type, ...]:
    signature = function_type(type_)
    if len(signature.inputs) != count or len(signature.results) != 1:
        raise Malformed(f"expected a function type with {count} inputs and one result")
    return signature.inputs + signature.results


def _read_complex(type_: Type) -> tuple[Type, ...]:
    if isinstance(type_, TensorType) and isinstance(type_.element, ComplexType):
        return (part := type_.with_element(type_.element.element)), part, type_
    return _functional(type_, 2)


def _write_complex(p: Speller, lhs: Type, rhs: Type, result: Type) -> str:
    return p(result if _read_complex(result) == (lhs, rhs, result) else FunctionType((lhs, rhs), (result,)))


def _read_select(first: Type, second: Type | None = None) -> tuple[Type, ...]:
    return _functional(first, 3) if second is None else (first, second, second, second)


def _write_select(p: Speller, pred: Type, on_true: Type, on_false: Type, result: Type) -> str:
    if on_true is on_false is result:
        return f"{p(pred)}, {p(result)}"
    return p(FunctionType((pred, on_true, on_false), (result,)))


def _read_tuple(type_: Type) -> tuple[Sequence[Type], Type]:
    if not isinstance(type_, TupleType):
        raise Malformed("expected tuple type")
    return type_.elements, type_


def _read_tokens(type_: Type) -> Type:
    """`after_all` may also state the function type, in which all are tokens."""
    types = type_.inputs + type_.results if isinstance(type_, FunctionType) else (type_,)
    if set(types) != {TOKEN_TYPE}:
        raise Malformed(f"expected only '{TOKEN_TYPE}'")
    return TOKEN_TYPE


stablehlo.directive("ComplexOpType", "TYPE", _read_complex, _write_complex)
stablehlo.directive("SelectOpType", 'TYPE ("," TYPE)?', _read_select, _write_select)
stablehlo.directive("TupleOpType", "TYPE", _read_tuple, lambda p, members, result: p(result))
stablehlo.directive("Tokens", "TYPE", _read_tokens, lambda p, type_: p(type_))
stablehlo.directive("Types", "list{TYPE}", tuple, lambda p, types: p.join(types))
stablehlo.directive(
    "PairwiseOpType",
    "list{TYPE}",
    lambda types: (types, types),
    lambda p, taken, given: p.join(taken),
)

# Constants


def _read_constant(parts: list[Any]) -> tuple[DictionaryAttr | None, Attribute, Type]:
    """A quantized constant, whose type is not that of its value, has a form much like the generic one."""
    if len(parts) == 2:
        attributes, value = parts
        if not isinstance(value, ElementsAttr):
            raise Malformed("expected a constant tensor")
        return attributes, value, value.type
    properties, attributes, type_ = parts
    given = DictionaryAttr.of({**(properties if isinstance(properties, DictionaryAttr) else {}), **(attributes or {})})
    if "value" not in given:
        raise Malformed("requires attribute 'value'")
    return given.without("value"), given["value"], *_functional(type_, 0)  # type: ignore[return-value]


def _write_constant(p: Speller, attributes: DictionaryAttr, value: ElementsAttr, type_: Type) -> str:
    shown = f" {p(attributes)}" if attributes else ""
    return f"{shown} {p(value)}" if value.type is type_ else f"() <{{value = {p(value)}}}>{shown} : () -> {p(type_)}"


stablehlo.directive("Constant", "short_constant | long_constant", _read_constant, _write_constant)

# Numbers


def _read_sizes(sizes: Sequence[int | str]) -> tuple[int | None, ...]:
    checked([size for size in sizes if isinstance(size, int)])
    return tuple([size if isinstance(size, int) else None for size in sizes])


def _read_float_format(word: str) -> tuple[int, ...]:
    exponent, _, mantissa = word[1:].partition("m")
    if not (word.startswith("e") and word.isascii() and exponent.isdigit() and mantissa.isdigit()):
        raise Malformed(f"expected exponent mantissa in format e#m#, saw {word}")
    return tuple([read_bounded(digits, 31, "too many bits") for digits in (exponent, mantissa)])


def _read_ranges(*ranges: list[Any]) -> tuple[Ints, ...]:
    full = [(start, limit, 1 if stride is None else stride) for start, limit, stride in ranges]
    return tuple([checked([numbers[part] for numbers in full]) for part in range(3)])


def _write_ranges(p: Speller, starts: Ints, limits: Ints, strides: Ints) -> str:
    ranges = zip(starts, limits, strides, strict=True)
    return f"[{', '.join([f'{start}:{limit}' + f':{stride}' * (stride != 1) for start, limit, stride in ranges])}]"


def _read_dot(*pairs: list[list[int]]) -> DotDimensions:
    lists = [checked(numbers) for pair in pairs for numbers in pair]
    return DotDimensions(*lists) if len(pairs) == 2 else DotDimensions((), (), *lists)


def _write_dot(p: Speller, numbers: DotDimensions) -> str:
    lhs_batch, rhs_batch, lhs, rhs = map(list, numbers.fields)
    batching = f"batching_dims = {lhs_batch} x {rhs_batch}, " if lhs_batch or rhs_batch else ""
    return f"{batching}contracting_dims = {lhs} x {rhs}"


def _read_operands(*slots: Slot) -> Sequence[Slot]:
    return slots


stablehlo.directive("Sizes", "sizes", _read_sizes, lambda p, sizes: spell_shape(sizes)[1:-1])
stablehlo.directive("ExponentMantissa", "NAME", _read_float_format, lambda p, e, m: f"e{e}m{m}")
stablehlo.directive("SliceRanges", '"[" (slice_range ("," slice_range)*)? "]"', _read_ranges, _write_ranges)
stablehlo.directive(
    "DotDimensionNumbers",
    '("batching_dims" "=" paired_dimensions ",")? "contracting_dims" "=" paired_dimensions',
    _read_dot,
    _write_dot,
)
# Upstream writes a stray comma for no operands, which it cannot read. That is read here, and never written.
stablehlo.directive(
    "OperandsBeforeComma",
    '(VALUE ",")+ | ","?',
    _read_operands,
    lambda p, names: ", ".join(names) + "," if names else None,
)

# Convolutions

_ROLES = ("bf", "io", "bf")
"""The letters of the dimensions that are not spatial, in the input, the kernel and the result."""
_WINDOW = ("stride", "pad", "lhs_dilate", "rhs_dilate", "reverse")


def _read_layouts(layouts: list[list[int | str]]) -> ConvDimensions:
    fields: list[Any] = []
    for layout, letters in zip(layouts, _ROLES, strict=True):
        spatial = range(len(layout) - 2)
        if len(layout) < 2 or set(layout) != {*letters, *spatial}:
            raise Malformed(f"expected '{letters[0]}', '{letters[1]}' and spatial dimensions from 0 up, each once")
        fields += (*map(layout.index, letters), tuple(map(layout.index, spatial)))
    return ConvDimensions(*fields)


def _write_layouts(p: Speller, numbers: ConvDimensions) -> str | None:
    texts = []
    for layout, letters in zip(numbers.layouts, _ROLES, strict=True):
        if not is_permutation(layout):
            return None
        roles = sorted(zip(layout, [*letters, *map(str, range(len(layout) - 2))], strict=True))
        texts.append(f"[{', '.join([role for _, role in roles])}]")
    return "{}x{}->{}".format(*texts)


def _read_conv_fields(*parts: list[Any]) -> tuple[Any, ...]:
    if len(parts) == 1 and len(parts[0]) == len(_ROLES):
        return _read_layouts(parts[0]).fields
    fields: dict[str, Any] = {name: () if "spatial" in name else 0 for name in ConvDimensions.parameters}
    for name, value in _once_each(parts, list(fields)).items():
        if isinstance(value, list) != ("spatial" in name):
            raise Malformed(f"expected {'a list' if 'spatial' in name else 'an integer'} for '{name}'")
        fields[name] = checked(value) if isinstance(value, list) else checked([value])[0]
    return tuple(fields.values())


def _write_conv_fields(p: Speller, *fields: Any) -> str:
    named = zip(ConvDimensions.parameters, fields, strict=True)
    raw = ", ".join([f"{name} = {list(value) if isinstance(value, tuple) else value}" for name, value in named])
    return _write_layouts(p, ConvDimensions(*fields)) or f"raw {raw}"


def _once_each(fields: Sequence[list[Any]], names: Sequence[str]) -> dict[str, Any]:
    given = {field[0]: field[1] for field in fields}
    if not given.keys() <= set(names):
        raise Unfit(f"expected one of: {', '.join(names)}")
    if len(given) < len(fields):
        raise Malformed("expected each field at most once")
    return given


def _read_window_list(name: str, items: list[Any]) -> Any:
    if name == "pad":
        if not all(isinstance(item, list) and len(item) == 2 for item in items):
            raise Malformed("expected pairs of integers for 'pad'")
        return tuple(map(checked, items))
    if name == "reverse" and not any(isinstance(item, list) for item in items):
        return tuple([item not in ("false", 0) for item in items])
    if not all(isinstance(item, int) for item in items):
        raise Malformed(f"expected integers for '{name}'")
    return checked(items)


def _read_window(*fields: list[Any]) -> tuple[Any, ...]:
    given = _once_each(fields, _WINDOW)
    return tuple([_read_window_list(name, given[name]) if name in given else None for name in _WINDOW])


def _write_window(p: Speller, *lists: Ints | Rows | None) -> str:
    def spell(item: Any) -> str:
        return f"[{', '.join(map(spell, item))}]" if isinstance(item, tuple) else str(item).lower()

    given = [f"{name} = {spell(items)}" for name, items in zip(_WINDOW, lists, strict=True) if items is not None]
    return f"{{{', '.join(given)}}}"


stablehlo.directive("ConvolutionDimensions", "conv_layouts", _read_layouts, _write_layouts)
stablehlo.directive(
    "ConvolutionFields", 'conv_layouts | "raw" (conv_field ",")* conv_field?', _read_conv_fields, _write_conv_fields
)
stablehlo.directive("Window", '"{" (window_field ",")* window_field? "}"', _read_window, _write_window)
