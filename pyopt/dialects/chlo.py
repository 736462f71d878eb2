"""The `chlo` dialect, which JAX mixes with `stablehlo`: the ops that only compute a value are described as pure."""

from pyopt.definitions.dialects import Dialect

chlo = Dialect("chlo", lazy=True)
chlo.describe_pure(
    """
    acos acosh asin asinh atan atanh bessel_i1e conj constant constant_like cosh digamma erf erf_inv erfc is_inf
    is_neg_inf is_pos_inf lgamma next_after polygamma sinh square tan top_k zeta
    """
)
