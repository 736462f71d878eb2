"""A pass with a classic fault, for --check-passes to find: a shift rounds down, and `divsi` toward zero."""

import pyopt


class DivToShift(pyopt.Pass):
    """Turn each signed division by a power of two into a shift."""

    name = "div-to-shift"

    def run(self, root: pyopt.Operation) -> bool:
        for op in [op for op in root.walk() if op.name == "arith.divsi"]:
            divisor, builder = op["rhs"].constant, pyopt.Builder.before(op)
            if isinstance(divisor, pyopt.IntegerAttr) and divisor.value > 0 and divisor.value.bit_count() == 1:
                amount = builder.constant(pyopt.IntegerAttr(divisor.value.bit_length() - 1, divisor.type))
                op.replace_all_uses_with(builder.create("arith.shrsi", op["lhs"], amount).results)
                op.erase()
        return True
