"""The commands that look after a source's members and their earlier days."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.members import backfill as backfilling
from workbench.app.members.changing import drop_member, rename_member
from workbench.app.members.health import members_health, worst_first
from workbench.app.members.naming import member_named
from workbench.cli.context import DONE, Context
from workbench.cli.delivering import deliver_after
from workbench.cli.running import exit_code, tell_run
from workbench.cli.terminal import out_table
from workbench.runtime.address_keys import without_keys


def members(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    source = context.app.named(arguments.name).source
    if arguments.rename:
        rename_member(store, source, member_named(store, source, arguments.rename[0]), arguments.rename[1])
    if arguments.drop:
        drop_member(store, source, member_named(store, source, arguments.drop))
    lines = [("Member", "Health", "As of", "Records", "Note")]
    for one in worst_first(members_health(store, source)):
        health = one.health or "not run yet"
        lines.append((one.name, health, str(one.as_of or ""), f"{one.records:,}", without_keys(one.message)))
    out_table(lines)
    return deliver_after(context, source.id) if arguments.rename or arguments.drop else DONE


def backfill(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    source = context.app.named(arguments.name).source
    member = member_named(store, source, arguments.member) if arguments.member else None
    report = backfilling.backfill(store, source, arguments.pages, context.job, member, arguments.captured)
    tell_run(context, report)
    context.terminal.say(backfilling.sentence_of(report))
    return max(exit_code(report), deliver_after(context, source.id))
