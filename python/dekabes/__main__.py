"""`python -m dekabes` is the `dekabes` command."""

from ._command import main

main("dekabes")
