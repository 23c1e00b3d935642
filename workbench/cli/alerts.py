"""The command that sets, lists and tries the addresses for alerts."""

from __future__ import annotations

import re
from argparse import Namespace

from workbench.app.alerts.addresses import given_addresses
from workbench.app.alerts.alerting import send_test
from workbench.app.alerts.settings import AlertChoice, change_choice, choice_in_force
from workbench.app.alerts.told import told_to
from workbench.cli.context import DONE, HELD_BACK, Context
from workbench.cli.terminal import out
from workbench.runtime.errors import WorkbenchError

_NO_PAGE = re.compile(r"(?!https?:)[a-z0-9]+://", re.IGNORECASE)
_HOW_TO_ADD = "Add one with: workbench alerts --add APPRISE_URL"


def given_choice(arguments: Namespace) -> AlertChoice:
    """What a run's own options ask for. An address that was taken for a page would be quoted in an error."""
    if arguments.notify and any(map(_NO_PAGE.match, [arguments.name or "", *arguments.pages])):
        raise WorkbenchError("Give each address for alerts its own --notify.")
    return AlertChoice(given_addresses(arguments.notify, "--notify"), arguments.notify_changes)


def alerts(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    if arguments.add or arguments.remove or arguments.changes is not None:
        change_choice(store, given_addresses(arguments.add, "--add"), arguments.remove, arguments.changes)
    choice = choice_in_force(store)
    if arguments.test:
        return _test(context, choice)
    for address in choice.addresses:
        out(f"{address} {told_to(store, address).failure}".rstrip())
    if not choice.addresses:
        context.terminal.say(f"Alerts go to no address. {_HOW_TO_ADD}")
    elif choice.changes:
        context.terminal.say("Changed records are reported too.")
    else:
        context.terminal.say("Changed records are not reported. To hear of them: workbench alerts --changes")
    return DONE


def _test(context: Context, choice: AlertChoice) -> int:
    if not choice.addresses:
        raise WorkbenchError(f"There is no address to try. {_HOW_TO_ADD}")
    code = DONE
    for address in choice.addresses:
        try:
            send_test(context.app.store, address)
            context.terminal.say(f"Sent a test to {address}.")
        except WorkbenchError as error:
            context.terminal.say(str(error), "error")
            code = HELD_BACK
    return code
