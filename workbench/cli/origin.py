"""The command that says where a record came from."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.history.origin import origins_named
from workbench.cli.context import DONE, Context
from workbench.cli.terminal import out
from workbench.runtime.shipping.lines import json_line


def origin(context: Context, arguments: Namespace) -> int:
    which = (arguments.member, arguments.run, arguments.as_of)
    origins = origins_named(context.app.store, arguments.name, arguments.key, context.job, *which)
    for found in origins:
        if arguments.json:
            print(json_line(found.facts()))
            continue
        for label, text in found.lines():
            out(f"{label:<10} {text}")
        for value in found.values:
            elsewhere = "" if value.page == found.page else f", on {value.page}"
            out(f"  {value.field}: {value.value or 'nothing'} ({value.rule}{elsewhere})")
    if arguments.output:
        context.terminal.say(origins[0].save_original(arguments.output))
    return DONE
