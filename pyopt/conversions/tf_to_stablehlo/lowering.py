"""The conversion that each family of ops adds its rules to, and the form that the rules of tensor ops have."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.conversions.chlo_to_stablehlo import legalize as chlo
from pyopt.conversions.tf_to_stablehlo.tensors import Tensor, constant
from pyopt.definitions.binding import BrokenRule, require
from pyopt.definitions.integers import Integers, all_known, constant_integers
from pyopt.definitions.parts import as_list
from pyopt.dialects.shared.attaching import Rule
from pyopt.dialects.tf import tf
from pyopt.dialects.tf.adapters import Function, asking_for, keywords_of
from pyopt.dialects.tf.known import Lookback
from pyopt.dialects.tf.records import records
from pyopt.ir.diagnostics import VerifyError
from pyopt.ir.elements import is_numeric
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, FloatType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion

TO_STABLEHLO = Conversion(removes=[tf]) + chlo.TO_STABLEHLO
"""A rule may make an op of `chlo`, which is expanded at once."""


class Given(Tensor):
    """An operand of the op that is being converted."""

    def __init__(self, b: Converter, value: Value, op: Operation, place: int, lookback: Lookback) -> None:
        super().__init__(b, value)
        self.source, self._place, self._lookback = op.operands[place], place, lookback

    def known(self) -> Integers:
        """Its elements, with None for each that only a run will tell."""
        found = constant_integers(self.source) or self._lookback.integers(self.source)
        return (None,) * self.size if found is None else found

    def ints(self) -> tuple[int, ...]:
        if (found := all_known(self.known())) is None:
            raise BrokenRule(f"its operand #{self._place} is not a constant")
        return found

    def axis_of(self, tensor: Tensor) -> int:
        return self.ints()[0] % tensor.rank


def lowers(mnemonics: str, *, widens: bool = False) -> Callable[[Rule], Rule]:
    """The rule takes the operands in order, as `Given`. By keyword it takes properties, `op`, and `sizes`, which is the
    shape of the first result. It returns a `Tensor`, or a list, which is converted to the result's element type.

    It is asked only once the op's shape rule holds. With `widens`, narrow floats come as `f32`.
    """

    def attach(rule: Rule) -> Rule:
        TO_STABLEHLO.on(*records(mnemonics))(_on_values(rule, widens))
        return rule

    return attach


def lower_each(table: dict[str, Function], *, widens: bool = False) -> None:
    for mnemonics, rule in table.items():
        lowers(mnemonics, widens=widens)(rule)


def require_static(type_: Type) -> None:
    require(isinstance(type_, TensorType) and is_numeric(type_.element), f"StableHLO has nothing for '{type_}'")
    require(getattr(type_, "element_count", None) is not None, f"the shape of '{type_}' is not static")


def _widened(b: Converter, value: Value) -> Value:
    x = Tensor(b, value)
    return x.convert(F32).value if isinstance(x.element, FloatType) and x.element.width < 32 else value


def _on_values(rule: Function, widens: bool) -> Function:
    names = keywords_of(rule)

    def lower(b: Converter, *operands: Value, op: Operation, **parts: Any) -> list[Value]:
        lookback = Lookback()
        lookback.result_types(op)
        results: Any = op.result_types
        for type_ in (*op.operand_types, *results):
            require_static(type_)
        if not any(type_.element_count for type_ in results):
            return [constant(b, 0, type_).value for type_ in results]
        values = [_widened(b, value) if widens else value for value in operands]
        given = [Given(b, value, op, place, lookback) for place, value in enumerate(values)]
        parts |= {name: part for name, part in (("op", op), ("sizes", results[0].shape)) if name in names}
        try:
            found = as_list(rule(*given, **parts))
        except VerifyError as error:
            raise BrokenRule(error.diagnostic.message) from None
        return [x.convert(type_.element).value for x, type_ in zip(found, results, strict=True)]

    return asking_for(lower, [name for name in names if name != "sizes"])
