"""Random programs with the ops of StableHLO and chlo that are hard to lower, on empty and dynamic shapes too.

Usage: python tests/unit/lowering_writer.py FIRST COUNT
With one number, it prints the program of that seed.
"""

import math
import sys

from every_pass import main
from stablehlo_writer import StablehloWriter
from tensor_writer import is_float, listed, types

from pyopt import Pipeline, PyoptError, listening, parse
from pyopt.passes import ChloLegalizeToStablehlo, StablehloLegalizeToLinalg
from pyopt.workbench.checking.passes import PassChecker

WIDTHS = {"i8": 8, "ui8": 8, "bf16": 16, "f32": 32, "i32": 32, "ui32": 32, "f64": 64, "i64": 64, "ui64": 64}


def array(numbers, element="i64"):
    return f"array<{element}{': ' * bool(numbers)}{listed(numbers).lower()}>"


def pairs(lows, highs):
    return f"dense<{[list(pair) for pair in zip(lows, highs, strict=True)] or ''}> : tensor<{len(lows)}x2xi64>"


class LoweringWriter(StablehloWriter):
    ELEMENTS = (*StablehloWriter.ELEMENTS, "ui32", "ui64")
    FAMILIES = (
        *StablehloWriter.FAMILIES,
        ["any_gather", "any_scatter", "any_window", "cumulative", "select_and_scatter", "convolution"],
        ["any_gather", "any_scatter", "any_window", "convolution", "vague_layout", "vague_layout"],
        ["fft", "cholesky", "triangular_solve", "batch_norm", "einsum", "batched_dot", "on_complex"],
        ["bits", "bitcast", "reduce_precision", "map", "argmax", "top_k", "vague_layout"],
        ["special", "broadcasting", "top_k", "ragged_dot", "scan"],
    )

    def shape(self, rank=None):
        return tuple(0 if self.chance(0.03) else size for size in super().shape(rank))

    def vague(self, x):
        """The same tensor, perhaps with a type that hides sizes."""
        hidden = self.some(range(x.rank), self.one(0, 0.6))
        return self.apply("convert {0}", [x], x.shape, hidden=hidden) if {*hidden} != x.hidden else x

    def other(self, shape, element):
        return self.vague(self.pick(shape, element))

    def loosely(self, shape):
        return self.some(range(len(shape)), self.one(0, 0.5))

    def with_regions(self, name, operands, properties, regions, results):
        bodies = f"({listed(f'{{{region}}}' for region in regions)})" if regions else ""
        text = f'"stablehlo.{name}"({listed(operands)}) <{{{properties}}}> {bodies}'
        return self.ops(f"{text} : ({types(operands)}) -> ({types(results)})", results)

    def scalar_region(self, elements, build):
        outer, self.lines, size = self.lines, [], len(self.scope)
        arguments = [self.fresh((), element) for element in elements]
        self.give(build(*arguments))
        text = "\n".join([f"^bb0({listed(f'{v}: {v.type}' for v in arguments)}):", *self.lines, ""])
        self.lines, self.scope = outer, self.scope[:size]
        return text

    def combiner(self, element):
        """An associative region, and an initial value that may count any number of times."""
        name = self.operator(element, associative=True)
        region = self.scalar_region([element] * 2, lambda *pair: [self.apply(f"{name} {{all}}", pair, ())])
        if (neutral := {"add": 0, "or": 0, "xor": 0, "multiply": 1}.get(name)) is None:
            return region, self.pick((), element)
        literal = ["false", "true"][neutral] if element == "i1" else f"{neutral}{'.0' * is_float(element)}"
        return region, self.constant((), element, literal)

    def vague_layout(self, x):
        x, axis = self.vague(x), self.random.randrange(x.rank or 1)
        if not x.rank:
            return None
        kind = self.one("reverse", "pad", "concatenate", "update", "reduce", "size")
        if kind == "reverse":
            return self.apply(f"reverse {{0}}, dims = {self.some(range(x.rank))}", [x], x.shape, hidden=x.hidden)
        if kind == "pad":
            low, high, gaps, shape = self.padding(x)
            text = f"pad {{all}}, low = {low}, high = {high}, interior = {gaps}"
            return self.apply(text, [x, self.pick((), x.element)], shape, hidden=x.hidden) if min(shape) >= 0 else None
        if kind == "concatenate":
            shape = [size * (1 + (n == axis)) for n, size in enumerate(x.shape)]
            operands = [x, self.other(x.shape, x.element)]
            return self.apply(f"concatenate {{all}}, dim = {axis}", operands, shape, hidden=range(x.rank))
        if kind == "update":
            update = self.other(self.box(x.shape, strided=False)[1], x.element)
            return self.apply("dynamic_update_slice {all}", [x, update, *self.starts(x)], x.shape, hidden=x.hidden)
        if kind == "size":
            shape = [self.random.randint(0, size) if n == axis else size for n, size in enumerate(x.shape)]
            operands = [self.static(x), self.constant((), "i32", shape[axis])]
            return self.apply(f"set_dimension_size {{all}}, dim = {axis}", operands, shape, hidden=[axis])
        region, start = self.combiner(x.element)
        result = self.fresh(x.shape[:axis] + x.shape[axis + 1 :], x.element)
        return self.with_regions("reduce", [x, start], f"dimensions = {array([axis])}", [region], [result])[0]

    def numbering(self, x, names):
        """The indices and dimension numbers of a gather or scatter, the sizes of a window, and the shape of all."""
        roles = [self.one("window", "window", "dropped", "batch") for _ in x.shape]
        dropped, batch = ([n for n, role in enumerate(roles) if role == wanted] for wanted in ("dropped", "batch"))
        sizes = [size if role == "window" else 1 for size, role in zip(self.box(x.shape)[1], roles, strict=True)]
        mapped = self.shuffled(self.some([n for n in range(x.rank) if n not in batch], 0.7))
        entries = self.shuffled([*[(x.shape[n], n) for n in batch], *[(n, None) for n in self.shape(self.one(0, 1))]])
        listing, vector = [size for size, _ in entries], self.random.randint(0, len(entries))
        is_implied = len(mapped) == 1 and vector == len(listing) and self.chance(0.5)
        shape = listing if is_implied else [*listing[:vector], len(mapped), *listing[vector:]]
        indices = self.pick(shape, self.one("i32", "i8", "ui8", "i64", "ui64"))
        places = [[n for _, n in entries].index(axis) for axis in batch]
        window = [size for size, role in zip(sizes, roles, strict=True) if role == "window"]
        axes = sorted(self.random.sample(range(len(listing) + len(window)), len(window)))
        whole = [(window if n in axes else listing).pop(0) for n in range(len(listing) + len(window))]
        fields = [axes, dropped, batch, [place + (place >= vector) for place in places], mapped, vector]
        return indices, listed(map("{} = {}".format, [*names.split(), "index_vector_dim"], fields)), sizes, whole

    def any_gather(self, x):
        if not x.rank or 0 in x.shape:
            return None
        names = "offset_dims collapsed_slice_dims operand_batching_dims start_indices_batching_dims start_index_map"
        indices, numbers, sizes, shape = self.numbering(x, names)
        properties, operands = f"dimension_numbers = #stablehlo.gather<{numbers}>", [self.vague(x), indices]
        if self.chance(0.3):
            operands.append(self.sizes(sizes, x))
            return self.generic("dynamic_gather", operands, properties, shape, self.loosely(shape))
        return self.generic("gather", operands, f"{properties}, slice_sizes = {array(sizes)}", shape)

    def any_scatter(self, x):
        if not x.rank or 0 in x.shape:
            return None
        names = "update_window_dims inserted_window_dims input_batching_dims scatter_indices_batching_dims "
        indices, numbers, _, shape = self.numbering(x, names + "scatter_dims_to_operand_dims")
        x, region = self.vague(x), self.combiner(x.element)[0]
        properties = f"scatter_dimension_numbers = #stablehlo.scatter<{numbers}>"
        return self.with_regions("scatter", [x, indices, self.other(shape, x.element)], properties, [region], [x])[0]

    def sliding(self, shape, dilates=True):
        """Sizes, strides, both paddings and both dilations of a window, and how often it fits."""
        columns = []
        for whole in shape:
            size, stride, low, high = (
                self.one(1, 1, 2, 3),
                self.one(1, 1, 2, 3),
                self.one(0, 0, 1, 2),
                self.one(0, 0, 1),
            )
            spread, reach = (self.one(1, 1, 1, 2) if dilates else 1 for _ in "ab")
            low, high = (-1 if whole > 2 and self.chance(0.1) else amount for amount in (low, high))
            room = (whole and (whole - 1) * spread + 1) + low + high - (size - 1) * reach - 1
            columns.append((size, stride, low, high, spread, reach, max(room // stride + 1, 0)))
        return [list(row) for row in zip(*columns, strict=True)] or [[]] * 7

    def windowed(self, x, sizes, strides, lows, highs, spread, reach, shape):
        region, start = self.combiner(x.element)
        properties = f"window_dimensions = {array(sizes)}, window_strides = {array(strides)}, "
        properties += (
            f"base_dilations = {array(spread)}, window_dilations = {array(reach)}, padding = {pairs(lows, highs)}"
        )
        result = self.fresh(shape, x.element, self.loosely(shape))
        return self.with_regions("reduce_window", [self.vague(x), start], properties, [region], [result])[0]

    def any_window(self, x):
        return self.windowed(x, *self.sliding(x.shape)) if x.rank else None

    def cumulative(self, x):
        if not x.rank or 0 in x.shape:
            return None
        axis, ones = self.random.randrange(x.rank), [1] * x.rank
        sizes = [size if n == axis else 1 for n, size in enumerate(x.shape)]
        lows, highs = self.shuffled([[size - 1 for size in sizes], [0] * x.rank])
        return self.windowed(x, sizes, ones, lows, highs, ones, ones, x.shape)

    def select_and_scatter(self, x):
        if not x.rank:
            return None
        sizes, strides, lows, highs, _, _, shape = self.sliding(x.shape, dilates=False)
        text = f"compare {self.one('GE', 'LE', 'GT')}, {{all}}"
        select = self.scalar_region([x.element] * 2, lambda *pair: [self.apply(text, pair, (), "i1")])
        (scatter, start), x = self.combiner(x.element), self.vague(x)
        properties = (
            f"window_dimensions = {array(sizes)}, window_strides = {array(strides)}, padding = {pairs(lows, highs)}"
        )
        operands = [x, self.other(shape, x.element), start]
        return self.with_regions("select_and_scatter", operands, properties, [select, scatter], [x])[0]

    def convolution(self, x):
        if x.rank < 2 or 0 in x.shape:
            return None
        image, kernel, output = (self.shuffled(range(x.rank)) for _ in "abc")
        if self.chance(0.3):
            kernel, output = [x.rank - 2, x.rank - 1, *range(x.rank - 2)], [0, x.rank - 1, *range(1, x.rank - 1)]
            image = output
        batch, features, *space = [x.shape[axis] for axis in image]
        sizes, strides, lows, highs, spread, reach, places = self.sliding(space)
        divisors = [self.one(*[n for n in range(1, size + 1) if size % n == 0]) for size in (batch, features)]
        groups = self.one([1, 1], [divisors[0], 1], [1, divisors[1]])
        outputs = math.prod(groups) * self.one(1, 2)

        def placed(layout, items):
            return [items[layout.index(axis)] for axis in range(x.rank)]

        image_text, kernel_text, output_text = (
            f"[{listed(placed(layout, [*head, *range(len(space))]))}]"
            for layout, head in ((image, "bf"), (kernel, "io"), (output, "bf"))
        )
        properties = f"dimension_numbers = #stablehlo.conv<{image_text}x{kernel_text}->{output_text}>, "
        properties += f"batch_group_count = {groups[0]} : i64, feature_group_count = {groups[1]} : i64, "
        properties += (
            f"window_strides = {array(strides)}, lhs_dilation = {array(spread)}, rhs_dilation = {array(reach)}, "
        )
        properties += f"window_reversal = {array([self.chance(0.3) for _ in space], 'i1')}"
        operands = [self.vague(x), self.other(placed(kernel, [features // groups[1], outputs, *sizes]), x.element)]
        shape = placed(output, [batch // groups[0], outputs, *places])
        if space and self.chance(0.2):
            padding = self.op(f"stablehlo.constant {pairs(lows, highs)}", [len(space), 2], "i64")
            return self.generic("dynamic_conv", [*operands, padding], properties, shape, self.loosely(shape))
        properties += f", padding = {pairs(lows, highs)}"
        return self.generic("convolution", operands, properties, shape, self.loosely(shape))

    def tame(self, x, element="f32"):
        """Finite numbers of moderate size."""
        whole = self.apply("convert {0}", [x], x.shape, "i8", x.hidden)
        return self.apply("convert {0}", [whole], x.shape, element)

    def on_complex(self, x):
        z, w = (
            self.apply("complex {all}", [self.tame(x), self.tame(self.pick(x.shape, "i8"))], x.shape, "complex<f32>")
            for _ in "ab"
        )
        name = self.one("add", "multiply", "subtract", "maximum", "minimum")
        z = self.apply(f"{name} {{all}}", [z, w], x.shape)
        z = self.apply(f"{self.one('negate', 'sign', 'sqrt')} {{0}}", [z], x.shape)
        return self.apply(f"{self.one('real', 'imag', 'abs')} {{0}}", [z], x.shape, "f32")

    def fft(self, x):
        if not x.rank:
            return None
        lengths, x = list(x.shape[-self.random.randint(1, min(x.rank, 3)) :]), self.tame(x, "f64")
        half, is_real = [*x.shape[:-1], x.shape[-1] and x.shape[-1] // 2 + 1], self.chance(0.5)
        if is_real:
            z = self.apply(f"fft {{0}}, type = RFFT, length = {lengths}", [x], half, "complex<f64>")
        else:
            z = self.apply("complex {all}", [x, self.tame(self.pick(x.shape, "i8"), "f64")], x.shape, "complex<f64>")
            z = self.apply(f"fft {{0}}, type = {self.one('FFT', 'IFFT')}, length = {lengths}", [z], x.shape)
        if is_real and self.chance(0.5):
            found = self.apply(f"fft {{0}}, type = IRFFT, length = {lengths}", [z], x.shape, "f64")
        else:
            found = self.apply(f"{self.one('real', 'imag')} {{0}}", [z], z.shape, "f64")
        return self.apply("add {all}", [found, self.constant(found.shape, "f64", "1000.37")], found.shape)

    def dominant(self, batch, size):
        """Matrices whose diagonals outweigh the rest."""
        shape = [*batch, size, size]
        rows, columns = (self.op(f"stablehlo.iota dim = {len(batch) + n} : $", shape, "i32") for n in (0, 1))
        is_diagonal = self.apply("compare EQ, {all}", [rows, columns], shape, "i1")
        choices = [self.constant(shape, "f64", "1000.37"), self.tame(self.pick(shape, "i8"), "f64")]
        return self.vague(self.apply("select {all}", [is_diagonal, *choices], shape, "f64"))

    def cholesky(self, x):
        if not x.rank:
            return None
        a = self.dominant(x.shape[:-1], min(x.shape[-1], 6))
        return self.generic("cholesky", [a], f"lower = {self.one('true', 'false')}", a.shape, a.hidden)

    def triangular_solve(self, x):
        if x.rank < 2 or max(x.shape[-2:]) > 6:
            return None
        is_left, x = self.chance(0.5), self.vague(self.tame(x, "f64"))
        properties = f"left_side = {str(is_left).lower()}, lower = {self.one('true', 'false')}, "
        properties += f"unit_diagonal = {self.one('true', 'false')}, "
        properties += f"transpose_a = #stablehlo<transpose {self.one('NO_TRANSPOSE', 'TRANSPOSE', 'ADJOINT')}>"
        operands = [self.dominant(x.shape[:-2], x.shape[-2 if is_left else -1]), x]
        return self.generic("triangular_solve", operands, properties, x.shape, x.hidden)

    def batch_norm(self, x):
        if not x.rank or 0 in x.shape:
            return None
        axis, x = self.random.randrange(x.rank), self.vague(self.tame(x, "f64"))
        vector = [self.tame(self.pick([x.shape[axis]], "i8"), "f64") for _ in range(3)]
        variance = self.apply("abs {0}", vector[:1], vector[0].shape)
        name, operands, count = self.one(
            ("inference", [x, *vector, variance], 0),
            ("training", [x, *vector[1:]], 2),
            ("grad", [x, *vector[1:], variance, x], 2),
        )
        properties = f"epsilon = 0.25 : f32, feature_index = {axis} : i64"
        return self.one(*self.with_regions(f"batch_norm_{name}", operands, properties, [], [x, *vector[:count]]))

    def einsum(self, x):
        sizes = dict(zip("abcdefgh", x.shape, strict=False))
        left, sizes["z"] = "".join(sizes), self.one(1, 2)
        right, output = ("".join(self.shuffled(self.some(left))) + "z" for _ in "ab")
        operands = [self.vague(x), self.other([sizes[letter] for letter in right], x.element)]
        return self.generic(
            "einsum", operands, f'einsum_config = "{left},{right}->{output}"', [*map(sizes.get, output)]
        )

    def batched_dot(self, x):
        if x.rank < 2:
            return None
        batch, summed = self.random.sample(range(x.rank), 2)
        rows, element = [n for axis, n in enumerate(x.shape) if axis not in (batch, summed)], self.one(x.element, "f64")
        operands = [self.vague(x), self.other([x.shape[batch], x.shape[summed], 2], x.element)]
        text = f"dot_general {{all}}, batching_dims = [{batch}] x [0], contracting_dims = [{summed}] x [1]"
        return self.apply(text, operands, [x.shape[batch], *rows, 2], element)

    def bits(self, x):
        algorithm = self.one("THREE_FRY", "PHILOX")
        state = self.pick([2 if algorithm == "THREE_FRY" else self.one(2, 3)], "ui64")
        results = [state, self.fresh(x.shape, self.one("ui8", "ui32", "i32", "ui64"))]
        properties = f"rng_algorithm = #stablehlo<rng_algorithm {algorithm}>"
        return self.one(*self.with_regions("rng_bit_generator", [state], properties, [], results))

    def bitcast(self, x):
        """Not of floats, since the bits of a NaN are open."""
        if x.element not in WIDTHS or is_float(x.element):
            return None
        element, x = self.one(*WIDTHS), self.static(x)
        old, new = WIDTHS[x.element], WIDTHS[element]
        if old < new and x.shape[-1:] != (new // old,):
            return None
        shape = x.shape if old == new else (*x.shape, old // new) if old > new else x.shape[:-1]
        made = self.apply("bitcast_convert {0}", [x], shape, element)
        return (
            self.apply("bitcast_convert {0}", [made], x.shape, x.element)
            if is_float(element) or self.chance(0.3)
            else made
        )

    def reduce_precision(self, x):
        if not is_float(x.element):
            return None
        properties = f"exponent_bits = {self.one(2, 5, 8, 11)} : i32, mantissa_bits = {self.one(0, 1, 3, 10, 30)} : i32"
        return self.generic("reduce_precision", [x], properties, x.shape, x.hidden)

    def map(self, x):
        name, outer = self.operator(x.element), self.pick((), x.element)

        def build(a, b):
            return [self.apply(f"{name} {{all}}", [self.apply("maximum {all}", [a, outer], ()), b], ())]

        operands, region = [x, self.other(x.shape, x.element)], self.scalar_region([x.element] * 2, build)
        return self.with_regions("map", operands, f"dimensions = {array(range(x.rank))}", [region], [x])[0]

    def argmax(self, x):
        if not x.rank or is_float(x.element):
            return None

        def build(a, i, b, j):
            def compare(direction, *pair):
                return self.apply(f"compare {direction}, {{all}}", pair, (), "i1")

            tie = self.apply("and {all}", [compare("EQ", a, b), compare("LT", i, j)], ())
            wins = self.apply("or {all}", [compare("GT", a, b), tie], ())
            return [self.apply("select {all}", [wins, *pair], (), pair[0].element) for pair in ((a, b), (i, j))]

        axis = self.random.randrange(x.rank)
        places = self.op(f"stablehlo.iota dim = {axis} : $", x.shape, "i32")
        operands, shape = (
            [x, places, self.pick((), x.element), self.constant((), "i32", 0)],
            x.shape[:axis] + x.shape[axis + 1 :],
        )
        results, region = (
            [self.fresh(shape, e) for e in (x.element, "i32")],
            self.scalar_region([x.element, "i32"] * 2, build),
        )
        return self.one(*self.with_regions("reduce", operands, f"dimensions = {array([axis])}", [region], results))

    def chlo(self, name, operands, results, rest=""):
        return self.ops(
            f'"chlo.{name}"({listed(operands)}) {rest} : ({types(operands)}) -> ({types(results)})', results
        )

    def top_k(self, x):
        if not x.rank:
            return None
        x, k = self.vague(self.tame(x) if is_float(x.element) else x), self.random.randint(0, x.shape[-1])
        results = [self.fresh([*x.shape[:-1], k], element, x.hidden - {x.rank - 1}) for element in (x.element, "i32")]
        return self.one(*self.chlo("top_k", [x], results, f"<{{k = {k} : i64}}>"))

    def special(self, x):
        if not is_float(x.element):
            return None if x.element == "i1" else self.chlo("mulhi", [x, self.other(x.shape, x.element)], [x])[0]
        if self.chance(0.15):
            return self.chlo("next_after", [x, self.other(x.shape, x.element)], [x])[0]
        names = "acos acosh asin asinh atan atanh bessel_i1e cosh digamma erf erf_inv erfc lgamma sinh square"
        return self.chlo(self.one(*names.split()), [x], [x])[0]

    def broadcasting(self, x):
        shape = [self.one(1, size) for size in x.shape[self.random.randint(0, x.rank) :]]
        operands = self.shuffled([self.vague(x), self.other(shape, x.element)])
        name = f"broadcast_{self.one('add', 'multiply', 'maximum')}"
        return self.chlo(name, operands, [self.fresh(x.shape, x.element, self.loosely(x.shape))])[0]

    def ragged_dot(self, x):
        if x.rank != 2 or x.element == "i1":
            return None
        (rows, inner), x, ragged = x.shape, self.tame(x), self.one(0, 1)
        lengths = self.constant([2], "i32", str([self.random.randint(0, x.shape[ragged] // 2) for _ in "ab"]))
        numbers = f"lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [{1 - ragged}], "
        numbers += f"lhs_ragged_dimensions = [{ragged}], rhs_group_dimensions = {[0] * (1 - ragged)}"
        operands = [self.vague(x), self.tame(self.pick([2] * (1 - ragged) + [inner, 3], "i8")), lengths]
        result = self.fresh([2] * ragged + [rows, 3], "f32")
        return self.chlo(
            "ragged_dot", operands, [result], f"<{{ragged_dot_dimension_numbers = #chlo.ragged_dot<{numbers}>}}>"
        )[0]

    def scan(self, x):
        if x.rank != 1:
            return None
        name, start = self.operator(x.element), self.pick((), x.element)
        region = self.scalar_region([x.element] * 2, lambda a, b: [self.apply(f"{name} {{all}}", [a, b], ()), a])
        properties = f"dimension = 0 : i64, is_reverse = {self.one('true', 'false')}, "
        properties += "operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>"
        return self.one(*self.chlo("scan", [x, start], [x, start], f"<{{{properties}}}> ({{{region}}})"))


def check(seed):
    """Raises `PyoptError` if a pass fails, leaves an op or changes a result. Returns whether `main` was compared."""
    module = parse(LoweringWriter(seed).text(), f"seed{seed}")
    checker = PassChecker(lambda warning: None, first_seed=6 * seed, runs=4)
    to_linalg = StablehloLegalizeToLinalg(enable_primitive_ops=seed % 3 == 0, capture_scalar_inputs=seed % 5 > 0)

    def refuse(diagnostic):
        raise PyoptError(f"seed {seed}: {diagnostic}")

    with listening(refuse):
        Pipeline(ChloLegalizeToStablehlo(), to_linalg).run(module, observers=[checker])
    return ("main",) in checker.checked - checker.unchecked


if __name__ == "__main__":
    numbers = list(map(int, sys.argv[1:]))
    sys.exit(main(*numbers, check=check) if len(numbers) > 1 else print(LoweringWriter(*numbers).text(), end=""))
