"""`python -m pyopt`."""

from pyopt.cli import main

main()
