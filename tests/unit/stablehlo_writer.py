"""Random StableHLO programs."""

import math

from tensor_writer import Writer, is_float, listed, types

DIRECTIONS = ["EQ", "NE", "LT", "LE", "GT", "GE"]


class StablehloWriter(Writer):
    ELEMENTS = ("f32", "f32", "f32", "i32", "i32", "i8", "ui8", "i64", "i1", "bf16", "f64")
    CONSTANT = "stablehlo.constant"
    FAMILIES = (
        ["binary", "binary", "binary", "unary", "convert"],
        ["binary", "compare", "select", "clamp", "convert", "complex"],
        ["transpose", "reshape", "broadcast", "reverse", "binary", "iota"],
        ["slice", "concatenate", "pad", "dynamic_slice", "update_slice", "gather", "scatter"],
        ["reduce", "dot", "sort", "window", "transpose", "broadcast"],
        ["loop", "branch", "case", "call", "composite", "tuple"],
        ["dynamic", "dynamic", "dimension", "binary"],
    )

    def static(self, x):
        return self.apply("convert {0}", [x], x.shape) if x.hidden else x

    def apply(self, text, operands, shape, element=None, hidden=()):
        text = f"stablehlo.{text.format(*operands, all=listed(operands))} : ({types(operands)}) -> $"
        return self.op(text, shape, element or operands[0].element, hidden)

    def generic(self, name, operands, properties, shape, hidden=()):
        text = f'"stablehlo.{name}"({listed(operands)}) <{{{properties}}}> : ({types(operands)}) -> $'
        return self.op(text, shape, operands[0].element, hidden)

    def operator(self, element, associative=False):
        if element == "i1":
            return self.one("and", "or", "xor", "add", "multiply", "maximum", "minimum")
        names = ["add", "add", "multiply", "maximum", "minimum", *([] if is_float(element) else ["and", "or", "xor"])]
        if not associative:
            names += ["multiply", "subtract", "subtract", "divide", "remainder", "power"]
            names += [] if is_float(element) else ["shift_left", "shift_right_logical", "shift_right_arithmetic"]
        return self.one(*names)

    def binary(self, x):
        operands = self.shuffled([x, x if self.chance(0.15) else self.pick(x.shape, x.element)])
        return self.apply(f"{self.operator(x.element)} {{all}}", operands, x.shape, hidden=x.hidden)

    same = binary

    def unary(self, x):
        names = ["not"] if x.element == "i1" else ["not", "negate", "popcnt"] + ["abs", "sign"] * (x.element[0] == "i")
        if is_float(x.element):
            names = [
                "negate",
                "abs",
                "sign",
                "floor",
                "ceil",
                "sqrt",
                "rsqrt",
                "tanh",
                "exponential",
                "log",
                "logistic",
            ]
        return self.apply(f"{self.one(*names)} {{0}}", [x], x.shape, hidden=x.hidden)

    def convert(self, x):
        return self.apply("convert {0}", [x], x.shape, self.one(x.element, *self.ELEMENTS), x.hidden)

    def compare(self, x):
        operands = self.shuffled([x, x if self.chance(0.25) else self.pick(x.shape, x.element)])
        kind = (
            self.one("FLOAT", "TOTALORDER")
            if is_float(x.element)
            else "UNSIGNED"
            if x.element in ("i1", "ui8")
            else "SIGNED"
        )
        # The sign of a NaN that arithmetic gives is open, so the total order is only for comparing a value with itself.
        kind = "FLOAT" if kind == "TOTALORDER" and operands[0] != operands[1] else kind
        return self.apply(
            f"compare {self.one(*DIRECTIONS)}, {{all}}{self.one('', ', ' + kind)}", operands, x.shape, "i1", x.hidden
        )

    def select(self, x):
        x = self.static(x)
        other = self.pick(x.shape, x.element)
        mask = self.pick(self.one((), x.shape), "i1")
        if self.chance(0.5):
            mask = self.apply(f"compare {self.one(*DIRECTIONS)}, {{all}}", self.shuffled([x, other]), x.shape, "i1")
        mask = self.apply("not {0}", [mask], mask.shape) if self.chance(0.2) else mask
        return self.apply("select {all}", [mask, *self.shuffled([x, other])], x.shape, x.element)

    def clamp(self, x):
        low, high = (self.pick(self.one((), x.shape), x.element) for _ in "ab")
        return self.apply("clamp {all}", [low, self.static(x), high], x.shape)

    def complex(self, x):
        if x.element not in ("f32", "f64"):
            return None
        z = self.apply(
            "complex {all}", [self.static(x), self.pick(x.shape, x.element)], x.shape, f"complex<{x.element}>"
        )
        return self.apply(f"{self.one('real', 'imag')} {{0}}", [z], x.shape, x.element)

    def transpose(self, x):
        order = self.shuffled(range(x.rank))
        hidden = [place for place, axis in enumerate(order) if axis in x.hidden]
        return self.apply(f"transpose {{0}}, dims = {order}", [x], [x.shape[axis] for axis in order], hidden=hidden)

    def reshape(self, x):
        return self.apply("reshape {0}", [self.static(x)], self.factors(math.prod(x.shape)))

    def broadcast_shape(self, x):
        shape = list(self.shape(x.rank + self.one(0, 0, 1) * (x.rank < 4)))
        places = self.random.sample(range(len(shape)), x.rank)
        places = sorted(places) if self.chance(0.6) else places
        for place, size in zip(places, x.shape, strict=True):
            shape[place] = shape[place] if size == 1 and self.chance(0.5) else size
        return shape, places

    def broadcast(self, x):
        shape, places = self.broadcast_shape(x)
        return self.apply(f"broadcast_in_dim {{0}}, dims = {places}", [self.static(x)], shape)

    def reverse(self, x):
        return self.apply(f"reverse {{0}}, dims = {self.some(range(x.rank))}", [self.static(x)], x.shape)

    def iota(self, x):
        if not x.rank or x.element == "i1":
            return None
        return self.op(f"stablehlo.iota dim = {self.random.randrange(x.rank)} : $", x.shape, x.element)

    def slice(self, x):
        starts, sizes, strides = self.box(x.shape)
        ranges = [
            f"{a}:{a + max((n - 1) * step + 1, 0)}:{step}" for a, n, step in zip(starts, sizes, strides, strict=True)
        ]
        return self.apply(f"slice {{0}} [{listed(ranges)}]", [self.static(x)], sizes) if x.rank else None

    def concatenate(self, x):
        if not x.rank:
            return None
        axis, x = self.random.randrange(x.rank), self.static(x)
        shapes = [
            [*x.shape[:axis], self.one(0, 1, 2, x.shape[axis]), *x.shape[axis + 1 :]]
            for _ in range(self.one(0, 1, 1, 2))
        ]
        parts = self.shuffled([x, *[self.pick(shape, x.element) for shape in shapes]])
        shape = [*x.shape[:axis], sum(part.shape[axis] for part in parts), *x.shape[axis + 1 :]]
        return self.apply(f"concatenate {{all}}, dim = {axis}", parts, shape)

    def padding(self, x):
        low, high, gaps = ([self.one(0, 0, 0, 1, *extra) for _ in x.shape] for extra in ([2, -1], [2, -1], [0]))
        shape = [a + n + max(n - 1, 0) * gap + b for a, n, gap, b in zip(low, x.shape, gaps, high, strict=True)]
        return low, high, gaps, shape

    def pad(self, x):
        low, high, gaps, shape = self.padding(x)
        text = f"pad {{all}}, low = {low}, high = {high}, interior = {gaps}"
        return (
            self.apply(text, [self.static(x), self.pick((), x.element)], shape) if min(shape, default=-1) >= 0 else None
        )

    def starts(self, x):
        element = self.one("i32", "i64", "ui8")
        return [self.pick((), element) for _ in x.shape]

    def dynamic_slice(self, x):
        sizes = self.box(x.shape, strided=False)[1]
        return (
            self.apply(f"dynamic_slice {{all}}, sizes = {sizes}", [self.static(x), *self.starts(x)], sizes)
            if x.rank
            else None
        )

    def update_slice(self, x):
        update = self.pick(self.box(x.shape, strided=False)[1], x.element)
        return self.apply("dynamic_update_slice {all}", [self.static(x), update, *self.starts(x)], x.shape)

    def gather(self, x):
        if not x.rank or 0 in x.shape:
            return None
        axis, sizes, listing = (
            self.random.randrange(x.rank),
            self.box(x.shape, strided=False)[1],
            self.shape(self.one(0, 0, 1)),
        )
        dropped = [axis] * (sizes[axis] == 1 and self.chance(0.7))
        kept = [size for n, size in enumerate(sizes) if n not in dropped]
        numbers = (
            f"offset_dims = {list(range(len(listing), len(listing) + len(kept)))}, collapsed_slice_dims = {dropped}, "
        )
        numbers += f"start_index_map = [{axis}], index_vector_dim = {len(listing)}"
        properties = f"dimension_numbers = #stablehlo.gather<{numbers}>, slice_sizes = array<i64: {listed(sizes)}>"
        return self.generic("gather", [self.static(x), self.pick([*listing, 1], "i32")], properties, [*listing, *kept])

    def combining(self, name, operands, properties, shape):
        element, a, b = operands[0].element, self.fresh((), operands[0].element), self.fresh((), operands[0].element)
        result, operator = self.fresh((), element), self.operator(element, associative=True)
        body = f"^bb0({a}: {a.type}, {b}: {b.type}):\n{result} = stablehlo.{operator} {a}, {b} : {a.type}\n"
        body += f"stablehlo.return {result} : {a.type}"
        if len(operands) == 1:  # The initial value must be neutral.
            neutral = {"add": 0, "or": 0, "xor": 0, "multiply": 1}.get(operator)
            if neutral is None:
                operands = [*operands, self.pick((), element)]
            else:
                literal = ["false", "true"][neutral] if element == "i1" else f"{neutral}{'.0' * is_float(element)}"
                operands = [*operands, self.constant((), element, literal)]
        return self.op(
            f'"stablehlo.{name}"({listed(operands)}) <{{{properties}}}> ({{\n{body}\n}}) : ({types(operands)}) -> $',
            shape,
            element,
        )

    def scatter(self, x):
        if not x.rank:
            return None
        numbers = f"update_window_dims = {list(range(1, x.rank))}, inserted_window_dims = [0], "
        numbers += "scatter_dims_to_operand_dims = [0], index_vector_dim = 1"
        rows = self.one(0, 1, 3)
        operands = [self.static(x), self.pick([rows, 1], "i32"), self.pick([rows, *x.shape[1:]], x.element)]
        return self.combining(
            "scatter", operands, f"scatter_dimension_numbers = #stablehlo.scatter<{numbers}>", x.shape
        )

    def reduce(self, x):
        axes = self.some(range(x.rank))
        properties = f"dimensions = array<i64{': ' * bool(axes)}{listed(axes)}>"
        return self.combining(
            "reduce", [self.static(x)], properties, [n for a, n in enumerate(x.shape) if a not in axes]
        )

    def window(self, x):
        if not x.rank or 0 in x.shape:
            return None
        sizes = self.box(x.shape)[1]
        shape = [whole - size + 1 for whole, size in zip(x.shape, sizes, strict=True)]
        return self.combining(
            "reduce_window", [self.static(x)], f"window_dimensions = array<i64: {listed(sizes)}>", shape
        )

    def dot(self, x):
        if not x.rank or x.element == "i1":
            return None
        axis, columns = self.random.randrange(x.rank), self.shape(self.one(0, 1))
        operands, rows = (
            [self.static(x), self.pick([x.shape[axis], *columns], x.element)],
            x.shape[:axis] + x.shape[axis + 1 :],
        )
        return self.apply(f"dot_general {{all}}, contracting_dims = [{axis}] x [0]", operands, rows + columns)

    def sort(self, x):
        if not x.rank:
            return None
        operands = self.shuffled([self.static(x), self.pick(x.shape, "i32")])
        arguments = [self.fresh((), operand.element) for operand in operands for _ in "ab"]
        a, b = (
            arguments[2:]
            if is_float(operands[0].element) or (self.chance(0.3) and not is_float(x.element))
            else arguments[:2]
        )
        less = self.fresh((), "i1")
        body = f"^bb0({listed(f'{v}: {v.type}' for v in arguments)}):\n"
        body += f"{less} = stablehlo.compare {self.one('LT', 'GT')}, {a}, {b}"
        body += f" : ({types([a, b])}) -> tensor<i1>\nstablehlo.return {less} : tensor<i1>"
        properties = f"dimension = {self.random.randrange(-x.rank, x.rank)} : i64, is_stable = true"
        text = f'"stablehlo.sort"({listed(operands)}) <{{{properties}}}> ({{\n{body}\n}})'
        return self.one(*self.ops(f"{text} : ({types(operands)}) -> ({types(operands)})", operands))

    def give(self, values):
        self.lines.append(f"stablehlo.return {listed(values)} : {types(values)}")

    def loop(self, x):
        if self.depth > 1:
            return None
        initial = [self.constant((), "i32", 0), self.static(x), self.pick(x.shape, x.element)]
        limit, inner = self.constant((), "i32", self.one(0, 1, 3)), [self.fresh(*value[1:]) for value in initial]
        pairs = listed(f"{a} = {b}" for a, b in zip(inner, initial, strict=True))
        results = self.ops(f"stablehlo.while({pairs}) : {types(initial)} cond {{", initial)
        del self.scope[-3:]
        with self.region("} do {"):
            self.give([self.apply("compare LT, {all}", [inner[0], limit], (), "i1")])
        with self.region():
            self.scope += inner
            following = self.apply("add {all}", [inner[0], self.constant((), "i32", 1)], ())
            self.give([following, self.turned(inner[1]), self.one(inner[1], inner[2], inner[2], initial[2])])
        self.scope += results
        return self.one(*results[1:])

    def branch(self, x, name="if", element="i1", count=2):
        if self.depth > 1:
            return None
        x, choice = self.static(x), self.pick((), element)
        self.like(f'"stablehlo.{name}"({choice}) ({{', x)
        result = self.scope.pop()
        for index in range(count):
            with self.region("}, {" if index + 1 < count else f"}}) : ({choice.type}) -> {x.type}"):
                self.give([self.turned(x) if self.chance(0.8) else x])
        self.scope.append(result)
        return result

    def case(self, x):
        return self.branch(x, "case", "i32", self.one(1, 2, 3))

    def composite(self, x):
        return self.call(x, 'stablehlo.composite "acme.{name}" {operands} {{decomposition = @{name}}}')

    def tuple(self, x):
        members, index = [x, self.tensor()], self.one(0, 1)
        whole = self.op(f"stablehlo.tuple {listed(members)} : $", None, f"tuple<{types(members)}>")
        return self.apply(f"get_tuple_element {{0}}[{index}]", [whole], *members[index][1:])

    def dimension(self, x):
        return (
            self.apply(f"get_dimension_size {{0}}, dim = {self.random.randrange(x.rank)}", [x], (), "i32")
            if x.rank
            else None
        )

    def sizes(self, numbers, x):
        """A tensor of these numbers, perhaps computed from the shape of `x`."""
        if self.chance(0.5) or not numbers:
            return self.constant([len(numbers)], "i32", str(list(numbers)) if numbers else "")
        parts = []
        for number in numbers:
            size = self.constant((), "i32", number)
            if x.rank and self.chance(0.7):
                axis = self.random.randrange(x.rank)
                own = self.apply(f"get_dimension_size {{0}}, dim = {axis}", [x], (), "i32")
                size = self.apply("add {all}", [own, self.constant((), "i32", number - x.shape[axis])], ())
            parts.append(self.apply("reshape {0}", [size], [1]))
        return self.apply("concatenate {all}, dim = 0", parts, [len(numbers)])

    def dynamic(self, x):
        """An op that takes its shape as an operand."""
        kind = self.one("reshape", "broadcast", "iota", "slice", "pad")
        if kind == "reshape" or not x.rank:
            shape = self.factors(math.prod(x.shape))
            text, operands = "dynamic_reshape {all}", [x, self.sizes(shape, x)]
        elif kind == "broadcast":
            shape, places = self.broadcast_shape(x)
            text, operands = f"dynamic_broadcast_in_dim {{all}}, dims = {places}", [x, self.sizes(shape, x)]
        elif kind == "iota":
            shape, text, operands = (
                x.shape,
                f"dynamic_iota {{0}}, dim = {self.random.randrange(x.rank)}",
                [self.sizes(x.shape, x)],
            )
        elif kind == "slice":
            starts, shape, strides = self.box(x.shape)
            limits = [a + max((n - 1) * step + 1, 0) for a, n, step in zip(starts, shape, strides, strict=True)]
            text, operands = (
                "real_dynamic_slice {all}",
                [x, *[self.sizes(part, x) for part in (starts, limits, strides)]],
            )
        else:
            *parts, shape = self.padding(x)
            if min(shape) < 0:
                return None
            text, operands = (
                "dynamic_pad {all}",
                [x, self.pick((), x.element), *[self.sizes(part, x) for part in parts]],
            )
        return self.apply(text, operands, shape, hidden=self.some(range(len(shape)), 0.7))
