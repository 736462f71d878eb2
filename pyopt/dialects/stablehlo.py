"""The `stablehlo` dialect: the ops that only compute a value are described as pure."""

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.inlining import Inlining
from pyopt.ir.traits import Trait

stablehlo = Dialect("stablehlo", lazy=True)
stablehlo.inlining = Inlining()
stablehlo.describe_pure(
    """
    abs add and atan2 cbrt ceil clamp compare complex convert cosine count_leading_zeros divide exponential
    exponential_minus_one floor imag is_finite log log_plus_one logistic maximum minimum multiply negate not or
    popcnt power real reduce_precision remainder round_nearest_afz round_nearest_even rsqrt select shift_left
    shift_right_arithmetic shift_right_logical sign sine sqrt subtract tan tanh xor

    bitcast_convert broadcast broadcast_in_dim concatenate dynamic_broadcast_in_dim dynamic_iota dynamic_pad
    dynamic_reshape dynamic_slice dynamic_update_slice gather get_dimension_size get_tuple_element pad
    real_dynamic_slice reshape reverse slice transpose tuple

    constant iota convolution dot dot_general
    """
)
stablehlo.describe("return", Trait.PURE | Trait.RETURN)
for _mnemonic in ("reduce", "reduce_window", "scatter", "select_and_scatter", "sort"):
    stablehlo.describe(_mnemonic, Trait.RECURSIVELY_PURE)
