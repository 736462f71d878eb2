"""Arguments from text, and results as text."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute
from pyopt.ir.diagnostics import ParseError
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.spelling import Speller
from pyopt.ir.types import ComplexType, MemRefType, ShapedType, TensorType, TupleType, Type, element_type, plain_type
from pyopt.running.arrays import element_of, unpacked
from pyopt.running.errors import RunError, Stop
from pyopt.running.functions import WrongArgument, as_argument, is_numeric
from pyopt.running.npy import read_npy
from pyopt.running.scalars import is_integer
from pyopt.running.values import TOKEN, to_attribute, unnested
from pyopt.syntax.reader.files import parse_attribute, parse_type

_MOST_PRINTED = 2**22
_TRUTHS = {"true": True, "false": False}
_IREE = re.compile(r"(?!0x[\da-f]+$)((?:\d+x)*(?:[su]?i|b?f)\d\w*)(?:\s*=(.*))?", re.S)
"""`2x2xf32=[1 2][3 4]`. Without elements, it is zeros."""
_WRAPPED = re.compile(r"(?:\w+\.)*(?:array|tensor|constant)\((.*?)(?:,\s+\w+=.*)?\)|dense<(.*)>", re.S | re.I)
"""As NumPy, JAX, TensorFlow and PyTorch show an array, or MLIR."""
_SHOWN = re.compile(r"<tf\.\w+\b.*?numpy=\s*(.*)>", re.S)
"""As Python's prompt shows one of TensorFlow's."""
_SCALAR = re.compile(r"\b(?:np|numpy)\.[a-z]+\d+\(([^()]*)\)")


def read_input(text: str, type_: Type, takes_types: bool = False) -> Any:
    """What `as_argument` takes, from `@FILE.npy`, an attribute, or numbers as Python, NumPy or IREE spell them.

    With `takes_types`, text that is only a type gives that.
    """
    if (text := text.strip()).startswith("@"):
        return read_npy(text[1:])
    text, type_ = text.replace("\N{MINUS SIGN}", "-"), unnested(type_)
    text = _SCALAR.sub(r"\1", shown[1] if (shown := _SHOWN.fullmatch(text)) else text)
    with suppress(ParseError):
        if takes_types:
            return plain_type(parse_type(text))
    try:
        return _read_numeric(text, type_) if is_numeric(type_) else _read_other(text, type_)
    except (ParseError, ValueError, OverflowError, WrongArgument, Stop) as error:
        cause = _other_kind(text) or getattr(error, "message", str(error))
        raise RunError(f"cannot read --input={text:.80} as a value of '{type_}': {cause}") from None


def _other_kind(text: str) -> str | None:
    if text.endswith((".npy", ".npz")):
        return f"a file is given as --input=@{text.rpartition('@')[2]}"
    return "to make up its numbers, add --input-seed=N" if text.startswith(("tensor<", "memref<", "rand")) else None


def _read_other(text: str, type_: Type) -> Any:
    return _read_iree(*found.groups()) if (found := _IREE.fullmatch(text)) else parse_attribute(text)


def _read_numeric(text: str, type_: Type) -> Any:
    if found := _IREE.fullmatch(text):
        return _read_iree(*found.groups())
    numbers, colon, stated = text.rpartition(":")
    with suppress(ParseError):
        if colon:
            return parse_attribute(text)
        if "0x" in text or text.startswith(("dense", "sparse")):  # A float in hex is its bits.
            shown = TensorType(type_.shape, type_.element) if isinstance(type_, MemRefType) else type_
            return parse_attribute(f"{text} : {shown}")
    if not colon or text.endswith(")"):
        return _read_numbers(text, element_type(type_))
    own = parse_type(stated)
    if not is_numeric(own):
        raise ValueError(f"'{own}' is no type of numbers")
    return _typed(_read_numbers(numbers.strip(), element_type(own)), own)


def _read_iree(stated: str, elements: str | None) -> Attribute:
    """The brackets do not matter."""
    type_: Any = parse_type(f"tensor<{stated}>")
    words = re.findall(r"[^\s,\[\]]+", "0" if elements is None else elements)
    numbers = [_number(word, type_.element) for word in words]
    if len(numbers) == 1:
        return _typed(numbers[0], type_)
    if len(numbers) != math.prod(type_.shape):
        raise ValueError(f"{stated} has {math.prod(type_.shape)} elements, but {len(numbers)} are given")
    return _typed(np.array(numbers, dtype=object).reshape(type_.shape).tolist(), type_)


def _typed(numbers: Any, type_: Type) -> Attribute:
    """As a constant, so that its stated type is checked against the argument's."""
    shape = type_.shape if isinstance(type_, ShapedType) else ()
    try:
        return as_constant(as_argument(numbers, tensor := TensorType(shape, element_type(type_))), tensor)
    except WrongArgument as wrong:
        raise ValueError(f"it states '{type_}', but holds {wrong}") from None


