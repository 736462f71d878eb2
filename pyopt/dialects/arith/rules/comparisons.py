"""`cmpi` and `cmpf`."""

from __future__ import annotations

import math

from pyopt.definitions.ops import Folded
from pyopt.dialects.arith import CMPF, CMPI, EXTSI, EXTUI, SITOFP, XORI
from pyopt.dialects.arith.constants import constant_of, number, scalar
from pyopt.dialects.arith.kinds import FLOAT_PREDICATE, INTEGER_PREDICATE
from pyopt.dialects.arith.rules.bits import extended_alike, negated
from pyopt.dialects.arith.rules.casts import converted_integer
from pyopt.dialects.arith.semantics import compare_floats
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running import float_math
from pyopt.running.folding import fold_by_meaning

# A predicate ends in the name of its relation.
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


def predicate(op: Operation) -> str:
    return (INTEGER_PREDICATE if op.definition is CMPI else FLOAT_PREDICATE).words[op.properties["predicate"]]


def opposite(word: str) -> str:
    """The integer predicate that holds where `word` does not."""
    return word[:-2] + _OPPOSITE[word[-2:]]


def _compare(rewriter: Rewriter, word: str, lhs: Value, rhs: Value) -> Value:
    return rewriter.create(CMPI, lhs, rhs, predicate=word).result


@CMPI.fold
def fold_cmpi(op: Operation) -> Folded:
    (lhs, rhs), word = op.operands, predicate(op)
    if lhs is rhs:
        return constant_of(op.result.type, word[-2:] in ("eq", "le", "ge"))
    if rhs.constant is None:
        return None
    if word == "ne" and number(rhs) == 0:  # ext(b) != 0 -> b, for a boolean b
        extension = lhs.produced_by(EXTSI) or lhs.produced_by(EXTUI)
        source = extension.operands[0] if extension else lhs
        if scalar(source) is I1:
            return source
    if word == "eq" and scalar(lhs) is I1 and number(rhs) == -1:  # b == true -> b
        return lhs
    return fold_by_meaning(op)


@CMPI.rewrite
def move_constant_right(op: Operation, rewriter: Rewriter) -> bool | None:
    """c < x -> x > c"""
    lhs, rhs = op.operands
    if lhs.constant is None or rhs.constant is not None:
        return None
    word = predicate(op)
    op["predicate"] = word[:-2] + _MIRRORED[word[-2:]]
    rewriter.set_operands(op, (rhs, lhs))
    return True


@CMPI.rewrite
def narrow_equality(op: Operation, rewriter: Rewriter) -> Value | None:
    """ext(x) == ext(y) -> x == y"""
    found = extended_alike(op)
    return _compare(rewriter, predicate(op), *found[1:]) if found and predicate(op) in ("eq", "ne") else None


@XORI.rewrite
def invert_comparison(op: Operation, rewriter: Rewriter) -> Value | None:
    """not (x < y) -> x >= y"""
    inner = op.operands[0].produced_by(CMPI)
    if inner is None or negated(op.result) is None:
        return None
    return _compare(rewriter, opposite(predicate(inner)), *inner.operands)


@CMPF.fold
def fold_cmpf(op: Operation) -> Folded:
    format_ = scalar(op.operands[0]).format
    if any(bits is not None and format_.is_nan(bits) for bits in map(number, op.operands)):
        return constant_of(op.result.type, compare_floats(math.nan, math.nan, predicate(op)))
    return fold_by_meaning(op)


@CMPF.rewrite
def compare_as_integers(op: Operation, rewriter: Rewriter) -> Value | None:
    """sitofp(x) < 4.5 -> x <= 4, if the conversion is exact."""
    found, bits = converted_integer(op.operands[0]), number(op.operands[1])
    if found is None or bits is None or op.result.type is not I1:
        return None
    (cast, lowest, highest), word = found, predicate(op)
    bound, relation = float_math.ordered(bits, scalar(op.operands[1]).format), word[1:]
    is_whole = lowest <= bound <= highest and bound == math.trunc(bound)
    if relation not in _MIRRORED or not lowest <= bound <= highest or (relation in ("eq", "ne") and not is_whole):
        return rewriter.constant(IntegerAttr(compare_floats(lowest, bound, word), I1))
    if not is_whole:  # The bound moves toward zero, onto an integer that is on one side of it.
        relation = ("le" if bound > 0 else "lt") if relation[0] == "l" else ("gt" if bound > 0 else "ge")
    x = cast.operands[0]
    limit = rewriter.constant(IntegerAttr(math.trunc(bound), x.type))
    prefix = "" if relation in ("eq", "ne") else "s" if cast.definition is SITOFP else "u"
    return _compare(rewriter, prefix + relation, x, limit)
