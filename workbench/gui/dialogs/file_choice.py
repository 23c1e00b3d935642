"""The system's file dialogs."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.runtime.documents.loading import PAGE_SUFFIXES


def choose_pages(parent: QWidget) -> list[str]:
    patterns = " ".join(f"*{suffix}" for suffix in (*PAGE_SUFFIXES, ".gz"))
    return QFileDialog.getOpenFileNames(
        parent, "Choose saved pages", "", f"Saved pages and feeds ({patterns});;All files (*)"
    )[0]


def choose_target(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """A file to write. `kinds` gives a suffix for each kind's name, and the dialog asks before replacing a file."""
    filters = {f"{kind} (*{suffix})": suffix for kind, suffix in kinds.items()}
    dialog = QFileDialog(parent, title, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(filters.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(re.sub(r"\W+", "-", name).strip("-").lower())
    path = None
    if dialog.exec():
        path = Path(dialog.selectedFiles()[0])
    dialog.deleteLater()
    return path


def dropped_paths(event: QDropEvent) -> list[str]:
    return [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
