"""The format language: what each directive reads and writes, and which formats are refused."""

import itertools

import pytest
from command import ENVIRONMENT, output

import pyopt
from pyopt import (
    ANY_TENSOR,
    ANY_TYPE,
    FLAG,
    I64_ARRAY,
    I64_ATTR,
    STRING,
    DefinitionError,
    Dialect,
    SameType,
    TensorType,
    Trait,
    Variadic,
    VariadicOfVariadic,
)
from pyopt.definitions.constraints import INDICES
from pyopt.definitions.registry import bundled_names
from pyopt.syntax.reader.all_tables import build_dialect_tables

ANY_TYPES, T = Variadic(ANY_TYPE), SameType(ANY_TYPE)
NUMBERS = itertools.count()


def registered(**facts):
    dialect = Dialect(f"made{next(NUMBERS)}")
    definition = dialect.define("op", **facts)
    pyopt.register_dialect(dialect)
    return definition


def function(op):
    """In a carried op, where any op may end a block."""
    return f"t.f {{\n^bb0(%a: i8, %b: i8, %i: index, %t: tensor<4xf32>):\n  {op}\n^bb1:\n  t.end\n}}"


def line_of(module, **options):
    """What follows the name of the op under test."""
    return pyopt.to_text(module.body.first.body.first, keep_names=True, **options).partition(".op")[2].rstrip()


FORMS = {
    "else-group": (
        {"operands": {"x": Variadic(ANY_TYPE, optional=True)}, "syntax": "(`of` $x^ `:` type($x)):(`none`)? attr-dict"},
        {" of %a : i8": "(%a) : (i8) -> ()", " none": "() : () -> ()"},
    ),
    "anchor in the else-group": (
        {"properties": {"n": I64_ATTR.or_none()}, "syntax": "(`auto`):($n^)? attr-dict"},
        {" auto": "() : () -> ()", " -3": "() <{n = -3 : i64}> : () -> ()"},
    ),
    "flags and clauses": (
        {"properties": {"f": FLAG, "s": STRING.or_none()}, "syntax": "oilist(`fast` $f | `name` `=` $s) attr-dict"},
        {' fast name = "x"': '() <{f, s = "x"}> : () -> ()', "": "() : () -> ()"},
    ),
    "a list before a comma": (
        {
            "operands": {"xs": ANY_TYPES},
            "properties": {"dim": I64_ATTR},
            "syntax": "$xs `,` `dim` `=` $dim attr-dict-with-keyword `:` type($xs)",
        },
        {" %a, %b, dim = 1 attributes {k} : i8, i8": "(%a, %b) <{dim = 1 : i64}> {k} : (i8, i8) -> ()"},
    ),
    "index lists": (
        {
            "operands": {"at": INDICES, "by": INDICES},
            "properties": {"p": I64_ARRAY, "q": I64_ARRAY},
            "syntax": 'custom<DynamicIndexList>($at, $p) custom<DynamicIndexList>($by, $q, "Paren") attr-dict',
        },
        {
            " [2, %i] ()": "(%i) <{operandSegmentSizes = array<i32: 1, 0>, "
            "p = array<i64: 2, -9223372036854775808>, q = array<i64>}> : (index) -> ()"
        },
    ),
    "dimensions": (
        {"properties": {"d": I64_ARRAY}, "syntax": "custom<DimensionList>($d) attr-dict"},
        {
            " 4x?": "() <{d = array<i64: 4, -9223372036854775808>}> : () -> ()",
            " []": "() <{d = array<i64>}> : () -> ()",
        },
    ),
    "same or functional type": (
        {
            "operands": {"x": ANY_TYPE},
            "results": {"y": ANY_TYPE},
            "syntax": "$x attr-dict `:` custom<SameOrFunctionalType>(type($x), type($y))",
        },
        {" %a : i8": "(%a) : (i8) -> i8", " %a : (i8) -> i1": "(%a) : (i8) -> i1"},
    ),
    "lists of lists": (
        {"operands": {"g": VariadicOfVariadic(ANY_TYPE, "sizes")}, "syntax": "$g `:` type($g) attr-dict"},
        {" (%a, %b), () : (i8, i8), ()": "(%a, %b) <{sizes = array<i32: 2, 0>}> : (i8, i8) -> ()"},
    ),
    "lists of one size": (
        {
            "operands": {"x": ANY_TYPES, "y": ANY_TYPES},
            "same_size": True,
            "syntax": "$x `and` $y attr-dict `:` functional-type(operands, results)",
        },
        {" %a and %i : (i8, index) -> ()": "(%a, %i) : (i8, index) -> ()"},
    ),
    "lists of results": (
        {"results": {"x": ANY_TYPES, "y": ANY_TYPES}, "syntax": "type($x) `and` type($y) attr-dict"},
        {" i8 and i1, i2": "() <{resultSegmentSizes = array<i32: 1, 2>}> : () -> (i8, i1, i2)"},
    ),
    "qualified, and properties apart": (
        {"properties": {"d": I64_ARRAY, "n": I64_ATTR}, "syntax": "qualified($d) prop-dict attr-dict"},
        {" array<i64: 1> <{n = 2 : i64}> {k}": "() <{d = array<i64: 1>, n = 2 : i64}> {k} : () -> ()"},
    ),
    "successors": (
        {"successors": ["to*"], "traits": Trait.TERMINATOR, "syntax": "`[` $to `]` attr-dict"},
        {"[^bb1, ^bb1]": "()[^bb1, ^bb1] : () -> ()"},
    ),
}


