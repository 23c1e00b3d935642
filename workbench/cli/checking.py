"""The command that verifies a store."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.checking import store_faults
from workbench.cli.context import DONE, Context
from workbench.cli.terminal import out
from workbench.runtime.address_keys import without_keys
from workbench.runtime.errors import WorkbenchError


def check(context: Context, arguments: Namespace) -> int:
    faults = store_faults(context.app.store, context.job)
    for fault in faults:
        out(without_keys(fault))
    if faults:
        raise WorkbenchError(f"The store {context.app.path} is damaged. Restore it from a backup.")
    context.terminal.say(f"The store {context.app.path} is sound.")
    return DONE
