"""Offer to render a source."""

from __future__ import annotations

import shlex

from workbench.cli.context import Context


def offer_to_render(context: Context, name: str, why: str) -> None:
    if why:
        context.terminal.say(
            f"{why} To fetch it with a browser: workbench route {shlex.quote(name)} --render", "warning"
        )
