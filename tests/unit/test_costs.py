"""`--print-costs`."""

import json

import pytest

from pyopt import (
    ANY_TYPE,
    I64_ATTR,
    Control,
    Dialect,
    DialectType,
    LoopLike,
    PyoptError,
    TensorType,
    Trait,
    Work,
    elements_of,
    elementwise,
    parse,
    parse_pipeline,
    register_dialect,
)
from pyopt.definitions.amounts import held_as
from pyopt.definitions.registry import bundled_names, find_dialect
from pyopt.ir.types import F32
from pyopt.workbench.costs.print_costs import PrintCosts


@pytest.fixture
def shown(capsys):
    def run(text, **options):
        assert not PrintCosts(**options).run(parse(text))
        return capsys.readouterr().err

    return run


@pytest.fixture
def costs(shown):
    return lambda text, **options: json.loads(shown(text, json=True, **options))


@pytest.fixture
def total(shown):
    """The cells of the last row: flops, transcendentals, bytes moved and constant bytes."""
    return lambda text: " ".join(next(row for row in shown(text).splitlines() if row.endswith(" total")).split()[:4])


CONVOLUTION = """stablehlo.convolution(%a, %b) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
  window = {stride = [2, 1], pad = [[1, 2], [0, 3]], lhs_dilate = [2, 1], rhs_dilate = [1, 2]}
  {batch_group_count = 1 : i64, feature_group_count = 2 : i64}
  : (tensor<2x9x7x4xf32>, tensor<3x2x2x6xf32>) -> tensor<2x9x8x6xf32>"""
MATRICES = "%a: tensor<2x3xf16>, %b: tensor<3x5xf16>, %c: tensor<2x5xf16>"
MATMUL = "linalg.matmul ins(%a, %b : tensor<2x3xf16>, tensor<3x5xf16>) outs(%c : tensor<2x5xf16>) -> tensor<2x5xf16>"
SUM = "stablehlo.reduce(%a init: %b) applies stablehlo.add across dimensions = [1] : "


@pytest.mark.parametrize(
    ("arguments", "op", "expected"),
    [
        ("%a: tensor<2x9x7x4xf32>, %b: tensor<3x2x2x6xf32>", CONVOLUTION, (5184, 0, 5760, 0)),
        (MATRICES, MATMUL, (60, 0, 82, 0)),
        (
            MATRICES,
            '"tf.MatMul"(%a, %b) : (tensor<2x3xf16>, tensor<3x5xf16>) -> tensor<2x5xf16>',
            (60, 0, 62, 0),
        ),
        (
            "%a: tensor<2x8xf32>, %b: tensor<f32>",
            SUM + "(tensor<2x8xf32>, tensor<f32>) -> tensor<2xf32>",
            (14, 0, 76, 0),
        ),
        ("%a: tensor<8xf32>", "stablehlo.tanh %a : tensor<8xf32>", (0, 8, 64, 0)),
        ("%a: tensor<8xf32>", "chlo.erf_inv %a : tensor<8xf32> -> tensor<8xf32>", (296, 16, 64, 0)),
        ("", "stablehlo.constant dense_resource<__elided__> : tensor<8x8xbf16>", (0, 0, 0, 128)),
        ("%a: tensor<?xf32>", "stablehlo.add %a, %a : tensor<?xf32>", (None, 0, None, 0)),
        ("%a: tensor<8xf32>", "acme.spin %a : tensor<8xf32>", (None, None, None, 0)),
        ("", "call @f() : () -> ()", (None, None, None, 0)),
    ],
)
def test_the_cost_of_one_op(costs, arguments, op, expected):
    report = costs(f"func.func @f({arguments}) {{\n{op}\nreturn\n}}")
    for row in (report["total"], report["functions"]["f"]):
        assert (row["flops"], row["transcendentals"], row["bytes"], row["constant_bytes"]) == expected


LOOP = """func.func @f(%x: tensor<100xf32>, %n: tensor<i32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %nine = stablehlo.constant dense<9> : tensor<i32>
  stablehlo.while(%i = %zero, %y = %x) : tensor<i32>, tensor<100xf32> cond {
    %more = stablehlo.compare LT, %i, LIMIT : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %two : tensor<i32>
    %z = stablehlo.multiply %y, %y : tensor<100xf32>
    stablehlo.return %j, %z : tensor<i32>, tensor<100xf32>
  }
  return
}"""


