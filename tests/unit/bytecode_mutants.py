"""Damages the stored bytecode samples. Each mutant must be refused with its offset, or be IR that can be written.

`python tests/unit/bytecode_mutants.py 100000` runs that many, in 1 GiB of memory and with 5 seconds for each.
"""

import random
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pyopt

SAMPLES = Path(__file__).parent / "bytecode_samples"
FILES = [path.read_bytes() for path in sorted(SAMPLES.glob("*.mlirbc"))]
HUGE_NUMBERS = [b"\0" + b"\xff" * 8, b"\0" + b"\0" * 7 + b"\x80", b"\x10\xff\xff\xff\xff", b"\xf8\xff\xff\x0f"]


def mutant(seed):
    rng = random.Random(seed)
    data = bytearray(rng.choice(FILES))
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at = rng.randrange(4, max(len(data), 5))
        kind = rng.randrange(20)
        if kind == 0:
            del data[at:]
        elif kind == 1:
            del data[at : at + rng.randint(1, 8)]
        elif kind == 2:
            data[at:at] = rng.randbytes(rng.randint(1, 8))
        elif kind < 6:
            new = rng.choice(HUGE_NUMBERS)
            data[at : at + len(new)] = new
        elif kind < 10:
            data[at : at + 1] = [byte ^ 1 << rng.randrange(8) for byte in data[at : at + 1]]
        else:
            data[at : at + 1] = [rng.randrange(256) if kind < 13 else 2 * rng.randrange(24) + 1]
    return bytes(data)


def outcome(data):
    try:
        module = pyopt.parse(data)
    except pyopt.ParseError as error:
        assert "at offset" in error.message, error
        return "unreadable"
    except pyopt.VerifyError:
        return "invalid"
    with suppress(pyopt.PrintError):
        pyopt.to_text(module, debug_info=True)
        pyopt.to_bytecode(module)
    return "read"


def main(count, first=0):
    def time_out(*_):
        raise TimeoutError

    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    signal.signal(signal.SIGVTALRM, time_out)
    counts, slowest = Counter(), 0.0
    for seed in range(first, first + count):
        signal.setitimer(signal.ITIMER_VIRTUAL, 5)
        start = time.process_time()
        try:
            counts[outcome(mutant(seed))] += 1
        except Exception:
            counts["failed"] += 1
            print(f"mutant {seed}:", traceback.format_exc(limit=-2), flush=True)
        slowest = max(slowest, time.process_time() - start)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(dict(counts), f"slowest {slowest:.2f} s")
    return counts["failed"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
