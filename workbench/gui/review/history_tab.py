"""A source's versions: who proposed each, how two differ, and restoring one."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QAbstractItemView, QSplitter

from workbench.app.review import versions
from workbench.correction.diagnosis import Mismatch
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, column, confirm, holding, label, row, shown
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.sentences import changes
from workbench.store.sources import Source, Version

_LISTED = 12


class HistoryTab(QSplitter):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._versions: list[Version] = []
        self.table = Table("Versions", ["Version", "When", "Proposed by", "What"])
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.differences = Table(
            "Differences", ["Field", "Before", "After"], "Select a version, or two with Ctrl to compare them."
        )
        self._caption = label(role="muted")
        self.restore = button("Restore…", self._ask_restore, tip="Make this version the newest one")
        self.addWidget(self.table)
        self.addWidget(holding(column(row(self._caption, None, self.restore, margin=3), self.differences, spacing=0)))
        self.setSizes([540, 540])
        self.table.itemSelectionChanged.connect(self._compare)
        context.opened.connect(self._refresh)

    def _refresh(self) -> None:
        if review := self._context.review:
            self.table.clearSelection()
            self._versions = self._context.store.sources.versions(review.source.id)
            self.table.fill(
                [
                    [
                        f"{v.number}{', approved' * (v.number == review.source.approved)}",
                        f"{v.created_at.astimezone():%Y-%m-%d %H:%M}",
                        v.proposer + " (automatic)" * v.automatic,
                        v.note,
                    ]
                    for v in self._versions
                ]
            )
            self._compare()

    def _selected(self) -> list[int]:
        return sorted(index.row() for index in self.table.selectionModel().selectedRows())

    def _compare(self) -> None:
        rows = self._selected()
        self.restore.setEnabled(len(rows) == 1 and rows != [0])
        if not rows:
            self._caption.clear()
            self.differences.fill([])
            return
        new = self._versions[rows[0]]
        old = next(iter(self._versions[rows[-1] + (len(rows) == 1) :]), None)
        found = changes(old.rules if old else Ruleset(schema=new.rules.schema), new.rules)
        self._caption.setText(
            f"Version {old.number} → {new.number}: {counted(len(found), 'change')}" if old else "The first version"
        )
        self.differences.fill([[change.field, change.before, change.after] for change in found], widest=230)

    def _ask_restore(self) -> None:
        if review := self._context.review:
            source, version = review.source, self._versions[self._selected()[0]]
            store = self._context.store
            self._context.start(
                "Checking the answers",
                lambda job: versions.broken_by(store, source, version.rules),
                partial(self._confirm, source, version),
            )

    def _confirm(self, source: Source, version: Version, broken: dict[int, list[Mismatch]]) -> None:
        lost = [
            f"• {m.page.title}, {m.field}: {shortened(shown(m.expected, 'none'))}"
            for found in broken.values()
            for m in found
        ]
        fields = ", ".join(dict.fromkeys(change.field for change in changes(self._versions[0].rules, version.rules)))
        text = f"Version {version.number} becomes version {source.version + 1}, which changes {fields or 'no rule'}. "
        text += (
            f"It breaks {counted(len(lost), 'answer')}, which will be forgotten:\n\n"
            if lost
            else "It breaks no answer."
        )

        def restore() -> None:
            number = versions.restore(self._context.store, source, version.number)
            self._context.reload()
            self._context.told.emit(f"Restored version {version.number} as version {number}.")

        confirm(self, text + "\n".join(lost[:_LISTED] + ["…"] * (len(lost) > _LISTED)), "Restore", restore)
