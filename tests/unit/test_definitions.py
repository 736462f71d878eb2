"""Records of ops, types and attributes, as the author of a dialect or a pass uses them."""

from types import new_class

import pytest
from command import failure, output

import pyopt
from pyopt import (
    ANY_TYPE,
    BOOL_ATTR,
    I64_ARRAY,
    I64_ATTR,
    TYPE_ATTR,
    Builder,
    Dialect,
    DialectAttr,
    DialectType,
    Enum,
    Flags,
    OpaqueAttr,
    Operation,
    Variadic,
    allocates,
    parameter,
    reads,
    record_property,
    writes,
)
from pyopt.analysis.verifier import checking_signatures_once
from pyopt.passes import Canonicalize

shop = Dialect("shop", keeps_generic=True)


class Window(DialectAttr, dialect=shop, mnemonic="window", syntax="`<` struct(params) `>`"):
    sizes: tuple = parameter(I64_ARRAY)
    wraps: bool = parameter(BOOL_ATTR, default=False)


class Box(DialectType, dialect=shop, mnemonic="box", syntax="`<` $content (`,` $count^)? `>`"):
    content: pyopt.Type = parameter(TYPE_ATTR)
    count: int = parameter(I64_ATTR, default=1)


SIDE = Enum(shop, "side", ["left", "right"], syntax="$value")
CARE = Flags(shop, "care", ["dry", "cool"], everything="all")
PACK = shop.define(
    "pack",
    operands={"goods": Variadic(ANY_TYPE), "note": Variadic(ANY_TYPE, optional=True)},
    results={"box": ANY_TYPE},
    properties={"side": SIDE, "care": CARE.implying(()), "window": record_property(Window).or_none()},
    syntax="$side `(` $goods `)` (`note` $note^)? (`care` `` $care^)? attr-dict `:` type(operands)",
    effects=[allocates("box")],
)


@PACK.infer
def packed_type(goods):
    pyopt.require(goods, "needs something to pack")
    return Box(goods[0], len(goods))


shop.define("peek", operands={"box": ANY_TYPE}, results={"x": ANY_TYPE}, effects=[reads("box")])
shop.define("shake", operands={"box": ANY_TYPE}, effects=[writes("box")])
pyopt.register_dialect(shop)


def function(*lines):
    return "\n".join(["func.func @f(%a: i8, %b: i8) {", *lines, "return", "}"])


def first_op(text, **options):
    return pyopt.parse(text, **options).body.first.body.first


def warnings_of(text):
    found = []
    with pyopt.listening(found.append):
        return pyopt.parse(text), [diagnostic.message for diagnostic in found]


def test_records_are_interned_whatever_their_spelling():
    window = pyopt.parse_attribute("#shop.window< wraps=false, sizes=[2,3] >")
    assert window is Window((2, 3)) and str(window) == "#shop.window<sizes = [2, 3]>"
    assert pyopt.parse_type("tensor<!shop.box<i8, 1>>").element is Box(pyopt.IntegerType(8))
    assert pyopt.parse_attribute("#shop<side left>") is SIDE.of("left")
    assert str(pyopt.parse_attribute("#shop.care<cool, dry>")) == "#shop.care<all>"


def test_a_record_has_a_dialect_and_a_text_but_is_not_opaque():
    window = Window((2,))
    assert not isinstance(window, OpaqueAttr) and (window.dialect, window.text) == ("shop", "window<sizes = [2]>")


@pytest.mark.parametrize("name", ["depth", "flags", "weight", "fields", "model", "text", "dialect", "check", "syntax"])
def test_a_parameter_with_a_name_that_all_records_have_needs_an_underscore(name):
    def record(field):
        settings = {"dialect": dialect, "mnemonic": "queue", "syntax": "`<` struct(params) `>`"}
        return new_class("Queue", (DialectAttr,), settings, lambda body: body.update({field: parameter(I64_ATTR)}))

    dialect = pyopt.register_dialect(Dialect(f"with_{name}"))
    with pytest.raises(pyopt.DefinitionError, match=f"call it '{name}_'"):
        record(name)
    record(f"{name}_")
    queue = pyopt.parse_attribute(f"#with_{name}.queue<{name} = 64>")
    assert getattr(queue, f"{name}_") == 64
    assert str(queue.replace(**{f"{name}_": 65})) == f"#with_{name}.queue<{name} = 65>"


