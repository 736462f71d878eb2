"""What the writers of random tensor programs share: values, constants, regions and functions."""

import math
import random
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

SPECIAL_FLOATS = {
    "f32": ["0x7F800000", "0xFF800000", "0x7FC00000"],
    "f64": ["0x7FF0000000000000", "0xFFF0000000000000", "0x7FF8000000000000"],
    "bf16": ["0x7F80", "0xFF80", "0x7FC0"],
}


class Val(NamedTuple):
    """`shape` is the actual one, or None for a scalar. The type does not state the sizes of the `hidden` axes."""

    name: str
    shape: tuple | None
    element: str
    hidden: frozenset = frozenset()

    def __str__(self):
        return self.name

    @property
    def type(self):
        return spell(self.shape, self.element, self.hidden)

    @property
    def rank(self):
        return len(self.shape)


def spell(shape, element, hidden=(), container="tensor"):
    if shape is None:
        return element
    return f"{container}<{''.join('?x' if n in hidden else f'{size}x' for n, size in enumerate(shape))}{element}>"


def listed(items):
    return ", ".join(map(str, items))


def types(values):
    return listed(value.type for value in values)


def is_float(element):
    return "f" in element


class Writer:
    """A subclass has `ELEMENTS`, `CONSTANT` and `FAMILIES`: lists of methods that make a value from another.

    Methods of one family tend to follow each other, since that is where rewrites find their patterns.
    """

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count()
        self.functions, self.lines, self.scope, self.arguments, self.depth = [], [], [], [], 0

    def chance(self, probability):
        return self.random.random() < probability

    def one(self, *choices):
        return self.random.choice(choices)

    def some(self, items, probability=0.5):
        return [item for item in items if self.chance(probability)]

    def shuffled(self, items):
        return self.random.sample(list(items), len(items))

    def shape(self, rank=None):
        rank = self.one(0, 1, 1, 2, 2, 2, 3) if rank is None else rank
        return tuple(self.one(1, 1, 2, 2, 3, 4, 6) for _ in range(rank))

    def fresh(self, shape, element, hidden=()):
        return Val(f"%v{next(self.numbers)}", None if shape is None else tuple(shape), element, frozenset(hidden))

    def op(self, text, shape, element, hidden=()):
        """`$` in the text stands for the result's type."""
        value = self.fresh(shape, element, hidden)
        self.lines.append(f"{value} = {text.replace('$', value.type)}")
        self.scope.append(value)
        return value

    def like(self, text, model):
        return self.op(text, *model[1:])

    def ops(self, text, models):
        values = [self.fresh(*model[1:]) for model in models]
        self.lines.append(f"{listed(values)} = {text}")
        self.scope += values
        return values

    def literal(self, element):
        if element == "i1":
            return self.one("true", "false")
        if is_float(element):
            return self.one(
                "0.0", "-0.0", "1.0", "1.0", "-1.0", "2.0", "0.5", "-2.5", "3.0", self.one(*SPECIAL_FLOATS[element])
            )
        top = 2 ** (64 if element == "index" else int(element.lstrip("ui")))
        return self.one(
            0, 0, 1, 1, 2, 3, 5, *([top - 1] if element[0] == "u" else [-1, -3, self.one(-top // 2, top // 2 - 1)])
        )

    def constant(self, shape, element, literal=None):
        def nested(sizes):
            return f"[{listed(nested(sizes[1:]) for _ in range(sizes[0]))}]" if sizes else self.literal(element)

        if literal is None:
            literal = nested(shape if shape and 0 < math.prod(shape) < 40 and self.chance(0.4) else ())
        if shape is None:
            return self.op(f"arith.constant {literal}{'' if element == 'i1' else ' : $'}", None, element)
        return self.op(f"{self.CONSTANT} dense<{literal}> : $", shape, element)

    def argument(self, shape, element):
        self.arguments.append(self.fresh(shape, element))
        return self.arguments[-1]

    def pick(self, shape, element):
        """A value of that static type."""
        shape = None if shape is None else tuple(shape)
        known = [value for value in self.scope + self.arguments if value[1:] == (shape, element, frozenset())]
        if known and self.chance(0.6):
            return self.one(*known[-4:])
        return self.constant(shape, element) if self.chance(0.55) else self.argument(shape, element)

    def tensor(self):
        known = [value for value in self.scope if value.shape is not None and value.element in self.ELEMENTS]
        return self.one(*known) if known and self.chance(0.7) else self.pick(self.shape(), self.one(*self.ELEMENTS))

    def chain(self, value, length):
        family = self.one(*self.FAMILIES)
        for _ in range(length):
            family = family if self.chance(0.55) else self.one(*self.FAMILIES)
            made = getattr(self, self.one(*family))(value)
            if made is not None and math.prod(made.shape) < 600:
                value = made
        return value

    def turned(self, value):
        """Another value of the same type, which depends on it."""
        made = self.static(self.chain(value, self.one(0, 1, 2, 3)))
        return self.same(made if made[1:] == value[1:] else value)

    @contextmanager
    def region(self, closing="}"):
        size, self.depth = len(self.scope), self.depth + 1
        yield
        self.scope, self.depth = self.scope[:size], self.depth - 1
        self.lines.append(closing)

    def function(self, name, visibility, first=None):
        """Write one that takes `first` and more. Returns its other arguments and its results."""
        outer = self.lines, self.scope, self.arguments
        self.lines, self.scope, self.arguments = [], [], []
        self.depth += first is not None
        start = self.argument(*first[1:3]) if first else self.tensor()
        results = [self.chain(start, self.random.randint(2, 4 if first else 9))]
        results += [self.chain(self.tensor(), self.random.randint(0, 4)) for _ in range(self.one(0, 1) if first else 2)]
        results = [self.static(value) for value in results] if first else results
        declared, others = listed(f"{value}: {value.type}" for value in self.arguments), self.arguments[1:]
        ending = f"return {listed(results)} : {types(results)}"
        self.functions += [
            f"func.func {visibility} @{name}({declared}) -> ({types(results)}) {{",
            *self.lines,
            ending,
            "}",
        ]
        self.depth -= first is not None
        self.lines, self.scope, self.arguments = outer
        return others, results

    def call(self, x, spelling="func.call @{name}({operands})"):
        if self.depth > 1:
            return None
        x, name = self.static(x), f"f{next(self.numbers)}"
        others, results = self.function(name, "private", x)
        for _ in range(self.one(1, 1, 2)):
            operands = [x, *[self.pick(*other[1:3]) for other in others]]
            text = spelling.format(name=name, operands=listed(operands))
            made = self.ops(f"{text} : ({types(operands)}) -> ({types(results)})", results)
        return made[0]

    def box(self, shape, strided=True):
        """Starts, sizes and strides that fit."""
        parts = []
        for whole in shape:
            stride = self.one(1, 1, 1, 2) if strided else 1
            size = (
                whole if stride == 1 and self.chance(0.4) else self.random.randint(min(whole, 1), -(-whole // stride))
            )
            parts.append((self.random.randint(0, max(whole - (size - 1) * stride - 1, 0)) if size else 0, size, stride))
        return [list(column) for column in zip(*parts, strict=True)] or [[], [], []]

    def factors(self, total):
        """A shape with that many elements."""
        shape = []
        while total > 1 and self.chance(0.6):
            shape.append(self.one(*[n for n in range(1, total + 1) if total % n == 0]))
            total //= shape[-1]
        return self.shuffled(shape + [total] * (total != 1 or self.chance(0.5)))

    def text(self):
        self.function("main", "")
        return "\n".join([*self.functions, ""])
