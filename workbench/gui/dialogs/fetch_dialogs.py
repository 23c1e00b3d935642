"""The dialogs that say what to fetch."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QSpinBox, QWidget

from workbench.fetching.addresses import host_of
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import label, row
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.sentences import read_sentence
from workbench.store.sources import Source


def web_addresses(text: str) -> list[str]:
    """One without a scheme is taken for https."""
    urls = [word if "://" in word else f"https://{word}" for word in text.split()]
    return [url for url in urls if host_of(url)]


def ask_urls(parent: QWidget, fetch: Callable[[list[str], bool, bool], object]) -> None:
    """`fetch` gets the addresses, whether to render them, and whether the first is a list page."""
    dialog, urls = Dialog(parent, "Add pages by URL"), QPlainTextEdit(tabChangesFocus=True)
    urls.setAccessibleName("Addresses")
    urls.setPlaceholderText("One address a line")
    render, listed = (
        QCheckBox("Render with JavaScript (slower)"),
        QCheckBox("This is a list page: let me pick the links to follow"),
    )

    def start() -> None:
        addresses = web_addresses(urls.toPlainText())
        if not addresses or (listed.isChecked() and len(addresses) > 1):
            raise WorkbenchError("Give one address for a list page." if addresses else "Give at least one address.")
        fetch(addresses, render.isChecked(), listed.isChecked())

    dialog.arrange(
        urls, render, listed, label("Each run will fetch these addresses again.", "muted"), verb="Fetch", action=start
    )
    dialog.resize(520, 280)
    dialog.open()


def edit_plan(parent: QWidget, context: Context, source: Source) -> None:
    plan, dialog = source.plan, Dialog(parent, "What runs fetch")
    enabled, render = QCheckBox("Fetch these addresses in each run"), QCheckBox("Render with JavaScript")
    links = [
        f"{what}: {read_sentence(read)}"
        for what, read in (("Items", plan.items), ("Next page", plan.next_page))
        if read
    ]
    follow, urls, limit = (
        QCheckBox("Follow the picked links"),
        QPlainTextEdit(tabChangesFocus=True),
        QSpinBox(minimum=1, maximum=10_000),
    )
    urls.setAccessibleName("Addresses")
    urls.setPlainText("\n".join(plan.urls))
    limit.setAccessibleName("Most pages a run")
    limit.setValue(plan.limit)
    for box, on in ((enabled, plan.enabled), (render, plan.render), (follow, bool(links))):
        box.setChecked(on)
    follow.setEnabled(bool(links))

    def save() -> None:
        changed = {
            "enabled": enabled.isChecked(),
            "render": render.isChecked(),
            "limit": limit.value(),
            "urls": tuple(web_addresses(urls.toPlainText())),
        }
        unlinked = {} if follow.isChecked() else {"items": None, "next_page": None}
        context.store.sources.set_plan(source.id, plan.model_copy(update=changed | unlinked))
        context.reload()

    parts = (
        enabled,
        urls,
        render,
        row(follow, None, label("Most pages a run"), limit),
        label("\n".join(links), "muted", wrap=True),
    )
    dialog.arrange(*parts, verb="Save", action=save)
    dialog.resize(560, 340)
    dialog.open()
