"""The grammar cache is only ever a saving."""

import os
import subprocess
import sys

# A wheel holds the tables of every bundled op, so this takes one of its own.
PROGRAM = """import pyopt
acme = pyopt.Dialect("acme")
acme.define("halt", "Stops.", syntax="`right` `now` attr-dict")
pyopt.register_dialect(acme)
print(pyopt.parse("acme.halt  right  now"), end="")"""
COMMAND = [sys.executable, "-c", PROGRAM]
EXPECTED = "module {\n  acme.halt right now\n}\n"


def start(cache):
    environment = os.environ | {"PYOPT_CACHE_DIR": str(cache)}
    return subprocess.Popen(COMMAND, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_many_first_runs_at_once_then_a_damaged_cache(tmp_path):
    assert [run.communicate() for run in [start(tmp_path) for _ in range(4)]] == [(EXPECTED, "")] * 4
    entries = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert entries and all(path.suffix == ".lalr" for path in entries)
    for number, (path, data) in enumerate(entries.items()):
        path.write_bytes([b"", data[:-9], data[:-1] + b"\xff"][number % 3])
    assert start(tmp_path).communicate() == (EXPECTED, "")
    assert all(len(path.read_bytes()) > len(data) - 9 for path, data in entries.items())


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert start(tmp_path / "file" / "cache").communicate() == (EXPECTED, "")
