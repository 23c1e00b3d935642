"""Offer to render a source."""

from __future__ import annotations

from workbench.cli.context import Context
from workbench.shell_words import shell_word


def offer_to_render(context: Context, name: str, why: str) -> None:
    if why:
        context.terminal.say(
            f"{why} To fetch it with a browser: workbench route {shell_word(name)} --render", "warning"
        )
