"""Random programs in `tensor`, `linalg`, `memref`, `scf`, `affine`, `arith` and `math`."""

import math

from tensor_writer import Writer, is_float, listed, spell, types


def affine_map(rank, results):
    return f"affine_map<({listed(f'd{n}' for n in range(rank))}) -> ({listed(f'd{n}' for n in results)})>"


class StructuredWriter(Writer):
    ELEMENTS = ("f32", "f32", "i32", "i32", "i8", "f64")
    CONSTANT = "arith.constant"
    FAMILIES = (
        ["same", "same", "convert", "select", "cast"],
        ["extract_slice", "extract_slice", "insert_slice", "insert_slice", "cast", "pad", "concat"],
        ["expand", "collapse", "cast", "extract_slice", "reshape", "fill"],
        ["element", "element", "insert", "generate", "from_elements", "cast", "fill"],
        ["generic", "generic", "fill", "transpose", "broadcast", "matmul", "reduce", "copy", "cast", "pack"],
        ["loop", "branch", "forall", "call", "buffer", "buffer"],
    )

    def retyped(self, x, hidden):
        return (
            x
            if x.hidden == frozenset(hidden)
            else self.op(f"tensor.cast {x} : {x.type} to $", x.shape, x.element, hidden)
        )

    def static(self, x):
        return self.retyped(x, ())

    def cast(self, x):
        return self.retyped(x, self.some(range(x.rank)))

    def index(self, number):
        """That number, in one of several disguises."""
        sized = [(x, n) for x in self.scope[-8:] for n, size in enumerate(x.shape or ()) if size == number]
        if sized and self.chance(0.4):
            x, axis = self.one(*sized)
            return self.op(f"tensor.dim {x}, {self.constant(None, 'index', axis)} : {x.type}", None, "index")
        if self.chance(0.75):
            return self.constant(None, "index", number)
        factor, rest = self.one(2, 3, 4), self.one(0, 1)
        form, given = self.one(
            (f"d0 floordiv {factor}", number * factor + rest),
            (f"d0 ceildiv {factor}", number * factor - rest),
            (f"d0 mod {number + factor}", -factor),
            (f"d0 * 2 - {number + 2}", number + 1),
        )
        kind = self.one("apply", "min", "max")
        other = {"apply": "", "min": f", {number + rest}", "max": f", {number - rest}"}[kind]
        operand = self.constant(None, "index", given)
        return self.op(
            f"affine.{kind} affine_map<()[s0] -> ({form.replace('d0', 's0')}{other})>()[{operand}]", None, "index"
        )

    def place(self, size):
        """An index below `size`, which may depend on an argument."""
        if self.chance(0.6):
            return self.index(self.random.randrange(size))
        return self.op(f"arith.remui {self.pick(None, 'index')}, {self.index(size)} : index", None, "index")

    def mixed(self, numbers, dynamic=None):
        dynamic = self.some(range(len(numbers)), 0.3) if dynamic is None else dynamic
        return f"[{listed(self.index(number) if n in dynamic else number for n, number in enumerate(numbers))}]"

    def empty(self, shape, element, hidden=()):
        sizes = listed(self.index(shape[axis]) for axis in sorted(hidden))
        made = self.op(f"tensor.empty({sizes}) : $", shape, element, hidden)
        self.scope.pop()
        return made

    def arithmetic(self, x, other):
        if is_float(x.element) and self.chance(0.25):
            return self.like(
                f"{self.one('arith.negf', 'math.absf', 'math.floor', 'math.sqrt', 'math.tanh')} {x} : $", x
            )
        names = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minui"]
        names = ["addf", "subf", "mulf", "divf", "maximumf", "minnumf"] if is_float(x.element) else names
        return self.like(f"arith.{self.one(*names)} {listed(self.shuffled([x, other]))} : $", x)

    def partner(self, x):
        return x if self.chance(0.15) else self.retyped(self.pick(x.shape, x.element), x.hidden)

    def same(self, x):
        return self.arithmetic(x, self.partner(x))

    def convert(self, x):
        choices = {"f32": ["extf f64"], "f64": ["truncf f32"], "i8": ["extsi i32", "extui i32", "sitofp f32"]}
        name, element = self.one(*choices.get(x.element, ["trunci i8", "sitofp f64", "uitofp f32"])).split()
        return self.op(f"arith.{name} {x} : {x.type} to $", x.shape, element, x.hidden)

    def select(self, x):
        other = self.partner(x)
        test = (
            f"cmpf {self.one('olt', 'une', 'oeq', 'uge')}"
            if is_float(x.element)
            else f"cmpi {self.one('eq', 'ne', 'slt', 'uge')}"
        )
        mask = self.op(f"arith.{test}, {x}, {other} : {x.type}", x.shape, "i1", x.hidden)
        return self.like(f"arith.select {mask}, {listed(self.shuffled([x, other]))} : {mask.type}, $", x)

    def slicing(self, x):
        """The text of a slice, and its shape and hidden axes, perhaps without some of size 1."""
        starts, sizes, strides = self.box(x.shape)
        dynamic = self.some(range(x.rank), 0.3)
        kept = [n for n, size in enumerate(sizes) if size != 1 or n in dynamic or self.chance(0.6)]
        text = f"{self.mixed(starts)} {self.mixed(sizes, dynamic)} {self.mixed(strides)}"
        return text, [sizes[n] for n in kept], [place for place, n in enumerate(kept) if n in dynamic]

    def extract_slice(self, x):
        text, shape, hidden = self.slicing(x)
        return self.op(f"tensor.extract_slice {x}{text} : {x.type} to $", shape, x.element, hidden) if x.rank else None

    def insert_slice(self, x):
        if not x.rank:
            return None
        text, shape, hidden = self.slicing(x)
        extract = f"tensor.extract_slice {{}}{text} : {x.type} to $"
        for _ in range(self.one(1, 1, 2)):
            part = self.retyped(self.pick(shape, x.element), hidden)
            part = self.like(extract.format(self.partner(x)), part) if self.chance(0.3) else part
            x = self.like(f"tensor.insert_slice {part} into {x}{text} : {part.type} into $", x)
        return self.like(extract.format(x), part) if self.chance(0.2) else x

    def indexed_body(self, head, x, shape, hidden, varies):
        counters, filler = [self.fresh(None, "index") for _ in shape], self.pick(None, x.element)
        result = self.op(f"{head} {{\n^bb0({listed(f'{n}: index' for n in counters)}):", shape, x.element, hidden)
        self.scope.pop()
        with self.region(f"}} : {x.type + ' to ' if 'pad' in head else ''}{result.type}"):
            value = self.arithmetic(filler, self.counted(self.one(*counters), x.element)) if varies else filler
            self.lines.append(f"tensor.yield {value} : {x.element}")
        self.scope.append(result)
        return result

    def counted(self, index, element):
        whole = self.op(f"arith.index_cast {index} : index to $", None, "i32" if is_float(element) else element)
        return self.op(f"arith.sitofp {whole} : i32 to $", None, element) if is_float(element) else whole

    def pad(self, x):
        low, high = ([self.one(0, 0, 1, 2) for _ in x.shape] for _ in "ab")
        dynamic, shape = self.some(range(x.rank), 0.3), list(map(sum, zip(low, x.shape, high, strict=True)))
        head = f"tensor.pad {x} low{self.mixed(low, dynamic)} high{self.mixed(high, self.some(dynamic))}"
        return self.indexed_body(head, x, shape, {*dynamic, *x.hidden}, self.chance(0.2)) if x.rank else None

    def generate(self, x):
        head = f"tensor.generate {listed(self.index(x.shape[axis]) for axis in sorted(x.hidden))}"
        return self.indexed_body(head, x, x.shape, x.hidden, self.chance(0.8)) if x.rank else None

    def concat(self, x):
        if not x.rank:
            return None
        axis, parts = (
            self.random.randrange(x.rank),
            self.shuffled([x, *[self.partner(x) for _ in range(self.one(0, 1, 2))]]),
        )
        shape = [size * len(parts) if n == axis else size for n, size in enumerate(x.shape)]
        return self.op(f"tensor.concat dim({axis}) {listed(parts)} : ({types(parts)}) -> $", shape, x.element, x.hidden)

    def expand(self, x):
        groups, shape, hidden = [], [], []
        for axis, size in enumerate(x.shape):
            parts = self.factors(size) or [1]
            groups.append(list(range(len(shape), len(shape) + len(parts))))
            shape, hidden = shape + parts, hidden + [self.one(*groups[-1])] * (axis in x.hidden)
        text = f"tensor.expand_shape {x} {groups} output_shape {self.mixed(shape, hidden)} : {x.type} into $"
        return self.op(text, shape, x.element, hidden) if x.rank < len(shape) < 6 and x.rank else None

    def collapse(self, x):
        edges = [0, *self.some(range(1, x.rank)), x.rank]
        groups = [list(range(a, b)) for a, b in zip(edges, edges[1:], strict=False)]  # noqa: RUF007
        shape = [math.prod(x.shape[axis] for axis in group) for group in groups]
        hidden = [n for n, group in enumerate(groups) if x.hidden & set(group)]
        return (
            self.op(f"tensor.collapse_shape {x} {groups} : {x.type} into $", shape, x.element, hidden)
            if len(groups) < x.rank
            else None
        )

    def reshape(self, x):
        shape = self.factors(math.prod(x.shape)) or [1]
        sizes = self.op(f"tensor.from_elements {listed(map(self.index, shape))} : $", [len(shape)], "index")
        return self.op(
            f"tensor.reshape {x}({sizes}) : ({types([x, sizes])}) -> $", shape, x.element, self.some(range(len(shape)))
        )

    def extracted(self, x):
        return self.op(f"tensor.extract {x}[{listed(map(self.place, x.shape))}] : {x.type}", None, x.element)

    def element(self, x):
        return self.op(f"tensor.splat {self.extracted(x)} : $", self.shape(), x.element)

    def insert(self, x):
        value = self.extracted(x) if self.chance(0.4) else self.pick(None, x.element)
        return self.like(f"tensor.insert {value} into {x}[{listed(map(self.place, x.shape))}] : $", x)

    def from_elements(self, x):
        shape = self.one((), (2,), (3,), (2, 2))
        values = [
            self.extracted(x) if self.chance(0.5) else self.pick(None, x.element) for _ in range(math.prod(shape))
        ]
        return self.op(f"tensor.from_elements {listed(values)} : $", shape, x.element)

    def named(self, name, inputs, output, tail="-> $"):
        return self.like(f"linalg.{name} ins({listed(inputs)} : {types(inputs)}) outs({output} : $) {tail}", output)

    def destination(self, shape, element):
        hidden = self.some(range(len(shape)), 0.2)
        return (
            self.empty(shape, element, hidden) if self.chance(0.7) else self.retyped(self.pick(shape, element), hidden)
        )

    def fill(self, x):
        return self.named("fill", [self.pick(None, x.element)], x if self.chance(0.3) else self.empty(*x[1:]))

    def copy(self, x):
        return self.named("copy", [x], x if self.chance(0.2) else self.destination(x.shape, x.element))

    def transpose(self, x):
        order = self.shuffled(range(x.rank))
        output = self.empty(
            [x.shape[n] for n in order], x.element, [place for place, n in enumerate(order) if n in x.hidden]
        )
        return self.named("transpose", [x], output, f"permutation = {order}") if x.rank else None

    def broadcast(self, x):
        shape, added = list(x.shape), sorted(self.random.sample(range(x.rank + 1), self.one(0, 1, 1)))
        for axis in added:
            shape.insert(axis, self.one(1, 2, 3))
        return self.named("broadcast", [self.static(x)], self.empty(shape, x.element), f"dimensions = {added}")

    def matmul(self, x):
        if x.rank != 2:
            return None
        other = self.pick([x.shape[1], self.one(1, 2, 3)], x.element)
        output = self.pick([x.shape[0], other.shape[1]], x.element)
        return self.named("matmul", [x, self.cast(other)], self.fill(output) if self.chance(0.5) else output)

    def reduce(self, x):
        axes = self.some(range(x.rank))
        output = self.pick([size for n, size in enumerate(x.shape) if n not in axes], x.element)
        name = self.one("addf", "maximumf") if is_float(x.element) else self.one("addi", "minsi", "xori")
        return (
            self.named(f"reduce {{ arith.{name} }}", [self.static(x)], output, f"dimensions = {axes}") if axes else None
        )

    def pack(self, x):
        if not x.rank:
            return None
        x, axis, tile = self.static(x), self.random.randrange(x.rank), self.one(1, 2, 3)
        outer = [-(-size // tile) if n == axis else size for n, size in enumerate(x.shape)]
        filler = self.pick(None, x.element)
        padding = f"padding_value({filler} : {x.element})" if x.shape[axis] % tile or self.chance(0.3) else ""
        tiles = f"inner_dims_pos = [{axis}] inner_tiles = [{tile}]"
        output = self.empty([*outer, tile], x.element)
        packed = self.like(f"linalg.pack {x} {padding} {tiles} into {output} : {x.type} -> $", output)
        if self.chance(0.4):
            return packed
        packed = self.same(packed) if self.chance(0.3) else packed
        return self.like(f"linalg.unpack {packed} {tiles} into {self.empty(*x[1:])} : {packed.type} -> $", x)

    def generic(self, x):
        reduced = self.some(range(x.rank), 0.2)
        maps = [list(range(x.rank)), self.shuffled(self.some(range(x.rank), 0.8))][: self.one(1, 2)]
        inputs = [x, *[self.pick([x.shape[n] for n in axes], x.element) for axes in maps[1:]]]
        kept = [n for n in range(x.rank) if n not in reduced]
        maps.append(self.shuffled(kept) if self.chance(0.3) else kept)
        reads, shape = reduced or self.chance(0.3), [x.shape[n] for n in maps[-1]]
        output = self.pick(shape, x.element) if reads else self.destination(shape, x.element)
        kinds = listed('"reduction"' if n in reduced else '"parallel"' for n in range(x.rank))
        spelled = listed(affine_map(x.rank, axes) for axes in maps)
        name = f"generic {{indexing_maps = [{spelled}], iterator_types = [{kinds}]}}"
        arguments = [self.fresh(None, x.element) for _ in maps]
        result = self.named(name, inputs, output, f"{{\n^bb0({listed(f'{a}: {a.type}' for a in arguments)}):")
        self.scope.pop()
        with self.region(f"}} -> {result.type}"):
            self.scope += arguments[: None if reads else -1]
            value = self.one(*arguments[: None if reads else -1])
            if x.rank and self.chance(0.3):
                self.counted(self.op(f"linalg.index {self.random.randrange(x.rank)} : index", None, "index"), x.element)
            for _ in range(self.one(0, 1, 2)):
                value = self.arithmetic(value, self.pick(None, x.element))
            if reduced:
                value = self.like(f"arith.add{'f' if is_float(x.element) else 'i'} {arguments[-1]}, {value} : $", value)
            self.lines.append(f"linalg.yield {value} : {x.element}")
        self.scope.append(result)
        return result

    def loop(self, x):
        if self.depth > 1:
            return None
        initial, counter = [x, self.partner(x)], self.fresh(None, "index")
        inner, limit = [self.fresh(*x[1:]) for _ in initial], self.place(4)
        pairs = listed(f"{a} = {b}" for a, b in zip(inner, initial, strict=True))
        head = f"scf.for {counter} = {self.index(self.one(0, 0, 1))} to {limit} step {self.index(self.one(1, 1, 2))}"
        head = f"affine.for {counter} = 0 to {self.one(0, 1, 3)} step {self.one(1, 2)}" if self.chance(0.3) else head
        results = self.ops(f"{head} iter_args({pairs}) -> ({types(initial)}) {{", initial)
        del self.scope[-2:]
        with self.region():
            self.scope += [counter, *inner]
            following = self.retyped(self.turned(self.static(self.one(x, inner[0], inner[0]))), x.hidden)
            self.lines.append(
                f"{head.partition('.')[0]}.yield {following}, {self.one(*inner, inner[1], x)} : {types(inner)}"
            )
        self.scope += results
        return self.one(*results)

    def branch(self, x):
        if self.depth > 1:
            return None
        result = self.like(f"scf.if {self.pick(None, 'i1')} -> ($) {{", x)
        self.scope.pop()
        for closing in ("} else {", "}"):
            with self.region(closing):
                value = self.retyped(self.turned(self.static(x)), x.hidden) if self.chance(0.8) else x
                self.lines.append(f"scf.yield {value} : {x.type}")
        self.scope.append(result)
        return result

    def forall(self, x):
        if self.depth > 1 or not x.rank:
            return None
        counter, shared, rest = self.fresh(None, "index"), self.fresh(*x[1:]), list(x.shape[1:])
        rows = self.mixed([self.one(1, x.shape[0])])[1:-1]
        result = self.like(f"scf.forall ({counter}) in ({rows}) shared_outs({shared} = {self.partner(x)}) -> ($) {{", x)
        self.scope.pop()
        with self.region():
            box = f"[{listed([counter] + [0] * len(rest))}] {[1, *rest]} {[1] * x.rank}"
            row = self.same(
                self.op(f"tensor.extract_slice {self.one(x, shared)}{box} : {x.type} to $", rest, x.element)
            )
            self.lines.append(
                f"scf.forall.in_parallel {{\n"
                f"tensor.parallel_insert_slice {row} into {shared}{box} : {row.type} into {x.type}\n}}"
            )
        self.scope.append(result)
        return result

    def buffer(self, x):
        """Loads and stores, through a buffer and views of it, that end in a tensor of what was loaded."""
        size, element = self.one(2, 4, 6), x.element
        whole, kind = spell([size], element, container="memref"), self.one("alloc", "alloca")
        base = self.op(f"memref.{kind}() : $", None, whole)
        self.lines.append(f"linalg.fill ins({self.extracted(x)} : {element}) outs({base} : {whole})")
        views, loaded = [(base, size)], []
        for _ in range(self.random.randint(3, 8)):
            (view, length), action = self.one(*views), self.one("view", "load", "load", "store", "loop", "copy")
            if action == "view":
                views.append(self.view(view, length, element))
            elif action == "load":
                place = f"{view}[{self.place(length)}] : {view.type}"
                loaded += [self.op(f"memref.load {place}", None, element)]
                if self.chance(0.5):
                    self.store(*self.one(*views), element) if self.chance(0.6) else None
                    loaded += [self.op(f"memref.load {place}", None, element)]
            elif action == "store":
                self.store(view, length, element)
            elif action == "copy":
                spare = self.op("memref.alloc() : $", None, spell([length], element, container="memref"))
                self.lines.append(f"memref.copy {view}, {spare} : {view.type} to {spare.type}")
                views.append((spare, length))
            else:
                self.sweep(view, length, *self.one(*views), element)
        loaded.append(self.op(f"memref.load {base}[{self.place(size)}] : {whole}", None, element))
        self.lines += [f"memref.dealloc {base} : {whole}"] * (kind == "alloc")
        return self.op(f"tensor.from_elements {listed(loaded)} : $", [len(loaded)], element)

    def view(self, view, length, element):
        any_layout = f"memref<?x{element}, strided<[?], offset: ?>>"
        view = view if view.type == any_layout else self.op(f"memref.cast {view} : {view.type} to $", None, any_layout)
        starts, sizes, strides = self.box([length])
        box = f"{self.mixed(starts)} {self.mixed(sizes, [0])} {self.mixed(strides)}"
        return self.op(f"memref.subview {view}{box} : $ to $", None, any_layout), sizes[0]

    def store(self, view, length, element):
        self.lines.append(f"memref.store {self.pick(None, element)}, {view}[{self.place(length)}] : {view.type}")

    def sweep(self, target, length, source, source_length, element):
        counter = self.fresh(None, "index")
        self.lines.append(f"affine.for {counter} = 0 to {self.one(0, 1, length, length)} {{")
        with self.region():
            place = self.one(
                f"({counter} * 3 + 1) mod {source_length}", source_length - 1, f"{counter} floordiv {length}"
            )
            value = self.op(f"affine.load {source}[{place}] : {source.type}", None, element)
            value = self.arithmetic(value, self.pick(None, element))
            self.lines.append(f"affine.store {value}, {target}[{length - 1} - {counter}] : {target.type}")
