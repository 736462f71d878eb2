"""Generators of `tensor`, `memref`, `linalg` and `affine` ops for the growth benchmark."""

from pieces import chain, fan, function, lines, listed

_T, _DYNAMIC, _BUFFER, _LOOSE = "tensor<8xf32>", "tensor<?xf32>", "memref<8xf32>", "memref<?xf32>"
_ZERO = "%zero = arith.constant 0 : index\n"
_MAP = "affine_map<(d0) -> (d0)>"


def _generic(source, destination, type_):
    return (
        f'linalg.generic {{indexing_maps = [{_MAP}, {_MAP}], iterator_types = ["parallel"]}}'
        f" ins({source} : {type_}) outs({destination} : {type_}) {{\n"
        f"^bb0(%in: f32, %out: f32):\n%e = math.exp %in : f32\nlinalg.yield %e : f32\n}} -> {type_}"
    )


def _loosened(count, *patterns, arguments=""):
    """A chain of dynamic tensors that starts with a cast, which can move all the way down."""
    body = f"{_ZERO}%v0 = tensor.cast %x : {_T} to {_DYNAMIC}\n{lines(count, *patterns)}"
    return function(f"%x: {_T}, %f: f32, %i: index{arguments}", body, f"%v{count}", _DYNAMIC)


def casts(count):
    return chain(
        count // 4,
        _T,
        f"%a$n = tensor.cast %v$n : {_T} to {_DYNAMIC}",
        f"%b$n = tensor.cast %a$n : {_DYNAMIC} to {_T}",
        f"%c$n = tensor.expand_shape %b$n [[0, 1]] output_shape [2, 4] : {_T} into tensor<2x4xf32>",
        f"%v$m = tensor.collapse_shape %c$n [[0, 1]] : tensor<2x4xf32> into {_T}",
    )


def inserts(count):
    return _loosened(count, f"%v$m = tensor.insert %f into %v$n[%i] : {_DYNAMIC}")


def slices(count):
    return _loosened(
        count // 4,
        "%o$n = arith.constant $k : index",
        f"%a$n = tensor.extract_slice %v$n[%o$n] [1] [1] : {_DYNAMIC} to tensor<1xf32>",
        "%b$n = math.exp %a$n : tensor<1xf32>",
        f"%v$m = tensor.insert_slice %b$n into %v$n[%o$n] [1] [1] : tensor<1xf32> into {_DYNAMIC}",
    )


def sized_chain(count):
    """Each op's destination is the op before, and each is asked for its size."""
    return chain(
        count // 2,
        _DYNAMIC,
        f"%n$n = tensor.dim %v$n, %zero : {_DYNAMIC}",
        f"%v$m = tensor.insert %f into %v$n[%n$n] : {_DYNAMIC}",
        arguments="%f: f32",
        prologue=_ZERO,
    )


def elements(count):
    """One tensor of many elements, each of which is extracted."""
    type_ = f"tensor<{count}xf32>"
    made = f"%all = tensor.from_elements {listed(count, '%f')} : {type_}\n"
    step = f"%i$n = arith.constant $n : index\n%v$n = tensor.extract %all[%i$n] : {type_}"
    return fan(count, "f32", step, arguments="%f: f32", prologue=made)


def generics(count):
    return _loosened(
        count,
        f"%n$n = tensor.dim %v$n, %zero : {_DYNAMIC}",
        f"%e$n = tensor.empty(%n$n) : {_DYNAMIC}",
        "%v$m = " + _generic("%v$n", "%e$n", _DYNAMIC),
    )


def generics_in_place(count):
    return chain(
        count,
        _DYNAMIC,
        f"%n$n = tensor.dim %v$n, %zero : {_DYNAMIC}",
        f"%e$n = tensor.empty(%n$n) : {_DYNAMIC}",
        "%v$m = " + _generic("%e$n", "%v$n", _DYNAMIC),
        prologue=_ZERO,
    )


def views(count):
    """Each view is of the one before, and each is read."""
    strided = "memref<?xf32, strided<[1], offset: ?>>"
    return chain(
        count // 4,
        "f32",
        f"%n$n = memref.dim %m$n, %zero : {strided}",
        f"%m$m = memref.subview %m$n[%zero] [%n$n] [1] : {strided} to {strided}",
        f"%x$n = memref.load %m$m[%zero] : {strided}",
        "%v$m = arith.addf %v$n, %x$n : f32",
        arguments=f"%buffer: {_BUFFER}",
        prologue=f"{_ZERO}%m0 = memref.cast %buffer : {_BUFFER} to {strided}\n",
    )


