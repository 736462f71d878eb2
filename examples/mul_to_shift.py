from pyopt import Builder, IntegerAttr, Operation, Pass, Value, option


class MulToShift(Pass):
    """Replace multiplications by a power of two with shifts."""

    name = "mul-to-shift"
    smallest: int = option(2, help="The smallest factor to replace.")

    def run(self, root: Operation) -> bool:
        changed = False
        for op in root.walk():
            match op:
                case Operation("arith.muli", [x, Value(constant=IntegerAttr(n))]) if self.wants(n):
                    builder = Builder.before(op)
                    amount = builder.constant(IntegerAttr(n.bit_length() - 1, x.type))
                    op.replace_all_uses_with(builder.create("arith.shli", x, amount).results)
                    op.erase()
                    self.count("shifts made")
                    changed = True
        return changed

    def wants(self, factor: int) -> bool:
        return factor >= max(self.smallest, 1) and factor.bit_count() == 1
