"""Keep running on a schedule, until the program is stopped."""

from __future__ import annotations

import signal
import traceback
from collections.abc import Callable
from datetime import timedelta

from workbench.app.runs.beat import Beat
from workbench.cli.context import DONE, Context
from workbench.runtime.errors import Cancelled, WorkbenchError


def repeat(context: Context, period: timedelta, run: Callable[[], object]) -> int:
    """A run that fails is reported, and the next one still starts. SIGTERM stops it as Ctrl+C does."""
    context.app.source_ids()  # a store that is not there is an error at once
    say = context.terminal.say
    beat = Beat(period)
    usual_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        while True:
            try:
                run()
            except WorkbenchError as error:
                say(str(error), "error")
            except BrokenPipeError:
                raise
            except Exception:  # what one day's page provokes must not end every later run
                say(f"The run ended in a fault of the workbench.\n{traceback.format_exc()}", "error")
            start = beat.plan_next()
            try:
                say(f"The next run starts at {start.astimezone():%Y-%m-%d %H:%M:%S}.", next_run=start.isoformat())
                beat.wait(context.job)
            except (KeyboardInterrupt, Cancelled):
                say("Stopped between runs.")
                return DONE
    finally:
        signal.signal(signal.SIGTERM, usual_handler)
