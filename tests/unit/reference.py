"""What `arith` ops compute, written apart from pyopt's folds: integers by LLVM's definitions, floats by NumPy.

An integer is held unsigned. A function gives None where the result is undefined or poison.
"""

import math
import operator
from fractions import Fraction

import numpy as np


def signed(value, width):
    return value - (value >> (width - 1) << width)


def _quotient(rounded, read):
    def divide(a, b, width):
        if b == 0:
            return None
        result = rounded(Fraction(read(a, width), read(b, width)))
        return result if read(result % 2**width, width) == result else None

    return divide


def _unsigned(value, width):
    return value


def _shift(compute):
    return lambda a, b, width: compute(a, b, width) if b < width else None


def _remsi(a, b, width):
    return int(math.copysign(1, signed(a, width))) * (abs(signed(a, width)) % abs(signed(b, width))) if b else None


_INTEGER = {
    "addi": lambda a, b, width: a + b,
    "subi": lambda a, b, width: a - b,
    "muli": lambda a, b, width: a * b,
    "andi": lambda a, b, width: a & b,
    "ori": lambda a, b, width: a | b,
    "xori": lambda a, b, width: a ^ b,
    "maxui": lambda a, b, width: max(a, b),
    "minui": lambda a, b, width: min(a, b),
    "maxsi": lambda a, b, width: max(signed(a, width), signed(b, width)),
    "minsi": lambda a, b, width: min(signed(a, width), signed(b, width)),
    "shli": _shift(lambda a, b, width: a * 2**b),
    "shrui": _shift(lambda a, b, width: a // 2**b),
    "shrsi": _shift(lambda a, b, width: signed(a, width) // 2**b),
    "divui": _quotient(math.trunc, _unsigned),
    "divsi": _quotient(math.trunc, signed),
    "ceildivui": _quotient(math.ceil, _unsigned),
    "ceildivsi": _quotient(math.ceil, signed),
    "floordivsi": _quotient(math.floor, signed),
    "remui": lambda a, b, width: a % b if b else None,
    "remsi": _remsi,
}
INTEGER_OPS = list(_INTEGER)
INTEGER_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]


def integer_op(name, a, b, width, flags=""):
    """`flags` may hold `nsw` and `nuw`."""
    result = _INTEGER[name](a, b, width)
    if result is None or ("nuw" in flags and result % 2**width != result):
        return None
    if "nsw" in flags and _INTEGER[name](signed(a, width), signed(b, width), width) != signed(result % 2**width, width):
        return None
    return result % 2**width


def compare_integers(predicate, a, b, width):
    if predicate[0] == "s":
        a, b = signed(a, width), signed(b, width)
    return int(getattr(operator, predicate[-2:])(a, b))


def extended_op(name, a, b, width):
    exact = {"addui": a + b, "mului": a * b, "mulsi": signed(a, width) * signed(b, width)}[name.partition("_")[0]]
    high, low = divmod(exact % 4**width, 2**width)
    return low, high


def _extreme(choose, skips_nan):
    def extreme(a, b):
        if np.isnan(a) or np.isnan(b):
            return (b if np.isnan(a) else a) if skips_nan else a + b
        return choose(a, b, key=lambda x: (x, not np.signbit(x)))

    return extreme


FLOAT_OPS = {
    "addf": np.add,
    "subf": np.subtract,
    "mulf": np.multiply,
    "divf": np.divide,
    "remf": np.fmod,
    "maximumf": _extreme(max, False),
    "minimumf": _extreme(min, False),
    "maxnumf": _extreme(max, True),
    "minnumf": _extreme(min, True),
}
FLOAT_PREDICATES = [order + relation for order in "ou" for relation in ("eq", "ne", "lt", "le", "gt", "ge")]
FLOAT_PREDICATES += ["ord", "uno"]


def compare_floats(predicate, a, b):
    if np.isnan(a) or np.isnan(b):
        return predicate[0] == "u"
    return predicate == "ord" or (predicate != "uno" and bool(getattr(operator, predicate[1:])(a, b)))
