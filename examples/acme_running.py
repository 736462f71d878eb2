import numpy as np

import pyopt

acme = pyopt.Dialect("acme")
T = pyopt.SameType(pyopt.ANY_TYPE)
SOFTSIGN = acme.define(
    "softsign",
    "x / (1 + |x|).",
    operands={"x": T},
    results={"y": T},
    traits=pyopt.Trait.PURE,
    syntax="$x attr-dict `:` type($x)",
)
SOFTSIGN.evaluate(pyopt.elementwise(lambda x: x / (1 + np.abs(x))))
pyopt.fold_constants(SOFTSIGN)
pyopt.register_dialect(acme)
