"""Writes seeded TensorFlow programs as an importer does: with types that say little, and variables for arguments."""

import random
from typing import NamedTuple

SHAPES = [(), (2,), (2, 3)]
LIST = "tensor<*x!tf_type.variant>"
CALL = 'config = "", config_proto = "", executor_type = ""'


def tensor(shape, element="f32"):
    return f"tensor<*x{element}>" if shape is None else f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


class Value(NamedTuple):
    name: str
    type: str
    kind: str
    """An element type, `var`, `list` or `optional`."""
    shape: tuple = ()
    """The true one, or that of what it holds."""


class Function:
    """One body. In executor form, control edges order the ops on each variable."""

    def __init__(self, writer, like, depth, is_graph):
        self.writer, self.random, self.depth, self.is_graph = writer, writer.random, depth, is_graph
        self.arguments = [
            Value(f"%a{n}", self.loose(*value[2:], depth == 0), *value[2:]) for n, value in enumerate(like)
        ]
        self.values, self.lines, self.last, self.is_stateful = list(self.arguments), [], {}, False

    def loose(self, kind, shape, is_exact=False):
        """A type that may say less than is true."""
        if kind == "var":
            typed = f"tensor<!tf_type.resource<{tensor(shape)}>>"
            return typed if is_exact else self.random.choice([typed, "tensor<*x!tf_type.resource>"])
        if kind in ("list", "optional"):
            return LIST
        return tensor(shape if is_exact else self.random.choice([None, None, shape, ("?",) * len(shape)]), kind)

    def op(self, name, operands, results=(), attributes="", *, keeps=True, types=None, after=()):
        number = len(self.lines)
        types = types or [self.loose(*result) for result in results]
        values = [
            Value(f"%v{number}_{n}", type_, *result)
            for n, (type_, result) in enumerate(zip(types, results, strict=False))
        ]
        variables = [value.name for value in operands if value.kind == "var"]
        if name in ("AddV2", "Neg") and self.writer.has_clusters and not self.depth and self.random.random() < 0.3:
            attributes = f'_replication_info = "c{number}", _xla_compile_device_type = "TPU"'
        text = f'"tf.{name}"({listed(operands)}) {{{attributes}}} : ({listed(operands, 1)}) -> ({listed(values, 1)})'
        names = [value.name for value in values]
        if self.is_graph:
            awaited = ", ".join(dict.fromkeys([*after, *[self.last[name] for name in variables if name in self.last]]))
            text, names = f"tf_executor.island({awaited}) wraps {text}", [*names, f"%c{number}"]
            self.last |= dict.fromkeys(variables, names[-1])
        self.is_stateful |= bool(variables)
        self.lines.append(f"{', '.join(names)} = {text}" if names else text)
        self.values += [value for value in values if keeps and value.kind in ("f32", "i32", "i1")]
        return values

    def constant(self, number, kind="i32", shape=()):
        value = f"value = dense<{number}> : {tensor(shape, kind)}"
        return self.op("Const", [], [(kind, shape)], value, keeps=False, types=[tensor(shape, kind)])[0]

    def pick(self, kind="f32", shape=None):
        found = [value for value in self.values if value.kind == kind and shape in (None, value.shape)]
        if found and self.random.random() < 0.9:
            return self.random.choice(found[-4:] if self.random.random() < 0.6 else found)
        if kind == "i1":
            is_fixed = self.random.random() < 0.3
            left = self.constant(self.random.randrange(3)) if is_fixed else self.pick("i32")
            return self.op("Less", [left, self.constant(1)], [("i1", ())])[0]
        number = self.random.randrange(-1, 3)
        return self.constant(number if kind == "i32" else f"{number}.5", kind, shape or ())

    def inputs(self):
        variables = [value for value in self.arguments if value.kind == "var" and self.random.random() < 0.5]
        return [self.pick(), self.pick(), self.pick("i32"), *variables]

    def grow(self, count):
        steps = [self.compute] * 3 + [self.access] * 2 + [self.reshape]
        steps += [self.call, self.branch, self.loop, self.unstack] * (self.depth < 2)
        steps += [self.switch, self.frame] * (self.is_graph and self.writer.has_primitives)
        for _ in range(count):
            self.random.choice(steps)()
        return self

    def finish(self, name, results, visibility="private "):
        types, lines = listed(results, 1), self.lines
        returned = f"return {listed(results)} : {types}"
        if self.is_graph:
            waits = list(dict.fromkeys(self.last.values()))
            names, kinds = [listed(results), *waits], [types, *["!tf_executor.control"] * len(waits)]
            lines = [f"%g:{len(results)} = tf_executor.graph {{", *lines]
            lines += [f"tf_executor.fetch {', '.join(names)} : {', '.join(kinds)}", "}"]
            returned = f"return {', '.join(f'%g#{n}' for n in range(len(results)))} : {types}"
        arguments = ", ".join(f"{value.name}: {value.type}" for value in self.arguments)
        entry = "" if visibility else " attributes {tf.entry_function = {}}"
        head = f"func.func {visibility}@{name}({arguments}) -> ({types}){entry} {{"
        self.writer.functions.append("\n".join([head, *lines, returned, "}"]))
        return name

    def inner(self, like):
        is_graph = self.is_graph and self.random.random() < 0.8
        return Function(self.writer, like, self.depth + 1, is_graph).grow(self.random.randrange(1, 5))

    def named(self, body, results):
        return body.finish(f"f{len(self.writer.functions)}", results)

    # Steps

    def compute(self):
        x = self.pick()
        if self.random.random() < 0.4:
            self.op(self.random.choice(["Neg", "Tanh", "Identity"]), [x], [x[2:]])
        else:
            other = self.pick(shape=self.random.choice([(), x.shape]))
            self.op(self.random.choice(["AddV2", "Sub", "Mul"]), [x, other], [x[2:]])

    def reshape(self):
        x = self.pick()
        (shape,) = self.op("Shape", [x], [("i32", (len(x.shape),))], keeps=False)
        self.op("Fill", [shape, self.pick(shape=())], [x[2:]])
        if x.shape:
            self.op("Sum", [x, self.constant(-1)], [("f32", x.shape[:-1])])

    def access(self):
        variables = [value for value in self.arguments if value.kind == "var"]
        if not variables:
            return
        variable, how = self.random.choice(variables), self.random.randrange(7)
        if how < 3:
            self.op("ReadVariableOp", [variable], [("f32", variable.shape)])
        elif how == 3 and variable.shape:
            indices = self.constant([1, 1], shape=(2,))
            self.op(
                self.random.choice(["ResourceScatterAdd", "ResourceScatterMax"]),
                [variable, indices, self.pick(shape=())],
            )
            self.op("ResourceGather", [variable, self.constant(1)], [("f32", variable.shape[1:])])
        elif how == 4:
            self.op("ResourceApplyGradientDescent", [variable, self.pick(shape=()), self.pick(shape=variable.shape)])
        else:
            name = self.random.choice(["AssignVariableOp", "AssignAddVariableOp", "AssignSubVariableOp"])
            self.op(name, [variable, self.pick(shape=variable.shape)])

    def call(self):
        """A function may get one variable twice, and its second call may have other shapes."""
        inputs = self.inputs()
        inputs += [value for value in inputs[3:4] if self.random.random() < 0.2 and not self.is_graph]
        body = self.inner(inputs) if inputs[3:4] != inputs[4:][-1:] or len(inputs) < 5 else None
        body = body or Function(self.writer, inputs, 2, False).grow(4)
        results = [body.pick(), body.pick("i32")]
        name, kind = self.named(body, results), "Stateful" * body.is_stateful + "PartitionedCall"
        for _ in range(self.random.randrange(1, 3)):
            self.op(kind, inputs, [result[2:] for result in results], f"{CALL}, f = @{name}")
            inputs[0] = self.pick(shape=inputs[0].shape)

    def branch(self):
        """Twins have the same operands. The first branch hands a value to that of a later op in an optional."""
        inputs, count = self.inputs(), self.random.choice([2, 2, 3])
        selector, shape = self.pick("i1" if count == 2 else "i32"), self.random.choice(SHAPES)
        for _ in range(self.random.randrange(1, 3)):
            bodies = [self.inner(inputs) for _ in range(count)]
            held = [body.pick() for body in bodies]
            optionals = [
                b.op("OptionalFromValue", [x], [("optional", ())])[0] for b, x in zip(bodies, held, strict=False)
            ]
            names = [
                self.named(b, [b.pick(shape=shape), optional]) for b, optional in zip(bodies, optionals, strict=False)
            ]
            _, optional = self.choose(selector, inputs, names, [("f32", shape), ("optional", ())], bodies)
        if self.random.random() < 0.5:
            bodies = [Function(self.writer, [optional], 2, self.is_graph) for _ in range(count)]
            for body, x in zip(bodies, held, strict=False):
                (got,) = body.op("OptionalGetValue", body.arguments, [x[2:]], keeps=False, types=[tensor(None)])
                body.op(
                    "Sum", [got, body.constant(list(range(len(x.shape))) or "", shape=(len(x.shape),))], [("f32", ())]
                )
            names = [self.named(body, body.values[-1:]) for body in bodies]
            self.choose(selector, [optional], names, [("f32", ())], bodies)

    def choose(self, selector, inputs, names, results, bodies):
        named = f"then_branch = @{names[0]}, else_branch = @{names[1]}"
        named = named if len(names) == 2 else f"branches = [{', '.join('@' + name for name in names)}]"
        stateless = str(not any(body.is_stateful for body in bodies)).lower()
        return self.op(
            "If" if len(names) == 2 else "Case", [selector, *inputs], results, f"{named}, is_stateless = {stateless}"
        )

    def loop(self):
        """It pushes a value on a list in each trip, and pops the last afterwards."""
        inputs, trips = self.inputs(), self.random.randrange(1, 4)
        limit, made = self.constant(self.random.choice([-1, trips])), f"tensor<!tf_type.variant<{tensor(None)}>>"
        (empty,) = self.op("EmptyTensorList", [self.constant(-1), limit], [("list", ())], types=[made])
        inputs = [self.constant(0), empty, *inputs]
        body, cond = self.inner(inputs), Function(self.writer, inputs, 2, self.is_graph)
        if self.random.random() < 0.2:
            cond.access()
        item = body.pick()
        results = body.op("AddV2", [body.arguments[0], body.constant(1)], [("i32", ())])
        results += body.op("TensorListPushBack", [body.arguments[1], item], [("list", ())])
        results += [x if x.kind == "var" else body.pick(*x[2:]) for x in body.arguments[2:]]
        test = cond.op("Less", [cond.arguments[0], cond.constant(trips)], [("i1", ())])
        named = f"cond = @{self.named(cond, test)}, body = @{self.named(body, results)}, shape_invariant"
        stateless = str(not (body.is_stateful or cond.is_stateful)).lower()
        _, full, *_ = self.op("While", inputs, [x[2:] for x in inputs], f"{named}, is_stateless = {stateless}")
        self.op("TensorListPopBack", [full, self.constant(-1)], [("list", ()), item[2:]])

    def unstack(self):
        x, any_shape = self.pick(shape=self.random.choice(SHAPES[1:])), self.constant(-1)
        (rows,) = self.op("TensorListFromTensor", [x, any_shape], [("list", ())])
        (zeros,) = self.op("ZerosLike", [rows], [("list", ())])
        item = self.pick(shape=x.shape[1:])
        (changed,) = self.op(
            "TensorListSetItem", [zeros, self.constant(self.random.randrange(2)), item], [("list", ())]
        )
        (both,) = self.op("AddN", [rows, changed], [("list", ())])
        self.op("TensorListGetItem", [both, self.constant(1), any_shape], [item[2:]])
        self.op("TensorListStack", [both, any_shape], [x[2:]])

    # The primitives of TensorFlow 1

    def node(self, text, *results):
        names = [f"%n{len(self.lines)}_{n}" for n in range(len(results) + 1)]
        self.lines.append(f"{', '.join(names)} = tf_executor.{text}")
        return [Value(name, *like[1:]) for name, like in zip(names, results, strict=False)]

    def forked(self, x, test):
        return self.node(
            f"Switch {x.name}, {test.name} : ({x.type}, {test.type}) -> ({x.type}, {x.type}, !tf_executor.control)",
            x,
            x,
        )

    def inside(self, name, *operands):
        """An op whose result may be dead, or in a frame, and so must not be picked."""
        return self.op(name, operands, [operands[0][2:]], keeps=False, types=[operands[0].type])[0]

    def with_pivot(self, x):
        """Something like `x` that only a control edge keeps in its branch, or that folds to a constant."""
        if self.random.random() < 0.5:
            return self.inside(self.random.choice(["Identity", "OnesLike"]), x)
        self.inside("Identity", x)
        pivot = f"%c{len(self.lines) - 1}"
        return self.op("Neg", [self.pick(shape=x.shape)], [x[2:]], keeps=False, types=[x.type], after=[pivot])[0]

    def merged(self, a, b):
        return self.node(f"Merge {a.name}, {b.name} : {a.type}", a, a)[0]

    def switch(self):
        x = self.pick()
        no, yes = map(self.with_pivot, self.forked(x, self.pick("i1")))
        shared = self.op("Neg", [self.pick(shape=())], [("f32", ())])[0]
        self.values.append(
            self.merged(self.inside("Tanh", self.inside("Sub", no, shared)), self.inside("Mul", yes, shared))
        )

    def frame(self):
        """A loop, which may itself be in a branch."""
        name, x, test = f'frame "loop{len(self.lines)}"', self.pick(), self.pick("i1")
        given = [self.constant(0), x, self.constant(self.random.randrange(3)), self.constant(1), self.pick(shape=())]
        skipped = None
        if self.random.random() < 0.4:
            skipped, given = self.forked(x, test)[0], [self.forked(value, test)[1] for value in given]
        flags = ["", "", " constant", " constant", " constant"]
        *starts, limit, one, factor = [
            self.node(f"Enter {v.name} {name}{f} : {v.type}", v)[0] for v, f in zip(given, flags, strict=False)
        ]
        sources = [self.node(f"NextIteration.Source : {v.type}", v, v) for v in starts]
        current = [self.merged(start, source) for start, (source, _) in zip(starts, sources, strict=False)]
        (goes_on,) = self.op("Less", [current[0], limit], [("i1", ())], keeps=False, types=["tensor<i1>"])
        (goes_on,) = self.node(f"LoopCond {goes_on.name} : tensor<i1>", goes_on)
        (_, counter), (last, value) = [self.forked(each, goes_on) for each in current]
        (result,) = self.node(f"Exit {last.name} : {last.type}", last)
        for (_, token), new in zip(
            sources, [self.inside("AddV2", counter, one), self.inside("Mul", value, factor)], strict=False
        ):
            self.lines.append(f"tf_executor.NextIteration.Sink [{token.name}] {new.name} : {new.type}")
        self.values.append(self.merged(skipped, result) if skipped else result)


def listed(values, field=0):
    return ", ".join(value[field] for value in values)


class TFWriter:
    def __init__(self, seed):
        self.random, self.functions = random.Random(seed), []
        self.is_graph, self.has_primitives, self.has_clusters = seed % 4 > 0, seed % 4 == 3, seed % 4 == 2

    def text(self):
        like = [("", "", "f32", shape) for shape in SHAPES] + [("", "", "i32", ())]
        like += [("", "", "var", self.random.choice(SHAPES)) for _ in range(2)]
        main = Function(self, like, 0, self.is_graph).grow(self.random.randrange(4, 10))
        computed = [value for value in main.values if value.kind == "f32"]
        main.finish("main", [*computed[-3:], self.random.choice(computed)], "")
        return "\n".join(self.functions) + "\n"