def test_a_record_that_is_followed_by_a_type_keeps_it_and_its_symbols():
    dialect = pyopt.register_dialect(Dialect("typed"))

    class Link(DialectAttr, dialect=dialect, mnemonic="link", syntax="`<` $to `,` $type `>`"):
        to: pyopt.Attribute = parameter(pyopt.ANY_ATTRIBUTE)
        type: pyopt.Type = parameter(pyopt.TYPE_ATTR)

    module = pyopt.parse('func.func private @f() "t.op"() {a = #typed.link<@f, i8> : i8} : () -> ()')
    pyopt.parse_pipeline("builtin.module(symbol-dce)").run(module)
    assert "#typed.link<@f, i8> : i8" in str(module) and "func.func" in str(module)


def test_parts_have_names():
    op = first_op(function("%0 = shop.pack left(%a, %b) care<dry> : i8, i8"))
    a, b = op["goods"]
    assert (a.name, b.name, op["note"], op["box"]) == ("a", "b", None, op.result)
    assert (op["side"], op["care"], op["window"]) == ("left", {"dry"}, None)
    op["note"], op["side"], op["care"] = a, "right", None
    assert str(op) == "%0 = shop.pack right(%arg0, %arg1) note %arg0 : i8, i8, i8"
    with pytest.raises(KeyError, match="did you mean 'goods'"):
        op["good"]


def test_create_infers_types_and_segments():
    op = first_op(function("%0 = shop.pack left(%a) : i8"))
    (a,) = op["goods"]
    for made in (
        Operation.create(PACK, [a, a], a, side="left"),
        Operation.create(PACK, note=a, goods=[a, a], side="left"),
    ):
        assert made.result.type is Box(a.type, 2) and made.attr("operandSegmentSizes").values == (2, 1)
    with pytest.raises(pyopt.VerifyError, match="needs something to pack"):
        Builder.before(op).create(PACK, side="left")
    with pytest.raises(TypeError, match="no part 'colour'"):
        Operation.create(PACK, [a], colour="red")


def test_the_old_spelling_of_segment_sizes_is_read():
    given = "{operand_segment_sizes = array<i32: 1, 1>, side = #shop<side left>}"
    op = first_op(function(f'%0 = "shop.pack"(%a, %b) {given} : (i8, i8) -> !shop.box<i8>'))
    assert op["note"].name == "b" and not op.attributes


def test_only_what_writes_must_stay():
    box, peek = "!shop.box<i8>", '%x = "shop.peek"(%0) : (!shop.box<i8>) -> i8'
    module = pyopt.parse(
        function(
            "%0 = shop.pack left(%a) : i8", peek, "%1 = shop.pack left(%b) : i8", f'"shop.shake"(%1) : ({box}) -> ()'
        )
    )
    pyopt.Pipeline(Canonicalize()).run(module)
    assert [op.name for op in module.body.first.body] == ["shop.pack", "shop.shake", "func.return"]


@pytest.mark.parametrize(
    "line",
    [
        "%0 = shop.pack left(%a) : i8, gift wrapped",
        "%0 = shop.pack middle(%a) : i8",
        "%0 = shop.pack left(%a) care<warm> : i8",
        "%0 = shop.pack left[%a] : i8",
        "%0 = shop.peek %a : i8",
        '%0 = "shop.peek"(%a) <{deep}> : (i8) -> i8',
        '%0 = "shop.pack"(%a) <{operandSegmentSizes = array<i32: 1, 0>, side = #shop<side up>}> : (i8) -> i8',
    ],
)
def test_what_does_not_fit_is_kept_with_one_warning_and_promises_nothing(line):
    module, warnings = warnings_of(function(line, line.replace("%0", "%1").replace("%a", "%b")))
    pyopt.Pipeline(Canonicalize()).run(module)
    assert line.replace("%a", "%arg0") in str(module)
    assert sum(message.startswith("'shop.p") for message in warnings) == 1


def test_what_fits_and_breaks_a_rule_is_an_error_that_names_the_way_out():
    text = function("%0 = arith.addf %a, %b : i8")
    assert "note: if this is valid in your release, --carry-dialects=arith" in failure(text=text)
    assert "arith.addf %arg0, %arg1 : i8" in output("--carry-dialects=cf,arith", "--canonicalize", text=text)
    assert first_op(text, carry_dialects=["arith"]).definition is not pyopt.lookup("arith.addf")


def test_generic_input_stays_generic_for_a_dialect_that_mlir_opt_lacks():
    custom = pyopt.parse(function("%0 = shop.pack left(%a) : i8"))
    generic = pyopt.parse(pyopt.to_text(custom, generic=True))
    assert '"shop.pack"(%arg0)' in str(generic) and "func.func @f" in str(generic)
    assert pyopt.to_text(generic, custom=True) == str(custom)


