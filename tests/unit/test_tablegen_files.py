"""Finding, running and sparing `llvm-tblgen`, what its failures say, and loading a dialect that pyopt has."""

import json
import os
import subprocess

import ods
import pytest
from command import EXAMPLES, in_process

import pyopt
from pyopt.definitions import registry

SAT = EXAMPLES / "sat" / "SatOps.td"


@pytest.fixture(autouse=True)
def apart(monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "_dialects", dict(registry._dialects))
    monkeypatch.setattr(registry, "_unknown", {})
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def includes(tmp_path_factory):
    return ods.stand_in(tmp_path_factory.mktemp("in clude;$(x)"))


def dialect_file(path, name, *ops):
    """No other test or run has the same text, so it is not in the cache."""
    lines = [f"// {os.urandom(8).hex()}", 'include "mlir/IR/OpBase.td"', f'def D : Dialect {{ let name = "{name}"; }}']
    path.write_text("\r\n".join([*lines, *ops, ""]))
    return path


def op(mnemonic):
    return f'def X_{mnemonic} : Op<D, "{mnemonic}", [Pure]> {{ let assemblyFormat = "`new` attr-dict"; }}'


def test_json_needs_no_llvm(includes, tmp_path, monkeypatch):
    subprocess.run([ods.tblgen(), "--dump-json", "-I", includes, SAT, "-o", "sat.json"], check=True)
    (tmp_path / "marked.json").write_text((tmp_path / "sat.json").read_text(), encoding="utf-8-sig")
    monkeypatch.setenv("PATH", "")
    assert pyopt.load_dialect("marked.json").mnemonics() == ["add", "clamp"]


def test_the_cache_goes_by_the_content_of_the_file_and_its_includes(includes, tmp_path, monkeypatch):
    main, path = dialect_file(tmp_path / "-a b;.td", "a", 'include "more.td"'), os.environ["PATH"]
    (tmp_path / "more.td").write_text(op("one"))
    assert pyopt.load_dialect(main.name, includes=[includes]).op("one")
    monkeypatch.setenv("PATH", "")
    assert pyopt.load_dialect(main.rename("moved.td"), includes=includes).mnemonics() == ["one"]
    (tmp_path / "more.td").write_text(op("two"))
    with pytest.raises(pyopt.DefinitionError, match=r"(?s)not on the PATH.*--tblgen=PATH.*--dump-json"):
        pyopt.load_dialect("moved.td", includes=[includes])
    monkeypatch.setenv("PATH", path)
    assert "two" in pyopt.load_dialect("moved.td", includes=[includes]).mnemonics()


def test_a_file_that_has_changed_replaces_its_ops(includes, tmp_path):
    assert pyopt.load_dialect(dialect_file(tmp_path / "a.td", "a", op("one")), includes=[includes]).op("one")
    assert pyopt.load_dialect(dialect_file(tmp_path / "a.td", "a", op("two")), includes=[includes]).mnemonics() == [
        "two"
    ]


def test_the_first_program_that_can_read_the_file_is_taken(includes, tmp_path, monkeypatch):
    (tmp_path / "llvm-tblgen-9").symlink_to(ods.tblgen())
    (tmp_path / "llvm-tblgen-10").write_text("#!/bin/sh\n: > tried\nexit 1\n")
    (tmp_path / "llvm-tblgen-10").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert pyopt.load_dialect(dialect_file(tmp_path / "a.td", "a", op("one")), includes=[includes]).name == "a"
    assert (tmp_path / "tried").exists()


def test_an_odd_record_spoils_no_other(includes, tmp_path):
    odd = 'def Odd : Op<D, "odd"> { let arguments = (ins 5:$x); }'
    assert pyopt.load_dialect(dialect_file(tmp_path / "a.td", "a", op("one"), odd), includes=includes).op("one")
    assert pyopt.describe_dialect("a").endswith("a shape that pyopt does not know: odd")


def test_the_flags(includes, tmp_path, capfd):
    first, second = dialect_file(tmp_path / "a.td", "a", op("one")), dialect_file(tmp_path / "b.td", "a", op("two"))
    (tmp_path / "x.mlir").write_text('"a.one"() : () -> ()\n"a.two"() : () -> ()')
    flags = [f"-I{includes}", f"--tblgen={ods.tblgen()}", f"--load-dialect={first}", "-load-dialect", second]
    assert in_process(capfd, *flags, "x.mlir").stdout.split() == ["module", "{", "a.one", "new", "a.two", "new", "}"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('include "lost/Base.td"', "give the folder that holds 'lost/Base.td' with -I FOLDER"),
        ("def A : Missing;", "a.td:1:9: error: Couldn't find class 'Missing'"),
        ("\ufeffdef A;", "byte order mark"),
        ("def A;", "it defines no dialect"),
    ],
)
def test_a_faulty_file_is_refused_with_advice(text, said, tmp_path, capfd):
    ods.tblgen()
    (tmp_path / "a.td").write_text(text, encoding="utf-8")
    done = in_process(capfd, "--load-dialect=a.td")
    assert done.returncode == 1 and said in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        "",
        "module {}",
        "[1]",
        '{"a": 1}',
        "[" * 100_000,
        json.dumps({"!instanceof": {"Dialect": ["D"]}, "D": {"name": 5}}),
    ],
    ids=range(6),
)
def test_what_is_no_dump_is_refused_with_advice(text, tmp_path, capfd):
    (tmp_path / "a.json").write_text(text)
    done = in_process(capfd, "--load-dialect=a.json")
    assert done.returncode == 1 and "a.json:" in done.stderr and "llvm-tblgen --dump-json" in done.stderr


