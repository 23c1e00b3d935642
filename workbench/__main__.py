"""Open the window, or hand over to a command."""

from __future__ import annotations

import multiprocessing
import sys


def main() -> int:
    multiprocessing.freeze_support()  # in the desktop bundle, a run's workers start here
    from workbench.cli.main import execute, parse
    from workbench.fetching.renderer import CAPTURE_COMMAND

    if sys.argv[1:2] == [CAPTURE_COMMAND]:
        from workbench.gui.start import capture

        return capture(*sys.argv[2:])
    arguments = parse(sys.argv[1:])
    if arguments.command:
        return execute(arguments)
    from workbench.gui.start import open_window

    return open_window(getattr(arguments, "store", None))


if __name__ == "__main__":
    sys.exit(main())
