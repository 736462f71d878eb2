"""Generators of programs that the growth benchmark runs."""

from pieces import chain, function
from stablehlo_workloads import wide_tuple
from workloads import calls, scalar, stablehlo


def counted_loop(trips):
    """It adds to one element of a buffer on each trip."""
    buffer = f"memref<{trips}xi32>"
    body = f"""%lo = arith.constant 0 : index
%hi = arith.constant {trips} : index
%one = arith.constant 1 : index
%m = memref.alloc() : {buffer}
%r = scf.for %i = %lo to %hi step %one iter_args(%a = %x) -> (i32) {{
memref.store %a, %m[%i] : {buffer}
%b = memref.load %m[%i] : {buffer}
%c = arith.addi %b, %x : i32
scf.yield %c : i32
}}
"""
    return function("%x: i32", body, "%r", "i32")


def filled_tensor(size):
    """A loop that inserts each element of a tensor."""
    type_ = f"tensor<{size}xf32>"
    body = f"""%lo = arith.constant 0 : index
%hi = arith.constant {size} : index
%one = arith.constant 1 : index
%start = arith.constant dense<0.0> : {type_}
%t = scf.for %i = %lo to %hi step %one iter_args(%a = %start) -> ({type_}) {{
%b = tensor.insert %x into %a[%i] : {type_}
scf.yield %b : {type_}
}}
%r = tensor.extract %t[%lo] : {type_}
"""
    return function("%x: f32", body, "%r", "f32")


def scan(trips):
    """A loop as JAX writes it, which reads a row of one tensor on each trip, and writes a row of another in a call."""
    whole, row, index = f"tensor<{trips}x256xf32>", "tensor<1x256xf32>", "tensor<i32>"
    zero = f"%zero = stablehlo.constant dense<0> : {index}\n"
    types = f"({whole}, {row}, {index}, {index}) -> {whole}"
    update = f"%u = stablehlo.dynamic_update_slice %all, %row, %i, %zero : {types}\n"
    body = f"""{zero}%one = stablehlo.constant dense<1> : {index}
%end = stablehlo.constant dense<{trips}> : {index}
%r:2 = stablehlo.while(%i = %zero, %ys = %xs) : {index}, {whole}
cond {{
%more = stablehlo.compare LT, %i, %end : ({index}, {index}) -> tensor<i1>
stablehlo.return %more : tensor<i1>
}} do {{
%x = stablehlo.dynamic_slice %xs, %i, %zero, sizes = [1, 256] : ({whole}, {index}, {index}) -> {row}
%y = stablehlo.negate %x : {row}
%next = func.call @update(%ys, %y, %i) : ({whole}, {row}, {index}) -> {whole}
%j = stablehlo.add %i, %one : {index}
stablehlo.return %j, %next : {index}, {whole}
}}
%first = stablehlo.slice %r#1 [0:1, 0:256] : ({whole}) -> {row}
"""
    callee = function(f"%all: {whole}, %row: {row}, %i: {index}", zero + update, "%u", whole, "private @update")
    return function(f"%xs: {whole}", body, "%first", row) + callee


def large_tensors(count):
    """A chain of ops on a megabyte each, of which only the last need be held."""
    t = "tensor<262144xf32>"
    text = chain(count, t, f"%v$m = stablehlo.tanh %v$n : {t}")
    return text.replace("@main", "private @chain") + function(
        f"%x: {t}",
        f"%y = call @chain(%x) : ({t}) -> {t}\n%z = stablehlo.slice %y [0:1] : ({t}) -> tensor<1xf32>\n",
        "%z",
        "tensor<1xf32>",
    )


_RUN = ["--run", "--input-seed=1"]
ROWS = {
    "run-layers": (stablehlo, 3_000, _RUN, "{} layers of StableHLO, run"),
    "run-memory": (large_tensors, 1_000, _RUN, "A chain of {} ops on tensors of 1 MiB, run"),
    "run-calls": (calls, 40_000, _RUN, "{} calls, run"),
    "run-wide": (wide_tuple, 4_000, _RUN, "A function with {} results, run"),
    "run-loop": (counted_loop, 200_000, _RUN, "A loop of {} trips over a buffer, run"),
    "run-scan": (scan, 30_000, _RUN, "A JAX `scan` over {} rows, run"),
    "run-inserts": (filled_tensor, 200_000, _RUN, "A loop that inserts the {} elements of a tensor, run"),
    "check-passes": (scalar, 10_000, ["--canonicalize", "--check-passes"], "{} ops, with `--check-passes`"),
}
