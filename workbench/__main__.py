"""Open the window, or hand over to a command."""

from __future__ import annotations

import gc
import multiprocessing
import sys

# With Python's own thresholds, the cycle collector takes a fifth of a command's time on a long listing.
_COLLECT_AFTER = (100_000, 2, 2)


def main() -> int:
    multiprocessing.freeze_support()  # in the desktop bundle, a run's workers start here
    usual = gc.get_threshold()
    gc.set_threshold(*_COLLECT_AFTER)
    if sys.argv[1:2] == ["--capture"]:  # the renderer's process
        from workbench.gui.capture import capture

        return capture(*sys.argv[2:])
    from workbench.cli.main import execute, parse

    gc.freeze()  # what was imported stays, so no collection need look at it again
    arguments = parse(sys.argv[1:])
    if arguments.command:
        return execute(arguments)
    from workbench.gui.start import open_window

    gc.set_threshold(*usual)
    return open_window(getattr(arguments, "store", None))


if __name__ == "__main__":
    sys.exit(main())
