"""The command that makes, lists and withdraws one-off edits."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.collections.editing import editable_named, sources_named
from workbench.app.history.one_off_edits import listed_edits
from workbench.app.sources.secrets import hiding_keys
from workbench.cli.assignments import assignments
from workbench.cli.context import DONE, Context
from workbench.cli.delivering import deliver_after
from workbench.cli.terminal import out
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.lines import json_line


def edit(context: Context, arguments: Namespace) -> int:
    if arguments.key is None:
        return _list(context, arguments)
    if not (arguments.values or arguments.undo):
        raise WorkbenchError('Give each new value after the key, as in: title="Moss Trio"')
    store = context.app.store
    found = editable_named(store, arguments.name, arguments.key, context.job, arguments.member)
    if arguments.undo:
        sentence = found.withdraw(arguments.values)
    else:
        sentence = found.edit(assignments(arguments.values, 'title="Moss Trio"'))
    context.terminal.say(sentence)
    return deliver_after(context, *found.source_ids)


def _list(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    for source in sources_named(store, arguments.name):
        hidden = hiding_keys(store, source)
        for listed in listed_edits(store, [source]):
            if arguments.json:
                print(hidden(json_line(listed.facts())))
            else:
                out(hidden(f"{listed.made}  {listed.source}  {listed.edit.key}: {listed.change} ({listed.state})"))
    return DONE