def stores(count):
    """Many stores into one buffer, and as many loads that nothing uses."""
    body = lines(count // 2, f"memref.store %f, %m[%i] : {_BUFFER}")
    body += lines(count // 2, f"%x$n = memref.load %m[%i] : {_BUFFER}")
    return function("%f: f32, %i: index", f"%m = memref.alloc() : {_BUFFER}\n{body}", "%f", "f32")


def applies(count):
    return chain(count, "index", "%v$m = affine.apply affine_map<(d0) -> (d0 + $k)>(%v$n)")


def summed_applies(count):
    """Each adds another value, so that composing them all gives one map of that many operands."""
    step = "%x$n = arith.muli %v0, %v0 : index\n%v$m = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%v$n, %x$n)"
    return chain(count // 2, "index", step)


def divided_applies(count):
    """Each uses the one before twice, so that composing them doubles the map."""
    return chain(count, "index", "%v$m = affine.apply affine_map<(d0) -> (d0 floordiv 3 + d0 mod 5)>(%v$n)")


def symbol_chain(count):
    """Each is a valid symbol only because the one before is, and each indexes a load in a loop."""
    body = lines(
        count // 3,
        "%s$m = arith.addi %s$n, %s0 : index",
        f"%x$n = affine.load %m[%i + symbol(%s$m)] : {_LOOSE}",
        f"affine.store %x$n, %m[%i] : {_LOOSE}",
    )
    return function(f"%s0: index, %m: {_LOOSE}", f"affine.for %i = 0 to 8 {{\n{body}}}\n", "%s0", "index")


def reads(count):
    """Pairs of equal loads, with a store now and then."""
    body = [
        f"%a{n} = memref.load %m[%i] : {_BUFFER}\n%b{n} = memref.load %m[%i] : {_BUFFER}\n"
        f"%c{n} = arith.addf %a{n}, %b{n} : f32\n%v{n + 1} = arith.mulf %v{n}, %c{n} : f32\n"
        + (f"memref.store %v{n}, %m[%i] : {_BUFFER}\n" if n % 500 == 0 else "")
        for n in range(count // 4)
    ]
    return function(f"%v0: f32, %m: {_BUFFER}, %i: index", "".join(body), f"%v{count // 4}", "f32")


_FOLD = ["--canonicalize"]
ROWS = {
    "tensor-casts": (casts, 80_000, _FOLD, "A chain of {} casts and reshapes, `--canonicalize`"),
    "tensor-inserts": (inserts, 15_000, _FOLD, "A cast that moves through {} inserts"),
    "tensor-slices": (slices, 12_000, _FOLD, "A chain of {} ops that extract and insert slices"),
    "tensor-dims": (sized_chain, 80_000, _FOLD, "A chain of {} inserts and questions for their size"),
    "tensor-elements": (elements, 20_000, _FOLD, "{} extracts from one `tensor.from_elements`"),
    "linalg-casts": (generics, 5_000, _FOLD, "A cast that moves through {} `linalg.generic` ops"),
    "linalg-dims": (generics_in_place, 8_000, _FOLD, "{} `linalg.generic` ops, each the next one's destination"),
    "memref-views": (views, 20_000, _FOLD, "A chain of {} subviews, sizes and loads"),
    "memref-stores": (stores, 120_000, _FOLD, "{} stores and dead loads of one buffer"),
    "affine-applies": (applies, 10_000, _FOLD, "A chain of {} `affine.apply` ops"),
    "affine-sums": (summed_applies, 4_000, _FOLD, "{} ops, with applies that each add another value"),
    "affine-divisions": (divided_applies, 300, _FOLD, "{} applies that each use the one before twice"),
    "affine-symbols": (
        symbol_chain,
        6_000,
        _FOLD,
        "{} ops in an `affine.for`, with symbols that build on one another",
    ),
    "cse-reads": (reads, 120_000, ["--cse"], "{} ops, half of them equal loads, `--cse`"),
}
