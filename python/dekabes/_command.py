"""The `dekabes` command, which also runs this file for each process of a script."""

import os
import sys

if __package__:
    from ._native import run_command
else:
    # Run as a file, it skips the rest of the package, and starts several times sooner.
    sys.path.append(os.path.dirname(__file__))
    from _native import run_command  # type: ignore[import-not-found,no-redef]


def restore_signals() -> None:
    """Undo Python's own handling, under which Ctrl-C would not end a command."""
    import signal

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)


def main(name: str | None = None) -> None:
    if __package__:
        restore_signals()
    launcher = ["-I", "-S", os.path.abspath(__file__)]
    words = [name or sys.argv[0], *sys.argv[1:]]
    sys.exit(run_command(words, sys.executable, launcher))


if not __package__:
    main("dekabes")