@pytest.mark.parametrize(("facts", "forms"), FORMS.values(), ids=FORMS)
def test_both_forms(facts, forms):
    name = registered(**facts).name
    for custom, generic in forms.items():
        assert line_of(pyopt.parse(function(name + custom)), generic=True) == '"' + generic
        assert line_of(pyopt.parse(function(f'"{name}"{generic}'))) == custom


def test_a_directive_sees_what_it_refers_to():
    dialect = Dialect("halving")
    dialect.directive(
        "Half", '"half"', lambda whole: whole // 2, lambda p, whole, half: "half" if whole == 2 * half else None
    )
    dialect.define("op", properties={"a": I64_ATTR, "b": I64_ATTR}, syntax="$a custom<Half>(ref($a), $b) attr-dict")
    pyopt.register_dialect(dialect)
    op = pyopt.parse("halving.op 8 half").body.first
    assert op["b"] == 4 and str(op) == "halving.op 8 half"
    op["b"] = 3
    assert str(op) == '"halving.op"() <{a = 8 : i64, b = 3 : i64}> : () -> ()'


def test_what_a_format_cannot_say_is_written_in_generic_form():
    name = registered(properties={"a": I64_ATTR.or_none(), "b": I64_ATTR.or_none()}, syntax="(`at` $a^ `by` $b)?").name
    for generic in ("() <{b = 1 : i64}> : () -> ()", "() {k} : () -> ()"):
        assert line_of(pyopt.parse(function(f'"{name}"{generic}'))) == '"' + generic


def test_a_result_type_may_be_inferred():
    dialect = Dialect("inferring")
    twice = dialect.define(
        "op", operands={"x": ANY_TENSOR}, results={"y": ANY_TENSOR}, syntax="$x attr-dict `:` type($x)"
    )
    twice.infer(lambda x: TensorType((2, *x.shape), x.element))
    pyopt.register_dialect(dialect)
    assert "(tensor<4xf32>) -> tensor<2x4xf32>" in line_of(
        pyopt.parse(function("inferring.op %t : tensor<4xf32>")), generic=True
    )
    with pytest.raises(pyopt.ParseError, match="operand #0 must be tensor"):
        pyopt.parse(function("inferring.op %a : i8"))
    with pytest.raises(pyopt.VerifyError, match="inferred type"):
        pyopt.parse(function('"inferring.op"(%t) : (tensor<4xf32>) -> tensor<4xf32>'))


