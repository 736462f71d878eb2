"""The `math` dialect: its ops are described as pure."""

from pyopt.definitions.dialects import Dialect

math = Dialect("math", lazy=True)
math.describe_pure(
    """
    absf absi acos acosh asin asinh atan atan2 atanh cbrt ceil clampf copysign cos cosh ctlz ctpop cttz erf erfc exp
    exp2 expm1 floor fma fpowi ipowi isfinite isinf isnan isnormal log log10 log1p log2 powf round roundeven rsqrt sin
    sincos sinh sqrt tan tanh trunc
    """
)
