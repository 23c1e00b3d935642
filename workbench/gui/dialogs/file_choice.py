"""The system's file dialogs."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.app.sources.curl_words import is_command
from workbench.app.sources.starting import pasted_inputs
from workbench.runtime.documents.addresses import is_web
from workbench.runtime.documents.loading import PAGE_SUFFIXES


def choose_pages(parent: QWidget) -> list[str]:
    patterns = " ".join(f"*{suffix}" for suffix in (*PAGE_SUFFIXES, ".gz"))
    return QFileDialog.getOpenFileNames(
        parent, "Choose files", "", f"Pages, tables and feeds ({patterns});;All files (*)"
    )[0]


def choose_target(
    parent: QWidget, title: str, name: str, kinds: Mapping[str, str], replaces: bool = True
) -> Path | None:
    """A file to write. `kinds` gives a suffix for each kind's name, and it asks first if it `replaces` a file."""
    spreadsheet_first = sorted(kinds.items(), key=lambda kind: kind[1] != ".xlsx")
    filters = {f"{kind} (*{suffix})": suffix for kind, suffix in spreadsheet_first}
    dialog = QFileDialog(parent, title, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(filters.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(re.sub(r"\W+", "-", name).strip("-").lower())
    path = None
    if dialog.exec():
        path = Path(dialog.selectedFiles()[0])
    dialog.deleteLater()
    return path


def inputs_in(data: QMimeData | None) -> list[str]:
    """The files and web addresses in what was dropped or pasted."""
    if data is None:
        return []
    if paths := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
        return paths
    text = "\n".join(url.toEncoded().toStdString() for url in data.urls()) or data.text()
    return [given for given in pasted_inputs(text) if is_web(given) or is_command(given)]
