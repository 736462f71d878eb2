"""An invented dialect whose syntax has every trap for a reader that guesses, and random programs in it.

It exists twice. `truth` is defined, and tells what a text means. `guess` is only described, so pyopt carries it.
"""

import itertools
import re

from pyopt import Constraint, Dialect, Inlining, StringAttr, Trait, Variadic, parse, register_dialect, symbol_name
from pyopt.definitions.properties import STRING
from pyopt.ir.types import I32
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate

guess = Dialect("guess")
guess.inlining = Inlining()
for _name in ("mix", "bare", "fold", "pick"):
    guess.describe(_name, Trait.PURE)

truth = Dialect(
    "truth",
    complete=True,
    grammar="""
    pick: "(" list{VALUE} ")" ":" TYPE "->" VALUE
    kernel: "(" list{VALUE} ")" "=" "(" list{argument} ")" REGION
    """,
)
NUMBER = Constraint("i32", lambda type_: type_ is I32)
ONE, TWO, RESULT = {"a": NUMBER}, {"a": NUMBER, "b": NUMBER}, {"result": NUMBER}
NEST = {"regions": ["body"], "traits": Trait.NO_TERMINATOR, "default_dialect": "truth"}
truth.directive("I32", "", lambda count: (I32,) * count if count > 1 else I32, lambda p, *types: "")
truth.directive("Kind", '"truth.sum"', lambda: "sum", lambda p, kind: "truth.sum")
truth.directive("Name", "SYMBOL", lambda symbol: symbol[1:], lambda p, name: f"@{name}")
TYPES = "custom<I32>(type($a), type($b))"
truth.define("mix", operands=TWO, results=RESULT, syntax=f"$a `,` $b {TYPES} `:` type($result)")
truth.define("bare", operands=ONE, results=RESULT, syntax="$a `fast` custom<I32>(type($a), type($result))")
truth.define(
    "fold",
    operands=TWO,
    results=RESULT,
    properties={"kind": STRING},
    syntax=f"$a `applies` custom<Kind>($kind) `across` $b {TYPES} `:` type($result)",
)
truth.define("emit", operands=ONE, syntax="$a `:` type($a)")
truth.define("invoke", properties={"target": STRING}, syntax="custom<Name>($target)")
truth.define("scope", syntax="$body", **NEST)
PICK = truth.define("pick", operands={"a": Variadic(NUMBER)}, results=RESULT, properties={"tie": STRING})
KERNEL = truth.define("kernel", operands={"a": Variadic(NUMBER)}, **NEST)


@PICK.parser("pick")
def parse_pick(operands, type_, tied):
    """The result is tied to the first operand of that name."""
    tie = StringAttr(str([operand.name for operand in operands].index(tied.name)))
    return OpTemplate(PICK, operands, [type_] * len(operands), [type_], properties={"tie": tie})


@KERNEL.parser("kernel")
def parse_kernel(operands, parameters, body):
    return OpTemplate(
        KERNEL, operands, [I32] * len(operands), regions=[RegionTemplate(body, parameters, own_names=True)]
    )


register_dialect(truth)
register_dialect(guess)


def events(text):
    """All that `@main` emits and invokes, by the true reading of `text`."""
    functions = {symbol_name(op): op for op in parse(text.replace("guess.", "truth.")).body}
    log = []

    def run(region, arguments, values):
        for block in region.blocks:
            values = values | dict(zip(block.arguments, arguments, strict=True))
            for op in block:
                given, name = [values[value] for value in op.operands], op.name.partition(".")[2]
                if name == "return":
                    return given
                values.update(zip(op.results, step(op, name, given, values), strict=True))
        return []

    def step(op, name, given, values):
        if name == "call":
            return run(functions[op.attr("callee").root].regions[0], given, {})
        if name in ("scope", "kernel"):
            return run(op.regions[0], [value + 100 for value in given], values)
        if name in ("emit", "invoke"):
            log.append(given or op["target"])
            return []
        if name == "pick":
            return [sum(given) + 1000 * int(op["tie"])]
        return [op.result.constant.value if name == "constant" else sum(given) + 7 * name.startswith(("m", "b", "f"))]

    run(functions["main"].regions[0], [3], {})
    return log


class Writer:
    def __init__(self, rng):
        self.rng, self.numbers = rng, itertools.count()

    def block(self, scope, depth, callees, prefix="guess."):
        """Lines for a few ops. Many are dead or equal to another, so that the passes have much to try."""
        lines, scope = [], list(scope)
        for _ in range(self.rng.randint(2, 7)):
            a, b, name = self.rng.choice(scope[-3:]), self.rng.choice(scope), f"%v{next(self.numbers)}"
            makers = [
                f"arith.constant {self.rng.randint(0, 1)} : i32",
                f"arith.addi {a}, {b} : i32",
                f"guess.mix {scope[0]}, {scope[0]} : i32",
                f"guess.bare {a} fast",
                f"guess.fold {a} applies guess.sum across {b} : i32",
                f"guess.pick({a}, {b}) : i32 -> {b}",
                *[f"func.call {callee}({a}, {b}) : (i32, i32) -> i32" for callee in callees[:2]],
            ]
            kind = self.rng.random()
            if kind < 0.55:
                lines.append(f"{name} = {self.rng.choice(makers[:1] + makers)}")
                scope.append(name)
            elif kind < 0.85 or depth == 2:
                lines.append(prefix + self.rng.choice([f"emit {a} : i32"] * 4 + ["invoke @twin"]))
            else:
                lines += self.nest(scope, depth + 1, callees, a, b)
        return lines

    def nest(self, scope, depth, callees, a, b):
        """A kernel's arguments may have the names of values outside it."""
        head = "guess.scope {"
        if self.rng.random() < 0.7:
            scope = self.rng.sample([*scope[-3:], f"%v{next(self.numbers)}"], 2)
            colon = self.rng.choice([":", " :"])
            head = f"guess.kernel({a}, {b}) = ({scope[0]}{colon} i32, {scope[1]}{colon} i32) {{"
        body = self.block(scope, depth, callees, self.rng.choice(["guess.", ""]))
        return [head, f"  %v{next(self.numbers)} = arith.constant 9 : i32", *indented(body), "}"]


def indented(lines):
    return [f"  {line}" for line in lines]


def program(rng):
    """Two equal functions, of which `invoke` names the second by a string that looks like a symbol."""
    writer = Writer(rng)
    body = indented([*writer.block(["%a", "%b"], 0, []), "return %b : i32"])
    lines = []
    for name in ("@original", "@twin"):
        lines += [f"func.func private {name}(%a: i32, %b: i32) -> i32 {{", *body, "}"]
    main = [line for _ in range(2) for line in writer.block(["%x"], 0, ["@twin", "@original"])]
    return "\n".join([*lines, "func.func @main(%x: i32) {", *indented([*main, "return"]), "}", ""])


def reflowed(text, rng):
    """With some spaces and line breaks swapped, which to MLIR changes nothing."""

    def swap(gap):
        if rng.random() > (0.2 if "\n" in gap[0] else 0.05):
            return gap[0]
        return " " if "\n" in gap[0] else "\n" + " " * rng.choice([0, 2, 4, 8])

    return re.sub(r"\s+", swap, text)
