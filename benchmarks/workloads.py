"""Generators of MLIR text for the benchmarks. Each takes a size and is deterministic."""

import random

_BINARY = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minui"]


def tiny(_size=1):
    return "func.func @f(%a: i32) -> i32 {\n  %0 = arith.addi %a, %a : i32\n  return %0 : i32\n}\n"


def weights(megabytes):
    """Constants in hex, about 2 MB of text each."""
    blobs = (random.Random(n).randbytes(2**20).hex().upper() for n in range(megabytes // 2))
    ops = (f'  %{n} = arith.constant dense<"0x{blob}"> : tensor<512x512xf32>\n' for n, blob in enumerate(blobs))
    return f"func.func @f() {{\n{''.join(ops)}  return\n}}\n"


def scalar(ops):
    """Functions of integer arithmetic, branches and loops, with random constants."""
    rng, lines = random.Random(0), []

    def block(values, type_, length, depth):
        for _ in range(length):
            name, kind = f"%v{len(lines)}", rng.random()
            a, b = rng.choice(values[-5:]), rng.choice(values[-5:])
            if kind < 0.15:
                lines.append(f"{name} = arith.constant {rng.choice([0, 1, rng.randrange(-99, 9999)])} : {type_}")
            elif kind < 0.92 or depth == 2:
                lines.append(f"{name} = arith.{rng.choice(_BINARY)} {values[-1]}, {b} : {type_}")
            elif kind < 0.97:
                lines.append(f"{name}_c = arith.cmpi slt, {a}, {b} : {type_}")
                lines.append(f"{name} = scf.if {name}_c -> ({type_}) {{")
                for closing in ("} else {", "}"):
                    lines.extend([f"scf.yield {block(values, type_, 5, depth + 1)} : {type_}", closing])
            else:
                carried = f"iter_args({name}_x = {a}) -> ({type_})"
                lines.append(f"{name} = scf.for {name}_i = %lo to %hi step %one {carried} {{")
                lines.extend([f"scf.yield {block([*values, name + '_x'], type_, 5, depth + 1)} : {type_}", "}"])
            values = [*values[-5:], name]
        return values[-1]

    while len(lines) < ops:
        type_ = rng.choice(["i16", "i32", "i64"])
        lines.append(f"func.func @f{len(lines)}(%a: {type_}, %b: {type_}) -> {type_} {{")
        lines += [f"%{name} = arith.constant {n} : index" for name, n in (("lo", 0), ("hi", 3), ("one", 1))]
        lines += [f"return {block(['%a', '%b'], type_, 60, 0)} : {type_}", "}"]
    return "\n".join(lines) + "\n"


def no_repeats(ops):
    """Generic ops of which no two have the same shape, so that the reader's memo never hits."""
    body = (
        f'  %{n + 1} = "bench.op"(%{n}) {{id = {n} : i32}} : (tensor<{n + 1}xf32>) -> tensor<{n + 2}xf32>\n'
        for n in range(ops)
    )
    return f"func.func @f(%0: tensor<1xf32>) {{\n{''.join(body)}  return\n}}\n"


def stablehlo(layers):
    """A stack of normalized dense layers as JAX prints it, with locations."""
    x, w, row = "tensor<16x64xf32>", "tensor<64x64xf32>", "tensor<16xf32>"
    steps = [
        "%{n}_z = stablehlo.constant dense<0.000000e+00> : tensor<f32>",
        f"%{{n}}_d = stablehlo.dot_general %{{previous}}, %w, contracting_dims = [1] x [0] : ({x}, {w}) -> {x}",
        f"%{{n}}_q = stablehlo.multiply %{{n}}_d, %{{n}}_d : {x}",
        "%{n}_s = stablehlo.reduce(%{n}_q init: %{n}_z) applies stablehlo.add across dimensions = [1]"
        f" : ({x}, tensor<f32>) -> {row}",
        f"%{{n}}_r = stablehlo.rsqrt %{{n}}_s : {row}",
        f"%{{n}}_b = stablehlo.broadcast_in_dim %{{n}}_r, dims = [0] : ({row}) -> {x}",
        f"%{{n}}_m = stablehlo.multiply %{{n}}_d, %{{n}}_b : {x}",
        f"%{{n}} = stablehlo.tanh %{{n}}_m : {x}",
    ]
    body = [
        f"  {step.format(n=f'h{layer + 1}', previous=f'h{layer}')} loc(#loc{layer % 40 * 8 + i})\n"
        for layer in range(layers)
        for i, step in enumerate(steps)
    ]
    aliases = [f'#loc{n} = loc("layer{n // 8}"("model.py":{n}:4))\n' for n in range(320)]
    head = f"func.func @main(%h0: {x}, %w: {w}) -> {x} {{\n"
    return "".join([head, *body, f"  return %h{layers} : {x}\n}}\n", *aliases])


def executables(count, kinds=40):
    """IREE executables that begin alike and fall into `kinds` classes, and a function that dispatches each."""
    t = "tensor<16x64xf32>"
    parts = ["#map = affine_map<(d0, d1) -> (d0, d1)>\n"]
    for n in range(count):
        parts.append(f"""flow.executable private @dispatch_{n} {{
  flow.executable.export public @entry_{n}
  builtin.module {{
    func.func @entry_{n}(%arg0: {t}) -> {t} {{
      %0 = tensor.empty() : {t}
      %1 = linalg.generic {{indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]}} \
ins(%arg0 : {t}) outs(%0 : {t}) {{
      ^bb0(%in: f32, %out: f32):
        %2 = arith.mulf %in, %in : f32
        %3 = arith.addf %2, %in : f32
        %4 = math.tanh %3 : f32
        %5 = arith.subf %4, %2 : f32
        %6 = math.exp %5 : f32
        %cst = arith.constant {n % kinds}.5 : f32
        %7 = arith.mulf %6, %cst : f32
        linalg.yield %7 : f32
      }} -> {t}
      return %1 : {t}
    }}
  }}
}}
""")
    calls = (f"  %{n + 1} = flow.dispatch @dispatch_{n}::@entry_{n}(%{n}) : ({t}) -> {t}\n" for n in range(count))
    return "".join(
        [*parts, f"util.func public @main(%0: {t}) -> {t} {{\n", *calls, f"  util.return %{count} : {t}\n}}\n"]
    )


def distinct_executables(count):
    return executables(count, kinds=count)


def _chain(count, step, head="", prologue=""):
    body = "".join(f"  %{n + 1} = {step.format(f'%{n}')}\n" for n in range(count))
    argument = "" if prologue else "%0: i32"
    return f"{head}func.func @main({argument}) -> i32 {{\n{prologue}{body}  return %{count} : i32\n}}\n"


def calls(count):
    """One function, called `count` times."""
    callee = "func.func private @g(%x: i32) -> i32 {\n  %y = arith.muli %x, %x : i32\n  return %y : i32\n}\n"
    return _chain(count, "call @g({}) : (i32) -> i32", head=callee)


def fold_chain(count):
    return _chain(count, "arith.addi {}, %0 : i32", prologue="  %0 = arith.constant 1 : i32\n")


def blocks(count):
    """One function, in which each block branches to the next or to the exit."""
    body = "".join(
        f"^b{n}(%a{n}: i32):\n  %s{n} = arith.muli %a{n}, %x : i32\n  %c{n} = arith.cmpi slt, %s{n}, %x : i32\n"
        f"  cf.cond_br %c{n}, ^b{n + 1}(%s{n} : i32), ^b{count}(%a{n} : i32)\n"
        for n in range(count)
    )
    return f"func.func @f(%x: i32) -> i32 {{\n  cf.br ^b0(%x : i32)\n{body}^b{count}(%r: i32):\n  return %r : i32\n}}\n"


def one_line(ops):
    return scalar(ops).replace("\n", " ")


def loop(trips):
    return f"""func.func private @use(index)
func.func @main() {{
  %lo = arith.constant 0 : index
  %hi = arith.constant {trips} : index
  %one = arith.constant 1 : index
  scf.for %i = %lo to %hi step %one {{
    func.call @use(%i) : (index) -> ()
  }}
  return
}}
"""


def conditionals(count):
    """`tf.If` ops with a constant argument."""
    t = "tensor<i32>"
    branches = "".join(f"func.func private @{name}(%x: {t}) -> {t} {{\n  return %x : {t}\n}}\n" for name in "te")
    attributes = "{else_branch = @e, is_stateless = true, then_branch = @t}"
    body = "".join(f'  %{n} = "tf.If"(%c, %k) {attributes} : (tensor<i1>, {t}) -> {t}\n' for n in range(count))
    constant = f'  %k = "tf.Const"() {{value = dense<1> : {t}}} : () -> {t}\n'
    return f"{branches}func.func @main(%c: tensor<i1>) {{\n{constant}{body}  return\n}}\n"


def outlined(count):
    """Calls of functions in the nested module that TPU island inlining dissolves."""
    t, module = "tensor<f32>", "@_tpu_v1_compat_outlined"
    attributes = 'config = "", config_proto = "", executor_type = ""'
    body = "".join(
        f'  %{n + 1} = "tf.PartitionedCall"(%{n}) {{{attributes}, f = {module}::@f{n}}} : ({t}) -> {t}\n'
        for n in range(count)
    )
    callees = "".join(
        f"  func.func nested @f{n}(%x: {t}) -> {t} {{\n"
        f'    %y = "tf.Neg"(%x) : ({t}) -> {t}\n    return %y : {t}\n  }}\n'
        for n in range(count)
    )
    return f"func.func @main(%0: {t}) -> {t} {{\n{body}  return %{count} : {t}\n}}\nmodule {module} {{\n{callees}}}\n"


def _listed(count, item):
    return ", ".join(item.format(n) for n in range(count))


def wide_return(count):
    """One `return` of values that are all equal, and all fold."""
    body = "".join(f"  %{n} = arith.addi %x, %zero : i32\n" for n in range(count))
    types = _listed(count, "i32")
    head = f"func.func @f(%x: i32) -> ({types}) {{\n  %zero = arith.constant 0 : i32\n"
    return f"{head}{body}  return {_listed(count, '%{}')} : {types}\n}}\n"


def wide_loop(count):
    """A loop with many carried values, of which every other one never changes."""
    types, carried = _listed(count, "i32"), _listed(count, "%a{0} = %s{0}")
    starts = "".join(f"  %s{n} = arith.constant {n % 100} : i32\n" for n in range(count))
    body = "".join(f"    %y{n} = arith.addi %a{n}, {'%x' if n % 2 else '%s0'} : i32\n" for n in range(count))
    return (
        f"func.func @f(%x: i32, %n: index, %m: index) -> ({types}) {{\n{starts}"
        f"  %r:{count} = scf.for %i = %n to %m step %n iter_args({carried}) -> ({types}) {{\n"
        f"{body}    scf.yield {_listed(count, '%y{}')} : {types}\n  }}\n"
        f"  return {_listed(count, '%r#{}')} : {types}\n}}\n"
    )


def refused_calls(count):
    """Many calls of one long function, which holds an unknown op and so is not inlined."""
    callee = _chain(count, "acme.step {} : i32").replace("@main", "private @g")
    return _chain(count, "call @g({}) : (i32) -> i32", head=callee)


def many_regions(count):
    """One carried op with that many regions."""
    cases = "".join(f"}} case (%c{n}: i32) {{\n  acme.use %c{n}\n" for n in range(count))
    return f"func.func @f(%x: i32) {{\nacme.switch %x {{\n  acme.use %x\n{cases}}}\nreturn\n}}\n"


def deep_nests(depth, functions=40):
    """Functions that are each one nest of pure loops and conditionals, with a few ops at each level."""
    openings, closings = [], []
    for n in range(depth):
        head = f"scf.for %i{n} = %n to %m step %n iter_args(%a{n} = %x)" if n % 2 else f"scf.if %c{n // 2 % 2}"
        is_if = n % 2 == 0
        openings.append(f"%p{n} = arith.muli %x, %y{n - 1 if n else ''} : i32\n%y{n} = arith.xori %p{n}, %x : i32\n")
        openings.append(f"%r{n} = {head} -> (i32) {{\n")
        inner = f"%r{n + 1}" if n + 1 < depth else f"%y{n}"
        yielded = f"%t{n} = arith.subi {inner}, {f'%y{n}' if is_if else f'%a{n}'} : i32\nscf.yield %t{n} : i32\n"
        closings.append(yielded + ("} else {\nscf.yield %x : i32\n}\n" if is_if else "}\n"))
    signature = "(%x: i32, %y: i32, %n: index, %m: index, %c0: i1, %c1: i1) -> i32"
    nest = "".join([*openings, *reversed(closings)])
    return "".join(f"func.func @f{n}{signature} {{\n{nest}return %r0 : i32\n}}\n" for n in range(functions))


def many_loops(count):
    """One block of loops, each with an op that can be hoisted."""
    loop = "scf.for %i = %x to %0 step %x iter_args(%a = {}) -> (i32) : i32 {{\n"
    body = "%p = arith.muli %x, %x : i32\n%s = arith.addi %a, %p : i32\nscf.yield %s : i32\n}}"
    return _chain(count, loop + body).replace("%0: i32", "%0: i32, %x: i32")
