"""Open the window, or hand over to a command."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

# With Python's own thresholds, the cycle collector takes a fifth of a command's time on a long listing.
_COLLECT_AFTER = (100_000, 2, 2)


def main() -> int:
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()  # in the desktop bundle, a run's workers start here
    with _starting():
        program = _program(sys.argv[1:])
    return program()


def _program(words: list[str]) -> Callable[[], int]:
    """Import what the arguments call for, and nothing else."""
    if words[:1] == ["--capture"]:  # the renderer's process
        from workbench.gui.capture import capture

        return partial(capture, *words[1:])
    from workbench.cli.executing import after_help, command_of, execute
    from workbench.cli.main import parse
    from workbench.runtime.shipping.lines import write_utf8

    write_utf8()
    try:
        arguments = parse(words)
    except SystemExit as ended:
        return partial(after_help, int(ended.code or 0))
    if arguments.command:
        command_of(arguments)
        gc.set_threshold(*_COLLECT_AFTER)
        return partial(execute, arguments)
    from workbench.gui.start import open_window

    return partial(open_window, getattr(arguments, "store", None))


@contextmanager
def _starting() -> Iterator[None]:
    """Ctrl+C ends the program at once: nothing is begun yet, and an import would turn it into any error."""
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # looking for them reads every installed package's metadata
    gc.disable()
    yield
    gc.freeze()  # what was imported stays, so no collection need look at it again
    gc.enable()
    signal.signal(signal.SIGINT, usual)


if __name__ == "__main__":
    sys.exit(main())
