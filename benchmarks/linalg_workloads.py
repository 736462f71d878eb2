"""Generators for the passes from `linalg` to loops, and for dead values, for the growth benchmark."""

from pieces import chain, fan, function, lines, listed

_T, _SQUARE, _DYNAMIC, _BUFFER = "tensor<4xf32>", "tensor<2x2xf32>", "tensor<?xf32>", "memref<4x4xf32>"
_LOOSE = "memref<?xf32, strided<[?], offset: ?>>"


def operands(count):
    """The fused op takes an operand for each link, and each link is asked for its size."""
    body = "%zero = arith.constant 0 : index\n" + lines(
        count // 2, f"%n$n = tensor.dim %v$n, %zero : {_DYNAMIC}", f"%v$m = arith.addf %v$n, %x$n : {_DYNAMIC}"
    )
    arguments = f"%v0: {_DYNAMIC}, {listed(count // 2, f'%x$n: {_DYNAMIC}')}"
    types = f"{_DYNAMIC}, {listed(count // 2, 'index')}"
    return function(arguments, body, f"%v{count // 2}, {listed(count // 2, '%n$n')}", types)


def reshapes(count):
    return chain(
        count // 4,
        _T,
        f"%a$n = math.exp %v$n : {_T}",
        f"%b$n = tensor.expand_shape %a$n [[0, 1]] output_shape [2, 2] : {_T} into {_SQUARE}",
        f"%c$n = arith.mulf %b$n, %b$n : {_SQUARE}",
        f"%v$m = tensor.collapse_shape %c$n [[0, 1]] : {_SQUARE} into {_T}",
    )


def branches(count):
    """Each op is expanded, and all are returned."""
    steps = (
        f"%a$n = math.exp %x : {_T}",
        f"%v$n = tensor.expand_shape %a$n [[0, 1]] output_shape [2, 2] : {_T} into {_SQUARE}",
    )
    return fan(count // 2, _SQUARE, *steps, arguments=f"%x: {_T}")


def products(count):
    body = lines(count, f"linalg.matmul ins(%a, %a : {_BUFFER}, {_BUFFER}) outs(%b : {_BUFFER})")
    return function(f"%a: {_BUFFER}, %b: {_BUFFER}", body, "%b", _BUFFER)


def softmaxes(count):
    return chain(count, _T, f"%v$m = linalg.softmax dimension(0) ins(%v$n : {_T}) outs(%v0 : {_T}) -> {_T}")


def sorts(count):
    order = "{\n^bb0(%a: f32, %b: f32):\n%less = arith.cmpf ole, %a, %b : f32\ntm_tensor.yield %less : i1\n}"
    return chain(count, _T, f"%v$m = tm_tensor.sort dimension(0) outs(%v$n : {_T}) {order} -> {_T}")


def subviews(count):
    step = f"%v$m = memref.subview %v$n[%i] [%i] [%i] : {_LOOSE} to {_LOOSE}"
    return chain(count, _LOOSE, step, arguments="%i: index")


def calls(count):
    """Each function hands an argument that nothing needs to the next."""
    body = "%r = call @f$m(%x, %idle) : (i32, i32) -> i32\n"
    last = function("%x: i32, %idle: i32", "", "%x", "i32", f"private @f{count // 3}")
    first = function("%x: i32, %idle: i32", body.replace("$m", "0"), "%r", "i32")
    return first + lines(count // 3, function("%x: i32, %idle: i32", body, "%r", "i32", "private @f$n")) + last


def rotation(count):
    """A loop whose values all move on by one place, and of which only one starts differently."""
    pairs, types = f"{listed(count, '%a$n = %x')}, %a{count} = %y", listed(count + 1, "i32")
    loop = f"%r:{count + 1} = scf.for %i = %n to %m step %m iter_args({pairs}) -> ({types}) {{\n"
    body = f"{loop}scf.yield {listed(count, '%a$m')}, %a0 : {types}\n}}\n"
    return function("%x: i32, %y: i32, %n: index, %m: index", body, "%r#0", "i32")


_FUSE = ["--convert-elementwise-to-linalg", "--linalg-fuse-elementwise-ops"]
_PARALLEL = ["--convert-linalg-to-parallel-loops"]
_AFFINE = ["--linalg-generalize-named-ops", "--convert-linalg-to-affine-loops", "--lower-affine"]
ROWS = {
    "fuse-operands": (operands, 100_000, _FUSE, "A chain of {} ops that become one `linalg.generic`"),
    "fuse-reshapes": (reshapes, 100_000, _FUSE, "A chain of {} ops to fuse, half of them reshapes"),
    "fuse-branches": (branches, 40_000, _FUSE, "{} ops and reshapes of one tensor, all returned"),
    "loops-scf": (products, 10_000, ["--convert-linalg-to-loops"], "{} matrix products, as nests of `scf.for`"),
    "loops-parallel": (products, 10_000, _PARALLEL, "{} matrix products, as parallel loops"),
    "tm-tensor": (sorts, 1_000, ["--tm-tensor-to-linalg"], "A chain of {} `tm_tensor.sort`, made loops"),
    "softmax": (softmaxes, 5_000, ["--linalg-decompose-aggregate-ops"], "A chain of {} `linalg.softmax`, decomposed"),
    "loops-affine": (products, 5_000, _AFFINE, "{} matrix products, generalized and lowered through `affine`"),
    "strides": (subviews, 30_000, ["--expand-strided-metadata"], "A chain of {} subviews to expand"),
    "dead-calls": (calls, 100_000, ["--remove-dead-values"], "{} ops in a chain of calls with a dead argument"),
    "dead-rotation": (rotation, 30_000, ["--canonicalize", "--remove-dead-values"], "A loop that rotates {} values"),
}