def test_a_loop_counts_as_often_as_it_runs(costs, shown):
    counted, open_ended = LOOP.replace("LIMIT", "%nine"), LOOP.replace("LIMIT", "%n")
    assert costs(counted)["total"]["flops"] == 510 and next(iter(costs(counted)["ops"])) == "stablehlo.multiply"
    assert costs(counted, loops_once=True)["total"]["flops"] == 102
    assert costs(open_ended)["total"].items() >= {"flops": None, "flops_counted": 102}.items()
    assert "102+?" in shown(open_ended) and "?" not in shown(counted)


def test_the_dearer_branch_counts(costs):
    text = """func.func @f(%c: i1, %x: vector<4xf32>, %y: vector<9xf32>) {
      scf.if %c { arith.negf %x : vector<4xf32> } else { arith.negf %y : vector<9xf32> }
      return
    }"""
    assert costs(text)["total"]["flops"] == 9


def test_a_count_too_long_to_write_is_unknown(costs):
    type_ = f"tensor<{'4000000000000000000x' * 300}f32>"
    assert costs(f"func.func @f(%x: {type_}) {{ arith.negf %x : {type_}  return }}")["total"]["flops"] is None


def function(body):
    arguments = "%c: i1, %n: index, %x: tensor<8xf32>, %y: tensor<100xf32>, %odd: !acme.odd"
    return f"func.func @f({arguments}) {{\n{body}\nreturn\n}}"


SMALL, LARGE = "arith.negf %x : tensor<8xf32>", "arith.negf %y : tensor<100xf32>"


def either(first, second):
    return f"scf.if %c {{ {first} }} else {{ {second} }}"


def repeated(body):
    return f"scf.while : () -> () {{ scf.condition(%c) }} do {{ {body} scf.yield }}"


@pytest.mark.parametrize(
    ("body", "flops"),
    [
        (either(SMALL, LARGE), "100"),
        (either(LARGE, SMALL) + either(SMALL, ""), "108"),
        (either(either(SMALL, SMALL), SMALL + " " + SMALL), "16"),
        (either(LARGE, '"acme.spin"() : () -> ()'), "100+?"),
        (either(LARGE, repeated(SMALL)), "100+?"),
        (repeated(either(SMALL, LARGE)) + SMALL, "108+?"),
        (repeated(repeated(SMALL) + repeated(LARGE)), "108+?"),
        (repeated("") + SMALL, "8"),
    ],
)
def test_branches_cost_what_they_did_before_they_were_lowered(total, body, flops):
    module = parse(function(body))
    before = total(str(module))
    parse_pipeline("builtin.module(convert-scf-to-cf)").run(module)
    assert before.split()[0] == flops and total(str(module)) == before


def test_a_block_that_nothing_reaches_is_free(total):
    assert total(function(f"{SMALL} return ^never: {LARGE}")) == "8 0 64 0"


def test_a_deep_nest_of_branches_is_counted(total):
    depth = 1500
    heads = "".join([f"^h{n}: cf.cond_br %c, ^h{n + 1}, ^h{max(n - 1, 0)}\n" for n in range(depth)])
    body = f"cf.br ^h0 {heads} ^h{depth}: {SMALL} cf.cond_br %c, ^h{depth - 1}, ^end ^end:"
    assert total(function(body)) == "8+? 0 64+? 0"


