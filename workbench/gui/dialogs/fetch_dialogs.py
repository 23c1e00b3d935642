"""The dialogs that say what to fetch."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QSpinBox, QWidget

from workbench.app.sources.routes import link_sentences
from workbench.app.sources.settings import SourceSettings
from workbench.fetching.addresses import host_of
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import label, row
from workbench.runtime.errors import WorkbenchError


def web_addresses(text: str) -> list[str]:
    """One without a scheme is taken for https."""
    urls = []
    for url in text.split():
        if "://" not in url:
            url = f"https://{url}"
        host_of(url)  # refuses what is no web address
        urls.append(url)
    return urls


def ask_urls(parent: QWidget, fetch: Callable[[list[str], bool, bool], object]) -> None:
    """`fetch` gets the addresses, whether to render them, and whether the first is a list page."""
    dialog = Dialog(parent, "Add pages by URL")
    urls = QPlainTextEdit(tabChangesFocus=True)
    urls.setAccessibleName("Addresses")
    urls.setPlaceholderText("One address a line")
    render = QCheckBox("Render with JavaScript (slower)")
    listed = QCheckBox("This is a list page: let me pick the links to follow")

    def start() -> None:
        addresses = web_addresses(urls.toPlainText())
        if not addresses:
            raise WorkbenchError("Give at least one address.")
        if listed.isChecked() and len(addresses) > 1:
            raise WorkbenchError("Give one address for a list page.")
        fetch(addresses, render.isChecked(), listed.isChecked())

    dialog.arrange(
        urls, render, listed, label("Each run will fetch these addresses again.", "muted"), verb="Fetch", action=start
    )
    dialog.resize(520, 280)
    dialog.open()


def edit_route(parent: QWidget, context: Context, current: SourceSettings) -> None:
    route = current.rules.route
    dialog = Dialog(parent, "What runs fetch")
    enabled = QCheckBox("Fetch these addresses in each run")
    render = QCheckBox("Render with JavaScript")
    links = link_sentences(route)
    follow = QCheckBox("Follow the picked links")
    urls = QPlainTextEdit(tabChangesFocus=True)
    limit = QSpinBox(minimum=1, maximum=10_000)
    urls.setAccessibleName("Addresses")
    urls.setPlainText("\n".join(route.urls))
    limit.setAccessibleName("Most pages a run")
    limit.setValue(route.limit)
    for box, on in ((enabled, current.source.fetches), (render, route.render), (follow, bool(links))):
        box.setChecked(on)
    follow.setEnabled(bool(links))

    def save() -> None:
        changed = {
            "render": render.isChecked(),
            "limit": limit.value(),
            "urls": tuple(web_addresses(urls.toPlainText())),
        }
        if not follow.isChecked():
            changed |= {"items": None, "next_page": None}
        current.set_route(route.model_copy(update=changed), enabled.isChecked())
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
