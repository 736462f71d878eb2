"""Generators for the growth of the lowerings of chlo and StableHLO."""

from pieces import chain
from stablehlo_workloads import composites, dynamic_chain, wide_tuple, wide_while
from workloads import stablehlo

_T, _ANY = "tensor<4xui32>", "tensor<?xf32>"


def client_ops(count):
    return chain(
        count // 2,
        _ANY,
        f"%a$n = chlo.asin %v$n : {_ANY} -> {_ANY}",
        f"%v$m = chlo.broadcast_add %a$n, %s : ({_ANY}, tensor<f32>) -> {_ANY}",
        arguments="%s: tensor<f32>",
    )


def loops(count):
    """Each has six ops, on unsigned integers."""
    return chain(
        count // 6,
        _T,
        f"%i$n, %v$m = stablehlo.while(%j = %from, %x = %v$n) : tensor<i32>, {_T} cond {{",
        "%more = stablehlo.compare LT, %j, %to : (tensor<i32>, tensor<i32>) -> tensor<i1>",
        "stablehlo.return %more : tensor<i1>\n} do {",
        "%next = stablehlo.add %j, %to : tensor<i32>",
        f"%y = stablehlo.multiply %x, %x : {_T}",
        f"stablehlo.return %next, %y : tensor<i32>, {_T}\n}}",
        arguments="%from: tensor<i32>, %to: tensor<i32>",
    )


_LOWER = ["--stablehlo-legalize-to-linalg"]
_TO_LOOPS = ["--lower-to-loops", "--require-dialects=none-of=stablehlo,linalg"]

ROWS = {
    "chlo-expand": (
        client_ops,
        100_000,
        ["--chlo-legalize-to-stablehlo"],
        "{} ops of chlo on dynamic shapes, expanded",
    ),
    "hlo-lower-layers": (stablehlo, 12_500, _LOWER, "{} layers of StableHLO, lowered to linalg"),
    "hlo-to-loops": (stablehlo, 1_000, _TO_LOOPS, "{} layers of StableHLO, `--lower-to-loops`"),
    "hlo-lower-loops": (loops, 100_000, _LOWER, "{} ops in loops, lowered to linalg"),
    "hlo-lower-dynamic": (dynamic_chain, 100_000, _LOWER, "A chain of {} ops that compute shapes, lowered to linalg"),
    "hlo-lower-while": (wide_while, 20_000, _LOWER, "A `stablehlo.while` over {} values, lowered to linalg"),
    "hlo-lower-tuple": (wide_tuple, 8_000, _LOWER, "A tuple of {} elements, each of which is taken, lowered"),
    "hlo-lower-composites": (composites, 5_000, _LOWER, "{} composites, lowered to linalg"),
}