def _read_numbers(text: str, element: Type) -> Any:
    """One number, or nested lists of them. Spaces serve as commas, and the outer brackets may be left out."""
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1] or wrapped[2] or ""
    if isinstance(element, ComplexType):  # NumPy pads between the two parts.
        text = re.sub(r"(?<=[\d.nf])\s*+([+-])\s*+(?=[\w.+-]*j)", r"\1", text)
    else:
        text = text.replace("(", "[").replace(")", "]")
    found = _nested(text, lambda word: _number(word, element))
    if not found:
        raise ValueError("it holds no number")
    return found[0] if len(found) == 1 else found


def _nested(text: str, read: Callable[[str], Any]) -> list[Any]:
    lists: list[list[Any]] = [[]]
    for word in re.findall(r"[\[\]]|[^\s,\[\]]+", text):
        if word == "[":
            lists[-1].append(inner := list[Any]())
            lists.append(inner)
        elif word != "]":
            lists[-1].append(read(word))
        elif len(lists) > 1:
            lists.pop()
        else:
            raise ValueError("a bracket is closed that was never opened")
        if len(lists) > 64:
            raise ValueError("its brackets nest too deeply")
    if len(lists) > 1:
        raise ValueError("a bracket is not closed")
    return lists[0]


def _number(word: str, element: Type) -> int | float | complex:
    if word.lower() in _TRUTHS:
        return _TRUTHS[word.lower()]
    if word == "...":
        raise ValueError("'...' stands for elements that are left out; save the array, and give it as @FILE.npy")
    try:
        if is_integer(element):
            return int(word, 16 if "0x" in word.lower() else 0 if "0b" in word.lower() else 10)
        return complex(word) if isinstance(element, ComplexType) else float(word)
    except ValueError:
        raise ValueError(f"'{word:.40}' is no {'integer' if is_integer(element) else 'number'}") from None


def as_constant(value: Any, type_: Type) -> Attribute:
    """A memref or a buffer is shown as a tensor, and what no attribute can say as `unit`."""
    if isinstance(type_, TupleType):
        return ArrayAttr(tuple(map(as_constant, value, type_.elements)))
    if (flat := unnested(type_)) is not type_:
        value, type_ = unpacked(value), flat
    elif isinstance(type_, MemRefType):
        type_ = TensorType(value.shape, type_.element)
    elif isinstance(value, np.ndarray) and not is_numeric(type_):
        type_ = TensorType(value.shape, element_of(value.dtype))
    return to_attribute(value, type_) or UNIT


def spell_result(value: Any, type_: Type, elide_above: int | None = None) -> str:
    constant, speller = as_constant(value, type_), Speller()
    if constant is UNIT and value is not UNIT and not (isinstance(value, str) and value == TOKEN):
        raise RunError(f"pyopt cannot print a result of type '{type_}'")
    speller.hex_above, speller.elide_above = None, elide_above
    count = value.size if isinstance(constant, DenseElementsAttr) and not constant.is_splat else 0
    if _MOST_PRINTED < count <= (count if elide_above is None else elide_above):
        raise RunError(f"a result of {count} elements is too long to print; save it with --output=@FILE.npy")
    return speller(constant)
