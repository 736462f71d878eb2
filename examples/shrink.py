"""python shrink.py FILE: which ops does a cleanup pipeline remove?"""

import sys
from collections import Counter

import pyopt
from pyopt.passes import CSE, Canonicalize, Inline, SymbolDCE

module = pyopt.parse_file(sys.argv[1])
before = Counter(op.name for op in module.walk())
pyopt.Pipeline(Inline(), Canonicalize(), CSE(), SymbolDCE()).run(module)
after = Counter(op.name for op in module.walk())
for name, count in (before - after).most_common(5):
    print(f"{count} fewer {name}")
