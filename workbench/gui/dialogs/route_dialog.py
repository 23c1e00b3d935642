"""How a source's pages are reached."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QSpinBox, QWidget

from workbench.app.sources.routes import link_sentences
from workbench.app.sources.settings import SourceSettings
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.fetch_dialogs import web_addresses
from workbench.gui.shell.context import Context
from workbench.gui.widgets import label, row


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
