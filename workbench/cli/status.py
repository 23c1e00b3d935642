"""The command that says where each source stands."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.delivery.progress import targets_shown_with
from workbench.app.runs.status import STATUS_HEADINGS, Status, overview
from workbench.cli.context import DONE, Context
from workbench.cli.terminal import out_table
from workbench.runtime.address_keys import without_keys
from workbench.runtime.shipping.lines import json_line


def _facts(context: Context, status: Status) -> dict[str, object]:
    targets = targets_shown_with(context.app.store, status.source.id)
    return {
        "name": status.source.name,
        "state": status.state,
        "health": status.health,
        "message": status.message,
        "version": status.source.version,
        "approved_version": status.source.approved,
        "last_run": status.last_run and status.last_run.facts(),
        "last_good_run": status.last_good_run and status.last_good_run.facts(),
        "row_change": status.row_change,
        "held": status.held,
        "known_good_at": status.known_good_at and status.known_good_at.isoformat(),
        "members": [one.facts() for one in status.members],
        "deliveries": [progress.facts() for progress in targets],
    }


def status(context: Context, arguments: Namespace) -> int:
    statuses = overview(context.app.store)
    if arguments.json:
        print(without_keys(json_line([_facts(context, status) for status in statuses])))
        return DONE
    if not statuses:
        context.terminal.say("There are no sources yet. Make one with: workbench add NAME PAGE...")
        return DONE
    lines = [(*STATUS_HEADINGS, "Note"), *((*status.cells(), without_keys(status.message)) for status in statuses)]
    out_table(lines)
    return DONE