def test_only_the_line_breaks_of_a_format_are_indented():
    name = registered(regions=["r"], traits=Trait.NO_TERMINATOR, syntax="attr-dict `\\n` `do` $r").name
    text = str(pyopt.parse(f"{name} {{k = #t.k<a,\n b>}} do {{}}"))
    assert "{k = #t.k<a,\n b>}\n   do {" in text and str(pyopt.parse(text)) == text


def test_a_clause_comes_once():
    name = registered(properties={"f": FLAG}, syntax="oilist(`fast` $f) attr-dict").name
    with pytest.raises(pyopt.ParseError, match="`fast` clause can appear at most once"):
        pyopt.parse(f"{name} fast fast")


@pytest.mark.parametrize(
    ("syntax", "problem"),
    [
        ("$x $r attr-dict `:` type($x)", "leaves out the operand 'y'"),
        ("$x `,` $y attr-dict `:` type($x)", "leaves out the region 'r'"),
        ("$x `,` $y `,` $x $r `:` type($x)", "has the operand 'x' twice"),
        ("operands `,` $x $r `:` type($x)", "has the operand 'x' twice"),
        ("$x `,` $y $r attr-dict", "does not give the type of 'x'"),
        ("$x `,` $z", "names 'z', which the op lacks"),
        ("$x `,` ($y)?", "without exactly one anchor"),
        ("$x^", "outside an optional group"),
        ("$x `,` type($r)", "no operand or result"),
        ("custom<X>(ref($x)) $x `,` $y $r `:` type($x)", "refers to 'x' before it is bound"),
        ("$x attr-list", "unknown directive 'attr-list'"),
        ("$x `,` ($y", "is malformed at: its end"),
    ],
)
def test_a_faulty_format_is_refused_when_it_is_defined(syntax, problem):
    with pytest.raises(DefinitionError, match=f"the syntax of 'acme.op' .*{problem}"):
        Dialect("acme").define("op", operands={"x": T, "y": T}, regions=["r"], syntax=syntax)


def test_a_result_without_a_type_is_refused_once_nothing_can_infer_it():
    with pytest.raises(DefinitionError, match="does not give the type of 'y'"):
        registered(results={"y": ANY_TYPE}, syntax="attr-dict")


def test_a_conflict_names_the_op():
    name = registered(operands={"x": ANY_TYPES, "y": ANY_TYPES}, syntax="$x `,` $y `:` type(operands)").name
    with pytest.raises(DefinitionError, match=f"the syntax of '{name}' is ambiguous"):
        pyopt.parse(function(f"{name} %a, %b : i8, i8"))


@pytest.mark.parametrize("name", sorted(bundled_names()))
def test_no_bundled_format_is_faulty_or_ambiguous(name):
    try:
        build_dialect_tables(name)
    except DefinitionError as error:
        pytest.fail(error.message)


def test_no_table_is_built_for_an_op_that_the_file_does_not_use(tmp_path):
    plugin = tmp_path / "wide.py"
    plugin.write_text(
        "from pyopt import Dialect\nwide = Dialect('wide')\n"
        "for n in range(200):\n    wide.define(f'op{n}', syntax=f'`marker{n}x` attr-dict')\n"
    )
    settings = ENVIRONMENT | {"PYOPT_CACHE_DIR": str(tmp_path / "cache")}
    assert "wide.op7 marker7x" in output(f"--load-pass-plugin={plugin}", text="wide.op7 marker7x", env=settings)
    tables = [path.read_bytes() for path in (tmp_path / "cache").iterdir()]
    assert [n for n in range(200) if any(b"marker%dx" % n in table for table in tables)] == [7]
