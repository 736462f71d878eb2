from pyopt import Operation, Pass, lookup

DOT, TRANSPOSE = lookup("stablehlo.dot_general"), lookup("stablehlo.transpose")


class AbsorbTransposes(Pass):
    """x @ w.T needs no transpose: contract the other dimension of w."""

    name = "absorb-transposes"

    def run(self, root: Operation) -> bool:
        changed = False
        for dot in [op for op in root.walk() if op.definition is DOT]:
            transpose, dims = dot["rhs"].produced_by(TRANSPOSE), dot["dot_dimension_numbers"]
            is_plain = dims.rhs_contracting_dimensions == (0,) and not dims.rhs_batching_dimensions
            if is_plain and transpose and transpose["permutation"] == (1, 0):
                dot["dot_dimension_numbers"] = dims.replace(rhs_contracting_dimensions=[1])
                dot["rhs"], changed = transpose["operand"], True
        return changed
