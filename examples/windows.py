from pyopt import ANY_TENSOR, I64_ARRAY, Dialect, DialectAttr, Enum, Trait, parameter, record_property, require

grid = Dialect("grid")


class Window(DialectAttr, dialect=grid, mnemonic="window", syntax="`<` struct(params) `>`"):
    sizes: tuple[int, ...] = parameter(I64_ARRAY)


POOL = grid.define(
    "pool",
    "Reduce each window of a tensor to one element.",
    operands={"input": ANY_TENSOR},
    properties={"window": record_property(Window), "mode": Enum(grid, "mode", ["max", "sum"]).implying("max")},
    results={"output": ANY_TENSOR},
    traits=Trait.PURE,
    syntax="$input `over` $window (`by` $mode^)? attr-dict `:` type($input)",
)


@POOL.infer
def pooled_type(input, window):
    require(len(window.sizes) == len(input.shape), "needs one window size for each dimension")
    return type(input)(tuple(n // size for n, size in zip(input.shape, window.sizes, strict=True)), input.element)
