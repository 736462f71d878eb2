"""Each fold of constants against an independent reference, on edge values."""

import itertools
import random

import numpy as np
import pytest
import reference

from pyopt import parse
from pyopt.passes import Canonicalize

FLOATS = {"f16": np.float16, "f32": np.float32, "f64": np.float64}


def fold(template, cases, source):
    """For each case, the constants that `template` folds to, or None each if it stays. It names `{0}` and `{1}`."""
    lines = []
    for number, literals in enumerate(cases):
        names = [f"%x{number}_{i}" for i in range(len(literals))]
        lines += [f"{name} = arith.constant {text} : {source}" for name, text in zip(names, literals, strict=True)]
        count = 2 if "extended" in template else 1
        lines.append(f"%r{number}:{count} = arith.{template.format(*names)}")
        lines.append("t.use " + ", ".join(f"%r{number}#{i}" for i in range(count)))
    module = parse("func.func @f() {\n" + "\n".join(lines) + "\nreturn\n}")
    Canonicalize().run(module)
    return [[value.constant for value in op.operands] for op in module.walk() if op.name == "t.use"]


def fold_integers(template, cases, source):
    return [[c and c.unsigned for c in constants] for constants in fold(template, cases, source)]


def integers(width):
    top, rng = 2**width, random.Random(width)
    near = [n + step for n in (0, top // 2, width) for step in (-2, -1, 0, 1)]
    return sorted({n % top for n in (*near, 2, 7, rng.randrange(top), rng.randrange(top))})


def floats(kind):
    info, rng = np.finfo(kind), random.Random(0)
    sizes = [0, 1, 3, 0.1, 2.5, 127.9, 128, 255.5, np.inf, info.max, info.tiny, info.smallest_subnormal, info.eps / 2]
    sizes += [1 + info.eps, rng.uniform(0, 1000)]
    return [kind(np.nan), *[sign * kind(size) for size in sizes for sign in (kind(1), kind(-1))]]


def literal(value):
    return f"0x{int.from_bytes(value.tobytes(), 'little'):X}"


def is_same(constant, expected):
    return np.isnan(constant.value) if np.isnan(expected) else f"0x{constant.bits:X}" == literal(expected)


@pytest.mark.parametrize("width", [1, 3, 8, 64, 65])
def test_integer_arithmetic(width):
    pairs, type_ = list(itertools.product(integers(width), repeat=2)), f"i{width}"
    for name in reference.INTEGER_OPS:
        for (a, b), [result] in zip(pairs, fold_integers(f"{name} {{0}}, {{1}} : {type_}", pairs, type_), strict=True):
            expected = reference.integer_op(name, a, b, width)
            # In `i1`, dividing by the one value that is not zero gives the dividend.
            assert result == expected or (expected is None and width == b == 1 and "div" in name), (name, a, b)
    for word in reference.INTEGER_PREDICATES:
        folded = fold_integers(f"cmpi {word}, {{0}}, {{1}} : {type_}", pairs, type_)
        assert folded == [[reference.compare_integers(word, a, b, width)] for a, b in pairs], word
    for name in ("addui_extended", "mului_extended", "mulsi_extended"):
        folded = fold_integers(f"{name} {{0}}, {{1}} : {type_}{', i1' * (name[0] == 'a')}", pairs, type_)
        assert folded == [list(reference.extended_op(name, a, b, width)) for a, b in pairs], name


@pytest.mark.parametrize(
    "name, source, target",
    [(name, "i8", "i70") for name in ("extsi", "extui")]
    + [("extsi", "i1", "i8"), ("trunci", "i65", "i3"), ("index_cast", "index", "i8"), ("index_castui", "index", "i70")]
    + [(name, "i8", "index") for name in ("index_cast", "index_castui")],
)
def test_integer_casts(name, source, target):
    before, after = (64 if type_ == "index" else int(type_[1:]) for type_ in (source, target))
    values = integers(before)
    cases = [[reference.signed(value, before)] for value in values]
    read = values if name.endswith("ui") else [value for (value,) in cases]
    assert fold_integers(f"{name} {{0}} : {source} to {target}", cases, source) == [[n % 2**after] for n in read]


@pytest.mark.parametrize("type_", FLOATS)
def test_float_arithmetic(type_):
    pairs = list(itertools.product(floats(FLOATS[type_]), repeat=2))
    cases = [[literal(a), literal(b)] for a, b in pairs]
    for name, compute in reference.FLOAT_OPS.items():
        for (a, b), [result] in zip(pairs, fold(f"{name} {{0}}, {{1}} : {type_}", cases, type_), strict=True):
            with np.errstate(all="ignore"):
                assert is_same(result, compute(a, b)), (name, a, b)
    for word in reference.FLOAT_PREDICATES:
        folded = fold_integers(f"cmpf {word}, {{0}}, {{1}} : {type_}", cases[::7], type_)
        assert folded == [[reference.compare_floats(word, a, b)] for a, b in pairs[::7]], word


@pytest.mark.parametrize("source, target", [*itertools.permutations(FLOATS, 2)])
def test_a_float_cast_folds_exactly_where_it_loses_nothing(source, target):
    values, name = floats(FLOATS[source]), "extf" if source < target else "truncf"
    folded = fold(f"{name} {{0}} : {source} to {target}", [[literal(value)] for value in values], source)
    for value, [result] in zip(values, folded, strict=True):
        with np.errstate(all="ignore"):
            expected = FLOATS[target](value)
        assert is_same(result, expected) if np.isnan(value) or float(expected) == float(value) else result is None


@pytest.mark.parametrize("type_", FLOATS)
def test_casts_between_integers_and_floats(type_):
    kind, values = FLOATS[type_], integers(32)
    for name, read in (("sitofp", [reference.signed(value, 32) for value in values]), ("uitofp", values)):
        for value, [result] in zip(read, fold(f"{name} {{0}} : i32 to {type_}", zip(values), "i32"), strict=True):
            with np.errstate(all="ignore"):
                assert is_same(result, kind(float(value))), (name, value)
    cases = [[literal(value)] for value in floats(kind)]
    for name, fitting in (("fptosi", range(-128, 128)), ("fptoui", range(256))):
        expected = [[int(x) % 256 if np.isfinite(x) and int(x) in fitting else None] for x in floats(kind)]
        assert fold_integers(f"{name} {{0}} : {type_} to i8", cases, type_) == expected


def test_dense_constants_fold_by_element_and_splats_stay_splats():
    [[dense], [undefined]] = fold(
        "divsi {0}, {1} : tensor<3xi8>",
        [["dense<[-7, 8, 9]>", "dense<2>"], ["dense<1>", "dense<[1, 0, 1]>"]],
        "tensor<3xi8>",
    )
    assert np.asarray(dense).tolist() == [-3, 4, 4] and undefined is None
    huge = "tensor<1000000x1000000xf32>"
    [[splat]] = fold(f"mulf {{0}}, {{1}} : {huge}", [["dense<1.5>", "dense<-2.0>"]], huge)
    assert str(splat) == f"dense<-3.000000e+00> : {huge}"
