"""An update writes into a tensor only if nothing else can see it."""

import random

import numpy as np
import pytest

from pyopt import Limits, parse, run
from pyopt.running.ownership import Handovers, Ownership

T = "tensor<4xi32>"
CALLEES = f"""func.func @put(%t: {T}, %i: index, %x: i32) -> {T} {{
  %u = tensor.insert %x into %t[%i] : {T}
  return %u : {T}
}}
func.func @both(%t: {T}, %i: index, %x: i32) -> ({T}, {T}) {{
  %u = func.call @put(%t, %i, %x) : ({T}, index, i32) -> {T}
  return %u, %u : {T}, {T}
}}
func.func @first(%t: {T}, %u: {T}) -> {T} {{ return %t : {T} }}
"""


def random_program(seed):
    """Updates, views, calls and loops, which mostly use the newest tensor and sometimes an old one."""
    rng, lines = random.Random(seed), []

    def block(tensors, indices, depth):
        tensors, number = list(tensors), "%x"

        def pick():
            return tensors.pop() if len(tensors) > 2 and rng.random() < 0.6 else rng.choice(tensors[-3:])

        for _ in range(rng.randrange(2, 7)):
            n, t, i, kind = f"%v{len(lines)}", pick(), rng.choice(indices), rng.randrange(9 if depth < 2 else 7)
            lines.append(f"{n}c = arith.constant {len(lines)} : i32  {n}x = arith.addi {number}, {n}c : i32")
            made = [n]
            if kind < 2:
                lines.append(f"{n} = tensor.insert {n}x into {t}[{i}] : {T}")
            elif kind == 2:
                lines.append(f"{n} = func.call @put({t}, {i}, {n}x) : ({T}, index, i32) -> {T}")
            elif kind == 3:
                lines.append(f"{n}:2 = func.call @both({t}, {i}, {n}x) : ({T}, index, i32) -> ({T}, {T})")
                made = [f"{n}#0", f"{n}#1"]
            elif kind == 4:
                lines.append(f"{n} = func.call @first({t}, {pick()}) : ({T}, {T}) -> {T}")
            elif kind == 5:
                lines.append(f"{n} = tensor.extract_slice {t}[0] [4] [1] : {T} to {T}")
            elif kind == 6:
                lines.append(f"{n} = tensor.extract {t}[{i}] : {T}")
                number, made = n, [t]
            else:
                carried = f"iter_args({n}a = {t}, {n}b = {pick()}) -> ({T}, {T})"
                lines.append(f"{n}:2 = scf.for {n}i = %zero to %three step %one {carried} {{")
                yielded = block([tensors[-1], f"{n}a", f"{n}b"], [*indices, f"{n}i"], depth + 1)
                lines.append(f"scf.yield {yielded} : {T}, {T} }}")
                made = [f"{n}#0", f"{n}#1"]
            tensors += made
        return ", ".join(rng.sample([pick(), pick()], 2))

    results = block(["%t", "%t"], ["%zero", "%three"], 0)
    constants = " ".join(f"%{name} = arith.constant {n} : index" for name, n in (("zero", 0), ("one", 1), ("three", 3)))
    body = "\n".join([constants, *lines])
    return f"{CALLEES}func.func @main(%t: {T}, %x: i32) -> ({T}, {T}) {{\n{body}\nreturn {results} : {T}, {T}\n}}"


@pytest.mark.parametrize("seed", range(30))
def test_results_are_those_of_always_copying(seed, monkeypatch):
    module, start = parse(random_program(seed)), np.int32([1, 2, 3, 4])
    found = run(module, start, 100)
    assert start.tolist() == [1, 2, 3, 4]
    monkeypatch.setattr(Ownership, "of", lambda *_: Handovers({}, {}))
    np.testing.assert_equal(found, run(module, start, 100))


def test_a_scan_takes_steps_for_its_rows_and_not_for_the_whole_tensor():
    whole, one, index = "tensor<1000000xi8>", "tensor<1xi8>", "tensor<i32>"
    text = f"""func.func @put(%all: {whole}, %x: {one}, %i: {index}) -> {whole} {{
      %u = stablehlo.dynamic_update_slice %all, %x, %i : ({whole}, {one}, {index}) -> {whole}
      return %u : {whole}
    }}
    func.func @main(%xs: {whole}, %zero: {index}, %one: {index}, %end: {index}) -> {whole} {{
      %r:2 = stablehlo.while(%i = %zero, %ys = %xs) : {index}, {whole} cond {{
        %more = stablehlo.compare LT, %i, %end : ({index}, {index}) -> tensor<i1>
        stablehlo.return %more : tensor<i1>
      }} do {{
        %x = stablehlo.dynamic_slice %xs, %i, sizes = [1] : ({whole}, {index}) -> {one}
        %j = stablehlo.add %i, %one : {index}
        %next = func.call @put(%ys, %x, %j) : ({whole}, {one}, {index}) -> {whole}
        stablehlo.return %j, %next : {index}, {whole}
      }}
      return %r#1 : {whole}
    }}"""
    xs = np.arange(1_000_000).astype(np.int8)
    (ys,) = run(parse(text), xs, 0, 1, 100, limits=Limits(steps=20_000))
    assert ys[:103].tolist() == [0, *range(100), 101, 102] and xs[:3].tolist() == [0, 1, 2]