def test_a_function_takes_its_weights_to_another_module():
    source = pyopt.parse(
        "func.func @w() { %0 = arith.constant dense_resource<w> : tensor<1xi8> return }\n"
        '{-# dialect_resources: { builtin: { w: "0x0100000007" } } #-}'
    )
    target = pyopt.parse("module {}")
    target.body.append(source.body.first.clone())
    assert pyopt.parse(str(target)).body.first.body.first["value"].data == b"\7"


def test_every_kind_of_location_can_be_made():
    file = pyopt.FileLocation("a.py", 1, 2)
    made = pyopt.fuse([pyopt.CallSiteLocation(pyopt.NameLocation("f", file), pyopt.UnknownLocation()), file])
    assert made is pyopt.parse_attribute('loc(fused[callsite("f"("a.py":1:2) at unknown), "a.py":1:2])')


def test_a_signature_is_checked_once_across_verifications_and_again_when_it_changes():
    seen = []
    definition = Dialect("once").define("make", "A value.", results={"result": ANY_TYPE})

    @definition.constrain
    def is_narrow(result):
        seen.append(result)
        pyopt.require(result.width < 64, "is too wide")

    op = Operation.create(definition, result_types=[pyopt.parse_type("i8")])
    with checking_signatures_once():
        pyopt.verify(op), pyopt.verify(op)
        assert len(seen) == 1
        op.result.type = pyopt.parse_type("i64")
        for _ in range(2):
            with pytest.raises(pyopt.VerifyError, match="is too wide"):
                pyopt.verify(op)


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        ({"operands": {"x": pyopt.F32}}, "operands of 'slips.op' must be a constraint for each name"),
        ({"results": [ANY_TYPE]}, "results of 'slips.op' must be a constraint for each name"),
        ({"properties": {"n": int}}, "must be a kind for each name"),
        ({"regions": "body"}, "must be a list of names"),
        ({"effects": [allocates]}, "effects of 'slips.op' must be a list"),
        ({"interfaces": [pyopt.ConstantLike]}, "interfaces of 'slips.op' must be a list"),
        ({"traits": [pyopt.Trait.PURE]}, "must be one value"),
    ],
)
def test_a_slip_in_a_record_is_named(facts, said):
    with pytest.raises(pyopt.DefinitionError, match=said):
        Dialect("slips").define("op", **facts)


def test_a_type_needs_a_mnemonic():
    with pytest.raises(pyopt.DefinitionError, match='mnemonic="nameless"'):

        class Nameless(DialectType, dialect=Dialect("slips")):
            pass


@pytest.mark.parametrize(
    ("kind", "rule", "gave"),
    [
        ("fold", lambda op: 3, "int"),
        ("fold", lambda op: [pyopt.TRUE, pyopt.TRUE], "IntegerAttr, IntegerAttr"),
        ("rewrite", lambda op, rewriter: rewriter.create("ub.poison", result_types=op.result_types), "Operation"),
    ],
)
def test_a_rule_that_returns_something_else_is_named(kind, rule, gave):
    slips = Dialect("slips")
    getattr(slips.define("op", results={"x": ANY_TYPE}), kind)(rule)
    pyopt.register_dialect(slips)
    with pytest.raises(pyopt.PyoptError, match=f"the rule '<lambda>'.* and gave {gave}$"):
        pyopt.parse_pipeline("builtin.module(canonicalize)").run(pyopt.parse('%0 = "slips.op"() : () -> i1'))


def test_any_collection_serves_in_a_record_and_any_iterable_from_a_rule():
    slips = Dialect("slips")
    slips.define("op", results={"x": ANY_TYPE}, traits=pyopt.Trait.PURE, parents={"builtin.module"})
    slips.op("op").fold(lambda op: (pyopt.TRUE for _ in op.results))
    pyopt.register_dialect(slips)
    module = pyopt.parse('%0 = "slips.op"() : () -> i1\n"t.use"(%0) : (i1) -> ()')
    pyopt.parse_pipeline("builtin.module(canonicalize)").run(module)
    assert "arith.constant true" in str(module)


def test_a_shared_type_of_the_dialect_is_written_without_its_prefix():
    crates = Dialect("crates")

    class Crate(DialectType, dialect=crates, mnemonic="crate", syntax="`<` $size `>`"):
        size: int = parameter(I64_ATTR)

    same = pyopt.SameType(pyopt.Kind(Crate, "a crate"))
    crates.define("turn", operands={"x": same}, results={"y": same}, syntax="$x attr-dict `:` type($y)")
    pyopt.register_dialect(crates)
    text = "func.func @f(%x: !crates.crate<2>) { %y = crates.turn %x : <2> crates.turn %y : !crates.crate<2> return }"
    assert str(pyopt.parse(text)).count(" : <2>") == 2
