"""Random programs without undefined behaviour: integers, floats, memory, casts, calls, and all control flow."""

import itertools
import random

from reference import FLOAT_PREDICATES, INTEGER_PREDICATES

TYPES = ["i1", "i8", "i32", "i32", "f32", "f64"]
CELL = "memref<i32>"
FLOATS = ["0.0", "-0.0", "1.0", "-1.0", "0.1", "2.5", "1.0e30", "-7.0"]
CASTS = {
    "i1": [("extui", "i32"), ("extsi", "i8"), ("uitofp", "f32")],
    "i8": [("extsi", "i32"), ("extui", "i32"), ("trunci", "i1"), ("sitofp", "f32"), ("uitofp", "f64")],
    "i32": [("trunci", "i8"), ("sitofp", "f32"), ("sitofp", "f64")],
    "f32": [("extf", "f64")],
    "f64": [("truncf", "f32")],
}


def typed(values):
    """`%a, %b : i1, i8` from pairs of a name and a type."""
    return f"{', '.join(name for name, _ in values)} : {', '.join(type_ for _, type_ in values)}"


def declared(values):
    return ", ".join(f"{name}: {type_}" for name, type_ in values)


class Writer:
    """A scope is a list of the names and types of the values that can be used."""

    def __init__(self, seed):
        self.rng, self.lines, self.numbers, self.functions = random.Random(seed), [], itertools.count(), []

    def fresh(self, types):
        return [(f"%v{next(self.numbers)}", type_) for type_ in types]

    def op(self, text, *types):
        results = self.fresh(types)
        self.lines.append(f"{', '.join(name for name, _ in results)} = {text}")
        return results

    def constant(self, value, type_):
        return self.op(f"arith.constant {value} : {type_}", type_)[0][0]

    def pick(self, scope, type_):
        names = [name for name, other in scope if other == type_]
        if names and self.rng.random() < 0.8:
            return self.rng.choice(names[-3:])
        choices = FLOATS if type_[0] == "f" else [0, 1] if type_ == "i1" else [0, 1, -1, 2, 100, -128]
        return self.constant(self.rng.choice(choices), type_)

    def picks(self, scope, types):
        return [(self.pick(scope, type_), type_) for type_ in types]

    def some_types(self):
        return self.rng.choices(TYPES, k=self.rng.randint(1, 3))

    def run(self, scope, depth):
        """Write a few statements, and return the scope after them."""
        for _ in range(self.rng.choice([0, 1, 3, 5])):
            nested = [self.branch, self.branch, self.counted, self.repeat, self.switch, self.blocks, self.call]
            nested += [self.parallel, self.guarded_division]
            plain = [self.arithmetic] * 8 + [self.access, self.access, self.round_trip]
            write = self.rng.choice(nested if depth < 3 and self.rng.random() < 0.35 else plain)
            scope = scope + write(scope, depth + 1)
        return scope

    def arithmetic(self, scope, depth):
        rng, type_ = self.rng, self.rng.choice(TYPES)
        a, b, is_float, kind = self.pick(scope, type_), self.pick(scope, type_), type_[0] == "f", rng.random()
        if kind < 0.2:
            word = rng.choice(FLOAT_PREDICATES if is_float else INTEGER_PREDICATES)
            return self.op(f"arith.cmp{type_[0]} {word}, {a}, {b} : {type_}", "i1")
        if kind < 0.3:
            return self.op(f"arith.select {self.pick(scope, 'i1')}, {a}, {b} : {type_}", type_)
        if kind < 0.5:
            name, target = rng.choice(CASTS[type_])
            return self.op(f"arith.{name} {a} : {type_} to {target}", target)
        if is_float and kind < 0.6:
            return self.op(f"arith.negf {a} : {type_}", type_)
        names = "addf subf mulf divf maximumf minimumf" if is_float else "addi subi muli andi ori xori xori maxsi minui"
        return self.op(f"arith.{rng.choice(names.split())} {a}, {b} : {type_}", type_)

    def access(self, scope, depth):
        """Two loads of the function's one cell, perhaps with a store between them."""
        cell = next(name for name, type_ in scope if type_ == CELL)
        loaded = self.op(f"memref.load {cell}[] : {CELL}", "i32")
        if self.rng.random() < 0.6:
            self.lines.append(f"memref.store {self.pick(scope, 'i32')}, {cell}[] : {CELL}")
        return loaded + self.op(f"memref.load {cell}[] : {CELL}", "i32")

    def round_trip(self, scope, depth):
        """Casts that lead back to the type that they started from."""
        types = ["i32", *self.rng.sample(["f32", "i64", "i16"], self.rng.randint(1, 2)), "i32"]
        value = self.pick(scope, "i32")
        for source, target in itertools.pairwise(types):
            [(value, _)] = self.op(f"builtin.unrealized_conversion_cast {value} : {source} to {target}", target)
        return [(value, "i32")]

    def guarded_division(self, scope, depth):
        """A loop that runs only if its divisor is not zero, so the division must stay in it."""
        zero, one, two = (self.constant(number, "i32") for number in range(3))
        dividend, divisor = self.pick(scope, "i32"), self.pick(scope, "i32")
        [(trips, _)] = self.op(f"arith.minui {divisor}, {two} : i32", "i32")
        counter, total = self.fresh(["i32", "i32"])
        head = f"scf.for {counter[0]} = {zero} to {trips} step {one} iter_args({total[0]} = {one}) -> (i32)"
        results = self.op(f"{head} : i32 {{", "i32")
        [(part, _)] = self.op(f"arith.{self.rng.choice(['divui', 'remui'])} {dividend}, {divisor} : i32", "i32")
        self.lines += [f"scf.yield {typed(self.op(f'arith.addi {total[0]}, {part} : i32', 'i32'))}", "}"]
        return results

    def parallel(self, scope, depth):
        """A sum over two dimensions, which is the same in any order."""
        zero, one, rows, columns = (self.constant(n, "index") for n in (0, 1, *self.rng.choices(range(4), k=2)))
        (i, _), (j, _), a, b = self.fresh(["index", "index", "i32", "i32"])
        ranges = f"({zero}, {zero}) to ({rows}, {columns}) step ({one}, {one})"
        results = self.op(f"scf.parallel ({i}, {j}) = {ranges} init ({self.pick(scope, 'i32')}) -> i32 {{", "i32")
        inside = scope + self.op(f"arith.index_cast {self.rng.choice([i, j])} : index to i32", "i32")
        inside += self.arithmetic(inside, depth)
        self.lines += [f"scf.reduce({self.pick(inside, 'i32')} : i32) {{", f"^bb0({declared([a, b])}):"]
        self.lines += [f"scf.reduce.return {typed(self.op(f'arith.addi {a[0]}, {b[0]} : i32', 'i32'))}", "}", "}"]
        return results

    def region(self, scope, types, depth, closing):
        self.lines += [f"scf.yield {typed(self.picks(self.run(scope, depth), types))}", closing]

    def branch(self, scope, depth, condition=None):
        types = self.some_types()
        results = self.op(f"scf.if {condition or self.pick(scope, 'i1')} -> ({', '.join(types)}) {{", *types)
        self.region(scope, types, depth, "} else {")
        self.region(scope, types, depth, "}")
        return results

    def switch(self, scope, depth):
        types = self.some_types()
        [(key, _)] = self.op(f"arith.index_castui {self.pick(scope, 'i8')} : i8 to index", "index")
        results = self.op(f"scf.index_switch {key} -> {', '.join(types)} case 0 {{", *types)
        for closing in ("} case 255 {", "} default {", "}"):
            self.region(scope, types, depth, closing)
        return results

    def assigned(self, arguments, values):
        return ", ".join(f"{argument} = {value}" for (argument, _), (value, _) in zip(arguments, values, strict=True))

    def counted(self, scope, depth):
        types = self.some_types()
        low, high, step = (self.constant(self.rng.randint(*span), "i32") for span in ((-1, 1), (0, 3), (1, 2)))
        counter, *carried = self.fresh(["i32", *types])
        head = f"scf.for {counter[0]} = {low} to {high} step {step}"
        state = f"iter_args({self.assigned(carried, self.picks(scope, types))}) -> ({', '.join(types)})"
        results = self.op(f"{head} {state} : i32 {{", *types)
        self.region([*scope, counter, *carried], types, depth, "}")
        return results

    def repeat(self, scope, depth):
        """A `scf.while`. The first value of each of its lists counts the trips."""
        inputs, outputs = self.some_types(), self.some_types()
        before, after = self.fresh(["i32", *inputs]), self.fresh(["i32", *outputs])
        one, limit = self.constant(1, "i32"), self.constant(self.rng.randint(0, 3), "i32")
        initial = self.assigned(before, [(self.constant(0, "i32"), "i32"), *self.picks(scope, inputs)])
        signature = f"(i32, {', '.join(inputs)}) -> (i32, {', '.join(outputs)})"
        results = self.op(f"scf.while ({initial}) : {signature} {{", "i32", *outputs)
        test = self.op(f"arith.cmpi slt, {before[0][0]}, {limit} : i32", "i1")
        inside = self.run(scope + before + test, depth)
        inside += self.branch(inside, depth, test[0][0]) * 2 if self.rng.random() < 0.4 else []
        self.lines.append(f"scf.condition({test[0][0]}) {typed([before[0], *self.picks(inside, outputs)])}")
        self.lines += ["} do {", f"^bb0({declared(after)}):"]
        following = self.op(f"arith.addi {after[0][0]}, {one} : i32", "i32")
        self.lines += [f"scf.yield {typed(following + self.picks(self.run(scope + after, depth), inputs))}", "}"]
        return results

    def graph(self, scope, types, depth, terminator):
        """Blocks that branch forward, but for one counted edge back to the first."""
        number = next(self.numbers)
        blocks = [(f"^b{number}_{i}", self.fresh(self.some_types())) for i in range(self.rng.randint(1, 4))]
        (head, state), [counter], reached = blocks[0], self.fresh(["i32"]), set()

        def edge(scope, targets):
            """mlir-opt cannot lower a block that is never reached, so the next one is served first."""
            label, arguments = self.rng.choice(targets) if targets[0][0] in reached else targets[0]
            reached.add(label)
            return f"{label}({typed(self.picks(scope, [type_ for _, type_ in arguments]))})"

        def to_head(scope, count):
            return f"{head}({typed([(count, 'i32'), *self.picks(scope, [type_ for _, type_ in state])])})"

        self.lines.append(f"cf.br {to_head(scope, self.constant(0, 'i32'))}")
        for position, (label, arguments) in enumerate(blocks):
            self.lines.append(f"{label}({declared([counter] * (position == 0) + arguments)}):")
            inside, later, kind = self.run(scope + arguments, depth), blocks[position + 1 :], self.rng.random()
            scope = inside if position == 0 else scope
            if not later or (kind < 0.3 and later[0][0] in reached):
                self.lines.append(f"{terminator} {typed(self.picks(inside, types))}")
            elif kind < 0.3:
                self.lines.append(f"cf.br {edge(inside, later)}")
            elif kind < 0.45:
                [(count, _)] = self.op(f"arith.addi {counter[0]}, {self.constant(1, 'i32')} : i32", "i32")
                [(again, _)] = self.op(f"arith.cmpi slt, {count}, {self.constant(3, 'i32')} : i32", "i1")
                self.lines.append(f"cf.cond_br {again}, {to_head(inside, count)}, {edge(inside, later)}")
            elif kind < 0.8:
                self.lines.append(f"cf.cond_br {self.pick(inside, 'i1')}, {edge(inside, later)}, {edge(inside, later)}")
            else:
                cases = ", ".join(f"{case}: {edge(inside, later)}" for case in ("default", 0, -1))
                self.lines.append(f"cf.switch {self.pick(inside, 'i8')} : i8, [{cases}]")

    def blocks(self, scope, depth):
        types = self.some_types()
        results = self.op(f"scf.execute_region -> ({', '.join(types)}) {{", *types)
        self.graph(scope, types, depth, "scf.yield")
        self.lines.append("}")
        return results

    def call(self, scope, depth, function=None):
        if not self.functions:
            return []
        function = function or self.rng.choice(self.functions[:2])
        arguments, listed = ", ".join(name for name, _ in self.picks(scope, TYPES)), ", ".join(TYPES)
        return self.op(f"func.call {function}({arguments}) : ({listed}) -> ({listed})", *TYPES)

    def function(self):
        name, arguments = f"@f{len(self.functions)}", self.fresh(TYPES)
        self.lines.append(f"func.func private {name}({declared(arguments)}) -> ({', '.join(TYPES)}) {{")
        cell = self.op(f"memref.alloca() : {CELL}", CELL)
        self.lines.append(f"memref.store {self.pick(arguments, 'i32')}, {cell[0][0]}[] : {CELL}")
        scope = self.run(self.run(arguments + cell, 0), 0)
        if self.rng.random() < 0.5:
            self.graph(scope, TYPES, 1, "return")
        else:
            self.lines.append(f"return {typed(self.picks(scope, TYPES))}")
        self.lines.append("}")
        self.functions.append(name)

    def as_i64(self, name, type_):
        """NaNs differ in sign and payload from one machine to the next, so all count as one."""
        if type_[0] == "f":
            [(is_nan, _)] = self.op(f"arith.cmpf uno, {name}, {name} : {type_}", "i1")
            [(name, _)] = self.op(f"arith.select {is_nan}, {self.constant('42.5', type_)}, {name} : {type_}", type_)
            [(name, type_)] = self.op(f"arith.bitcast {name} : {type_} to i{type_[1:]}", f"i{type_[1:]}")
        return name if type_ == "i64" else self.op(f"arith.extui {name} : {type_} to i64", "i64")[0][0]


def program(seed):
    """`@main` returns a digest of what all the functions give."""
    writer = Writer(seed)
    for _ in range(6):
        writer.function()
    writer.lines.append("func.func @main() -> i64 {")
    digest, prime, scope = writer.constant(0, "i64"), writer.constant(1000003, "i64"), []
    for function in writer.functions * 2:
        scope = writer.call(scope if writer.rng.random() < 0.5 else [], 0, function)
        for value in scope:
            [(product, _)] = writer.op(f"arith.muli {digest}, {prime} : i64", "i64")
            [(digest, _)] = writer.op(f"arith.addi {product}, {writer.as_i64(*value)} : i64", "i64")
    return "\n".join([*writer.lines, f"return {digest} : i64", "}", ""])
