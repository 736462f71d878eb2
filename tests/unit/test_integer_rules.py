"""Random expressions over 3-bit integers give the same for every input after they are canonicalized."""

import itertools
import random
import re

import pytest
import reference

from pyopt import Pipeline, parse
from pyopt.passes import CSE, Canonicalize

WIDTHS = [1, 2, 3, 5]
FAMILIES = [
    ["addi", "subi"],
    ["addi", "subi", "muli", "divsi", "divui"],
    ["andi", "ori", "xori"],
    reference.INTEGER_OPS,
]


def expression(rng):
    """A function whose ops mostly use the one before, so that rules over several ops get their chance."""
    lines, values, names = [], {1: ["%p"], 2: [], 3: ["%x", "%y"], 5: []}, rng.choice(FAMILIES)

    def emit(text, width):
        lines.append(f"%{len(lines)} = arith.{text}")
        values[width].append(f"%{len(lines) - 1}")
        return values[width][-1]

    def pick(width):
        if values[width] and rng.random() < 0.6:
            return rng.choice(values[width][-3:])
        name = emit(f"constant {rng.choice([0, 1, 2**width - 1, rng.randrange(2**width)])} : i{width}", width)
        return values[width].pop() and name

    last, width = "%x", 3
    for _ in range(rng.randint(2, 6)):
        kind, (a, b) = rng.random(), rng.sample([last, pick(width)], 2)
        if kind < 0.6:
            name = rng.choice(names)
            flags = rng.choice(["", "", "<nsw>", "<nuw>", "<nsw, nuw>"]) if name in ("addi", "subi", "muli") else ""
            last = emit(f"{name} {a}, {b} {flags and 'overflow' + flags} : i{width}", width)
        elif kind < 0.72:
            last, width = emit(f"cmpi {rng.choice(reference.INTEGER_PREDICATES)}, {a}, {b} : i{width}", 1), 1
        elif kind < 0.85:
            width, condition = (rng.choice(WIDTHS), last) if width == 1 else (width, pick(1))
            last = emit(f"select {condition}, {pick(width)}, {pick(width)} : i{width}", width)
        else:
            target = rng.choice([other for other in WIDTHS if other != width])
            name = "trunci" if target < width else rng.choice(["extsi", "extui"])
            last, width = emit(f"{name} {last} : i{width} to i{target}", target), target
    body = "\n".join(lines)
    return f"func.func @f(%x: i3, %y: i3, %p: i1) -> i{width} {{\n{body}\nreturn {last} : i{width}\n}}"


def step(op, operands):
    name, width = op.name.removeprefix("arith."), op.operands[0].type.width if operands else 0
    if name == "constant":
        return op.properties["value"].unsigned
    if name == "select" and operands[0] is not None:
        return operands[2 - operands[0]]
    if None in operands:
        return None
    if name == "cmpi":
        return reference.compare_integers(reference.INTEGER_PREDICATES[op.attr("predicate").value], *operands, width)
    if len(operands) == 1:
        return (reference.signed(*operands, width) if name == "extsi" else operands[0]) % 2**op.result.type.width
    return reference.integer_op(name, *operands, width, re.findall("n[su]w", str(op.attr("overflowFlags"))))


def table(module):
    """The result for every input, or None where it is undefined."""
    body, results = module.body.first.body, []
    for inputs in itertools.product(range(8), range(8), range(2)):
        known = dict(zip(body.arguments, inputs, strict=True))
        for op in list(body)[:-1]:
            known[op.result] = step(op, [known[operand] for operand in op.operands])
        results.append(known[body.last.operands[0]])
    return results


def check(seed):
    """Returns whether the expression got shorter."""
    text = expression(random.Random(seed))
    module = parse(text)
    before, size = table(module), len(list(module.walk()))
    Pipeline(Canonicalize(test_convergence=True), CSE()).run(module)
    assert all(old in (None, new) for old, new in zip(before, table(module), strict=True)), f"{text}\n{module}"
    return len(list(module.walk())) < size


@pytest.mark.parametrize("first", range(0, 1000, 250))
def test_rules_keep_every_defined_result(first):
    assert sum(map(check, range(first, first + 250))) > 100
