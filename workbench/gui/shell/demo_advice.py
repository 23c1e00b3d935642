"""What the banner says in a demo."""

from __future__ import annotations

from workbench.app.sources import demo
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.shell.source_actions import SourceActions
from workbench.gui.widgets import Action

Advice = tuple[str, str, list[tuple[str, Action]]]
_UNTIL_SAVED = {
    demo.EVENTS_HOST: "This demo misreads the title, the price and two pages' venue. Click each right value.",
    demo.PROGRAMME_HOST: "A made-up venue. Each price is read from the event's own page. Check the table, then Save.",
}


def demo_advice(context: Context, running: Running, actions: SourceActions) -> Advice | None:
    review = context.review
    if review is None or not review.entries or review.source.approved:
        return None
    for host, text in _UNTIL_SAVED.items():
        if (review.entries[0].url or "").startswith(host):
            return "info", text, []
    return None