def test_other_messages_say_what_to_do(tmp_path, capfd):
    (tmp_path / "a.td").write_text("")
    (tmp_path / "x.mlir").write_text("acme.send 1")
    assert "'lost.td': No such file" in in_process(capfd, "--load-dialect=lost.td").stderr
    assert "cannot run 'lost'" in in_process(capfd, "--load-dialect=a.td", "--tblgen=lost").stderr
    for flag in ("--mlir-print-op-generic", "--describe-dialect=zzz"):
        assert "--load-dialect" in in_process(capfd, "x.mlir", flag).stderr
    assert "--load-dialect" in in_process(capfd, "x.mlir", "--emit-bytecode", "-o", "x.mlirbc").stderr


@pytest.mark.parametrize(
    ("flag", "name", "held", "said"),
    [
        ("--load-dialect=", "a.py", b"import pyopt", "--load-dialect-plugin"),
        ("--load-dialect=", "a.mlir", b"module {}", "this is MLIR, not TableGen"),
        ("--load-dialect=", "a.so", b"\x7fELF\2\0", "a compiled library"),
        ("--load-dialect=", ".", None, "this is a folder"),
        ("--load-dialect-plugin=", "a.td", b"def A;", "--load-dialect=FILE"),
        ("--load-dialect-plugin=", "a.dylib", b"\xcf\xfa\xed\xfe\0", "a plugin of pyopt is Python"),
        ("--load-dialect-plugin=", "a.py", "import pyopt".encode("utf-16"), "save it as UTF-8"),
        ("", "a.td", b'// Ops.\r\n#ifndef A\r\ninclude "mlir/IR/OpBase.td"', "this is TableGen, not MLIR"),
    ],
    ids=range(8),
)
def test_a_file_under_the_wrong_flag_is_told_apart(flag, name, held, said, tmp_path, capfd):
    if held:
        (tmp_path / name).write_bytes(held)
    done = in_process(capfd, flag + name)
    assert done.returncode == 1 and said in done.stderr


@pytest.mark.parametrize(
    ("encoding", "said"), [("utf-8-sig", "starts with a byte order mark"), ("utf-16", "is UTF-16")]
)
def test_the_include_in_another_encoding_is_named(encoding, said, includes, tmp_path):
    (tmp_path / "more.td").write_text(op("one"), encoding=encoding)
    with pytest.raises(pyopt.DefinitionError, match=f"'more.td' {said}"):
        pyopt.load_dialect(dialect_file(tmp_path / "a.td", "a", 'include "more.td"'), includes=includes)


def test_a_mistyped_folder_is_named(tmp_path):
    ods.tblgen()
    with pytest.raises(pyopt.DefinitionError, match=r"installation of MLIR.*there is no folder 'inclde'"):
        pyopt.load_dialect(dialect_file(tmp_path / "a.td", "a"), includes=["inclde"])


def warnings_on(text):
    said = []
    with pyopt.listening(lambda diagnostic: said.append(diagnostic.message)):
        pyopt.parse(text)
    return said


def test_an_op_that_the_files_lack_gets_one_warning(includes, tmp_path):
    pyopt.load_dialect(dialect_file(tmp_path / "Dialect.td", "a"), includes=includes)
    (said,) = warnings_on('a.first new\n"a.second"() : () -> ()')
    assert said.startswith("'a.first' is in no .td file that was loaded")
    pyopt.load_dialect(dialect_file(tmp_path / "Ops.td", "a", op("first")), includes=includes)
    assert warnings_on("a.first new") == []
    assert warnings_on('"a.frist"() : () -> ()')[0].endswith("did you mean 'a.first'?")
    with pytest.raises(pyopt.DefinitionError, match="did you mean 'a'"):
        pyopt.describe_dialect("A_Dialect")


@pytest.mark.parametrize(("typed", "said"), [("$lost", "names 'lost', which the op lacks"), ("`new", "is malformed")])
def test_a_mistake_in_a_format_gets_a_warning(typed, said, includes, tmp_path):
    ops = op("one").replace("`new`", typed), op("two").replace("`new`", "custom<Mine>(attr-dict)")
    pyopt.load_dialect(dialect_file(tmp_path / "a.td", "a", *ops), includes=includes)
    (warning,) = warnings_on("a.one new\na.one old\na.two new")
    assert warning.startswith(f"the syntax of 'a.one' {said}")


def test_a_bundled_dialect_keeps_its_ops_and_gains_those_that_it_lacks(includes, tmp_path):
    before = pyopt.lookup("math.absf")
    pyopt.load_dialect(dialect_file(tmp_path / "a.td", "math", op("absf"), op("abs"), op("novel")), includes=[includes])
    assert pyopt.lookup("math.absf") is before and not pyopt.lookup("math.abs").known
    assert "math.novel new" in str(pyopt.parse('"math.novel"() : () -> ()'))
    assert "is bundled. The ops that pyopt lacks are from" in pyopt.describe_dialect("math")


def test_a_complete_dialect_stays_as_it_is(includes, tmp_path):
    before = pyopt.find_dialect("arith")
    assert pyopt.load_dialect(dialect_file(tmp_path / "a.td", "arith", op("novel")), includes=[includes]) is before
    assert not pyopt.lookup("arith.novel").known