SCAN = """%s = stablehlo.constant dense<0.0> : tensor<f32>
chlo.scan(%x) inits (%s) dimension=0 { ^bb0(%a: tensor<f32>, %b: tensor<f32>):
  %t = stablehlo.add %a, %b : tensor<f32>  stablehlo.return %t : tensor<f32>
} : (tensor<8xf32>, tensor<f32>) -> tensor<f32>"""
PAD = """tensor.pad %x low[1] high[2] { ^bb0(%i: index): %v = arith.uitofp %c : i1 to f32  tensor.yield %v : f32
} : tensor<8xf32> to tensor<11xf32>"""
WIDE = "%w = tensor.empty() : tensor<8xf64>  chlo.erfc %w : tensor<8xf64> -> tensor<8xf64>"
IF = '"tf.If"(%c) {then_branch = @g, else_branch = @h} : (i1) -> ()'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"%w = shape.const_witness true  shape.assuming %w {{ {SMALL} }}", "8 0 64 0"),
        (f"scf.forall (%i, %j) in (3, 5) {{ {SMALL} }}", "120 0 960 0"),
        (f"scf.forall (%i, %j) in (0, %n) {{ {SMALL} }}", "0 0 0 0"),
        (f"scf.forall (%i, %j) in (3, %n) {{ {SMALL} }}", "8+? 0 64+? 0"),
        (SCAN, "8 0 96 4"),
        (PAD, "3 0 76 0"),
        (WIDE, "496+? 8+? 128 0"),
        ("arith.select %c, %odd, %odd : !acme.odd", "? 0 ? 0"),
        ('"acme.named"() {sym_name = "n"} : () -> ()', "? ? ? 0"),
        ('"tf.Custom"(%x) : (tensor<8xf32>) -> tensor<8xf32>', "? ? ? 0"),
        ('"tf.MatrixLogarithm"(%x) : (tensor<8xf32>) -> tensor<8xf32>', "? ? 64 0"),
        ('"tf.PyFunc"(%x) : (tensor<8xf32>) -> tensor<8xf32>', "? ? 64+? 0"),
        ("call @g() {fallback = @f} : () -> ()", "1 0 0 0"),
        (IF, "1+? ? ? 0"),
    ],
)
def test_only_what_is_known_is_exact(total, body, expected):
    callee = "func.func private @g() { %a = index.constant 1  index.add %a, %a  return }  func.func private @h()"
    assert total(function(body) + (callee if "@g" in body else "")) == expected


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ("acme.literal(dense_resource<gain> : tensor<2xf32>) : !acme.t", "8"),
        ("acme.literal(dense_resource<absent> : tensor<2xf32>) : !acme.t", "?"),
        ("acme.literal(dense_resource<__elided__> : tensor<2xf32>) : !acme.t", "?"),
        ("acme.literal(dense<1.0> : tensor<3xf32>) : !acme.t", "12"),
        ("acme.literal dense<[1, 2]> of i8 : !acme.t", "?"),
        ("acme.scale %x by dense_resource<gain> : tensor<2xf32>", "8+?"),
        ('"acme.table"() {rows = [{w = dense<1> : tensor<3xi8>}]} : () -> i1', "3"),
        ('flow.tensor.constant #flow.parameter.named<"w"> : tensor<4xf32>', "16"),
    ],
)
def test_the_constants_that_an_op_holds(total, op, expected):
    resources = '{-# dialect_resources: { builtin: { gain: "0x040000000000803F00000040" } } #-}'
    assert total(function(f"%r = {op}") + resources).split()[3] == expected


def test_ops_outside_functions_count_once_with_what_they_call(total):
    callee = "func.func @g() { %a = index.constant 1  index.add %a, %a  return }"
    assert total(f"module {{ module {{ {callee} func.call @g() : () -> () }} }}") == "1 0 0 0"


def test_a_counter_that_would_wrap_gives_no_count(total):
    narrow = LOOP.replace("LIMIT", "%nine").replace("i32", "i8")
    assert total(narrow.replace("<9>", "<126>")).startswith("6,426 ")
    assert total(narrow.replace("<9>", "<127>")).startswith("102+? ")


@pytest.mark.parametrize("name", sorted(bundled_names()))
def test_a_dialects_table_names_only_its_ops(name):
    dialect = find_dialect(name)
    assert dialect.load("costs") is None or any(op.cost_rule for op in dialect.ops.values())


def test_a_plugin_states_costs_or_gets_those_that_its_records_imply(total):
    priced = Dialect("priced")
    unary = {"operands": {"x": ANY_TYPE}, "results": {"y": ANY_TYPE}, "traits": Trait.PURE}
    holder = {"regions": ["body"], "traits": Trait.NO_TERMINATOR}

    class Quad(DialectType, dialect=priced, mnemonic="quad"):
        pass

    held_as.register(Quad, lambda type_: TensorType((4,), F32))
    priced.define("blur", properties={"taps": I64_ATTR}, **unary).cost(lambda x, taps: Work(taps * elements_of(x)))
    priced.define("gelu", **unary).evaluate(elementwise(abs))
    priced.define("shuffle", **unary)
    priced.define("twice", **holder).cost(lambda: Control(2))
    priced.define("thrice", interfaces=[LoopLike(lambda op: 3)], **holder)
    priced.define("maybe", **holder)
    priced.define("broken", **unary).cost(lambda: 7)
    register_dialect(priced)

    def of(name, type_="tensor<8xf32>", properties=""):
        return total(f'func.func @f(%x: {type_}) {{ "priced.{name}"(%x) {properties} : ({type_}) -> {type_} return }}')

    assert of("blur", properties="<{taps = 3}>") == "24 0 64 0"
    assert of("blur", "!priced.quad", "<{taps = 3}>") == "12 0 32 0"
    assert (of("gelu"), of("shuffle")) == ("8+? ? 64 0", "? ? 64 0")
    held = [total(function(f'"priced.{name}"() ({{ {SMALL} }}) : () -> ()')) for name in ("twice", "thrice", "maybe")]
    assert held == ["16 0 128 0", "24 0 192 0", "8+? ? 64+? 0"]
    with pytest.raises(PyoptError, match="gives 7, which is neither"):
        of("broken")
