"""The command that shows or changes the settings of the whole store."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.store_settings import TIME_ZONE, change_settings, store_settings
from workbench.cli.assignments import assignments
from workbench.cli.context import DONE, Context
from workbench.cli.delivering import deliver_after
from workbench.cli.terminal import out


def settings(context: Context, arguments: Namespace) -> int:
    given = assignments(arguments.settings, "time_zone=Europe/London")
    if given:
        context.creates = True  # the zone is best set before the first source is added
        change_settings(context.app.store, given)
    for name, value in store_settings(context.app.store).items():
        out(f"{name}={value}")
    if TIME_ZONE in given:
        return deliver_after(context, *context.app.source_ids())
    return DONE
