"""The dialogs that say what to fetch."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from workbench.app.sources.curl import request_of
from workbench.app.sources.curl_words import is_command
from workbench.app.sources.starting import pasted_inputs
from workbench.fetching.addresses import host_of
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.widgets import label
from workbench.runtime.errors import WorkbenchError

ADDRESSES_HINT = "One address a line, or a browser's “Copy as cURL”"


def web_addresses(text: str) -> list[str]:
    """One without a scheme is taken for https."""
    urls = []
    for url in pasted_inputs(text):
        if is_command(url):
            request_of(url)  # refuses one that cannot be sent
            urls.append(url)
            continue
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
    urls.setPlaceholderText(ADDRESSES_HINT)
    render = QCheckBox("Render with JavaScript (slower)")
    listed = QCheckBox("This is a list page: let me pick the links to follow")

    def start() -> None:
        addresses = web_addresses(urls.toPlainText())
        if not addresses:
            raise WorkbenchError("Give at least one address.")
        if listed.isChecked() and (len(addresses) > 1 or is_command(addresses[0])):
            raise WorkbenchError("Give one address for a list page.")
        fetch(addresses, render.isChecked(), listed.isChecked())

    dialog.arrange(
        urls, render, listed, label("Each run will fetch these addresses again.", "muted"), verb="Fetch", action=start
    )
    dialog.resize(520, 280)
    dialog.open()
