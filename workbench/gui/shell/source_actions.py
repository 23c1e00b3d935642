"""What the File and Source menus do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QFileDialog, QRadioButton, QWidget

from workbench.app.review.approval import approved_version
from workbench.app.sources import catalog, demo, exporting
from workbench.app.sources.catalog import Added
from workbench.app.sources.inputs import Gathered, gather
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.fetch_dialogs import ask_urls
from workbench.gui.dialogs.file_choice import choose_pages, choose_target
from workbench.gui.dialogs.follow_dialog import FollowDialog
from workbench.gui.dialogs.source_dialogs import NewSourceDialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import confirm, label
from workbench.runtime.documents.text import counted
from workbench.runtime.rules.schema import Schema
from workbench.store.models import Plan
from workbench.store.sources import Source

_EXPORTS = {
    "rules": ("Rules file, for workbench extract or another workbench", {"Rules": ".json"}),
    "python": ("Python script, which needs only Beautiful Soup", {"Python": ".py"}),
    "scrapy": ("Scrapy spider, to crawl the site", {"Python": ".py"}),
}


class SourceActions:
    def __init__(self, context: Context, window: QWidget) -> None:
        self._context, self._store, self._window = context, context.store, window

    @property
    def source(self) -> Source:
        assert self._context.review is not None
        return self._store.sources.get(self._context.review.source.id)

    def with_source(self, dialog: Callable[[QWidget, Context, Source], object]) -> Callable[[], object]:
        return lambda: dialog(self._window, self._context, self.source)

    def _open(self, source: Source) -> None:
        self._context.open_source(source.id)
        self._context.stored.emit()

    def event_demo(self) -> None:
        self._open(demo.add_event_demo(self._store))

    def holdings_demo(self) -> None:
        self._context.start("Making the demo", partial(demo.add_holdings_demo, self._store), self._open)

    def new_source(self, paths: Sequence[str] = ()) -> None:
        def create(name: str, schema: Schema, inputs: list[str]) -> None:
            self._context.start(
                "Reading pages", partial(catalog.new_source, self._store, name, schema, inputs), self._added
            )

        NewSourceDialog(self._window, self._context, paths, create).open()

    def _added(self, added: Added) -> None:
        context = self._context
        if context.review and context.review.source.id == added.source.id:
            context.reload(self._store.pages.saved(added.source.id)[-added.new].id if added.new else None)
        else:
            self._open(added.source)
        context.told.emit(f"Added {counted(added.new, 'page')}." if added.new else "No new pages were added.")
        if added.errors:
            context.failed.emit(
                "\n\n".join([f"Added {counted(added.new, 'page')}, but not these:", *added.errors[:10]])
            )

    def add_pages(self, inputs: Sequence[str] = (), render: bool = False) -> None:
        if inputs := inputs or choose_pages(self._window):
            self._context.start(
                "Reading pages",
                partial(catalog.add_pages, self._store, self.source, inputs, render=render),
                self._added,
            )

    def add_urls(self) -> None:
        def fetch(urls: list[str], render: bool, listed: bool) -> None:
            if listed:
                plan = Plan(urls=tuple(urls), render=render)
                self._context.start(
                    "Fetching the list", partial(gather, urls, render=render), partial(self._follow, self.source, plan)
                )
            else:
                self.add_pages(urls, render)

        ask_urls(self._window, fetch)

    def _follow(self, source: Source, plan: Plan, gathered: Gathered) -> None:
        def collect(plan: Plan) -> None:
            self._context.start(
                "Collecting pages", partial(catalog.collect_pages, self._store, source, plan), self._added
            )

        if gathered.pages:
            FollowDialog(self._window, gathered.pages[0], plan, collect).open()
        else:
            self._context.failed.emit("\n".join(gathered.errors))

    def _ask_about_page(self, text: str, verb: str, action: Callable[[int], object]) -> None:
        if (review := self._context.paged) and (page := review.page_id):

            def act() -> None:
                action(page)
                review.steps.forget()
                self._context.reload()

            confirm(self._window, text.format(review.page.title), verb, act)

    def remove_page(self) -> None:
        self._ask_about_page("Remove {} and its answers from this source?", "Remove", self._store.pages.remove)

    def forget_answers(self) -> None:
        text = "Forget the answers on {}? Later rules will no longer have to reproduce them."
        self._ask_about_page(text, "Forget", self._store.answers.forget)

    def forget_accepted(self) -> None:
        text = "Raise again the problems that were accepted for this source?"
        confirm(self._window, text, "Raise again", partial(self._store.runs.forget_accepted, self.source.id))

    def duplicate(self) -> None:
        self._open(catalog.duplicate(self._store, self.source))

    def delete(self) -> None:
        source = self.source

        def delete() -> None:
            catalog.delete_source(self._store, source)
            self._context.reload()

        confirm(
            self._window,
            f"Delete {source.name} with its pages, answers, versions and runs? This cannot be undone.",
            "Delete",
            delete,
        )

    def import_rules(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Import rules", "", "Rules (*.json);;All files (*)")[0]:
            self._open(catalog.import_rules(self._store, Path(path)))

    def export(self) -> None:
        source = self.source
        approved = approved_version(source)
        dialog = Dialog(self._window, "Export")
        choices = QButtonGroup(dialog)
        for number, (text, _) in enumerate(_EXPORTS.values()):
            choices.addButton(QRadioButton(text, dialog), number)
        choices.button(0).setChecked(True)
        newer = f" Version {source.version} is newer, but not approved." * (source.version != approved)
        dialog.arrange(
            label(f"Export the approved version {approved} as:{newer}", wrap=True),
            *choices.buttons(),
            verb="Export…",
        )
        dialog.accepted.connect(partial(self._export, source, choices))
        dialog.open()

    def _export(self, source: Source, choices: QButtonGroup) -> None:
        target = list(_EXPORTS)[choices.checkedId()]
        if path := choose_target(self._window, "Export", source.name, _EXPORTS[target][1]):
            work = partial(exporting.export, self._store, source, target, path)
            self._context.start(
                "Exporting", work, lambda _: self._context.told.emit(f"Exported version {source.approved} to {path}.")
            )

    def back_up(self) -> None:
        if path := choose_target(self._window, "Back up the store", "workbench backup", {"Store": ".db"}):
            self._context.start(
                "Backing up",
                lambda job: self._store.back_up(path, job.step),
                lambda _: self._context.told.emit(f"Backed up to {path}."),
            )
