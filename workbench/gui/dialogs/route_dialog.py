"""How a source's pages are reached."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from workbench.app.sources.catalog import Added
from workbench.app.sources.route_form import Link, RouteForm, form_of, link_fields, save_form
from workbench.app.sources.settings import SourceSettings
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.fetch_dialogs import ADDRESSES_HINT, web_addresses
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Action, button, column, holding, label, row
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import MOST_PAGES
from workbench.runtime.rules.sentences import read_sentence

_FILES = {Link.NONE: "The page itself", Link.PLAIN: "The file that it offers for download"}
_FILES |= {Link.CALENDAR: "Its calendar feed"}
_NEXT_PAGES = {Link.NONE: "None", Link.PLAIN: "Follow a link that says “next”", Link.NUMBERED: "Numbered addresses"}
_DAYS = "For a date in an address, write {today:%Y%m%d} or {business_day}."
_STEPS_SHOWN = 8


class RouteDialog(Dialog):
    """A button that leads to a page or a browser saves the form first."""

    fetched = Signal(object)

    def __init__(
        self, parent: QWidget, context: Context, current: SourceSettings, lessons: Mapping[str, Action]
    ) -> None:
        super().__init__(parent, f"Route of {current.source.name}")
        self._context = context
        self._current = current
        self._lessons = lessons
        route = current.rules.route
        form = form_of(current)
        self.urls = QPlainTextEdit("\n".join(form.urls), tabChangesFocus=True, placeholderText=ADDRESSES_HINT)
        self.urls.setAccessibleName("Addresses")
        self.urls.setFixedHeight((8 if route.requests else 4) * self.fontMetrics().height() + 16)
        self.fetches = _check("Runs fetch these addresses", form.fetches)
        self.scripts = _check("Render with JavaScript", form.render)
        self.steps = _check("Take the recorded steps", form.steps)
        self.items = _check("Each address is a list, whose picked links lead to the records", form.items)
        self.file = _links("What is read", _FILES, form.file, route.file_link)
        self.next_page = _links("Next pages", _NEXT_PAGES, form.next_page, route.next_page)
        self.pattern = QLineEdit(form.pattern, placeholderText="The second page's address, or one with {page} in it")
        self.pattern.setAccessibleName("Pattern of the pages' addresses")
        self.limit = QSpinBox(minimum=1, maximum=MOST_PAGES, value=form.limit, suffix=" pages")
        self.limit.setAccessibleName("Page limit")
        self.follow = QComboBox()
        self.follow.setAccessibleName("Linked pages")
        self.follow.addItem("None", None)
        for name in link_fields(current):
            self.follow.addItem(f"Also read the page at each row's {name}", name)
        self.follow.setCurrentIndex(max(0, self.follow.findData(form.follow)))
        self._fetch = button("Save and fetch", partial(self._save, True), icon="refresh")
        self.arrange(self._form(form), verb="Save", action=self._save, closes=False, also=self._fetch)
        self.next_page.currentIndexChanged.connect(self._enable)
        self.fetches.toggled.connect(self._enable)
        self._enable()
        self.resize(680, self.sizeHint().height())

    def _form(self, given: RouteForm) -> QFormLayout:
        steps = self._current.rules.route.steps
        goes_on = self._current.rules.schema.is_listing or given.items
        form = self._layout = QFormLayout(verticalSpacing=10, horizontalSpacing=16)
        form.addRow(
            "Addresses",
            column(self.urls, label(_DAYS, "muted", wrap=True), row(self.fetches, self.scripts, None, spacing=18)),
        )
        said = [f"{number}. {step.sentence}" for number, step in enumerate(steps[:_STEPS_SHOWN], 1)]
        if len(steps) > _STEPS_SHOWN:
            said.append(f"and {len(steps) - _STEPS_SHOWN} more")
        browser = [self._lesson(name) for name in self._lessons if not name.startswith("Pick")]
        if steps:
            form.addRow("In the browser", column(self.steps, label("\n".join(said), "muted", wrap=True)))
        form.addRow("" if steps else "In the browser", row(*browser, None))
        if given.items:
            form.addRow("Items", self.items)
        if self._current.rules.schema.is_listing:
            form.addRow("Read", _beside(self.file, self._lesson("Pick the download…")))
        if goes_on:
            form.addRow("Next pages", _beside(self.next_page, self._lesson("Pick the next page…")))
            form.addRow("", self.pattern)
            form.addRow("At most", row(self.limit, label("A run that reaches the limit says so.", "muted"), None))
        if self.follow.count() > 1:
            form.addRow("Linked pages", self.follow)
        return form

    def _lesson(self, name: str) -> QWidget:
        return button(name, partial(self._save, False, self._lessons[name]))

    def _enable(self) -> None:
        self._fetch.setEnabled(self.fetches.isChecked())
        if self._layout.indexOf(self.pattern) >= 0:
            self._layout.setRowVisible(self.pattern, self.next_page.currentData() is Link.NUMBERED)

    def _save(self, fetch: bool = False, then: Callable[[], object] = lambda: None) -> None:
        def done(added: Added | None) -> None:
            self.accept()
            if added:
                self.fetched.emit(added)
            then()

        try:
            form = RouteForm(
                urls=tuple(web_addresses(self.urls.toPlainText())),
                fetches=self.fetches.isChecked(),
                render=self.scripts.isChecked(),
                steps=self.steps.isChecked(),
                items=self.items.isChecked(),
                file=self.file.currentData(),
                next_page=self.next_page.currentData(),
                pattern=self.pattern.text(),
                limit=self.limit.value(),
                follow=self.follow.currentData(),
            )
        except WorkbenchError as error:
            self.complain(error)
            return
        current = self._context.app.source(self._current.source.id)  # an earlier try may have saved a part
        self.start(self._context, "Saving the route", partial(save_form, current, form, fetch), done, reloads=True)


def _check(text: str, is_on: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(is_on)
    return box


def _links(name: str, choices: Mapping[Link, str], chosen: Link, link: object) -> QComboBox:
    box = QComboBox(minimumContentsLength=24)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    for kind, text in choices.items():
        box.addItem(text, kind)
    if isinstance(link, Read):
        box.addItem(f"The picked link: {read_sentence(link)}", Link.PICKED)
    box.setCurrentIndex(box.findData(chosen))
    return box


def _beside(box: QComboBox, pick: QWidget) -> QWidget:
    pick.setMinimumWidth(pick.fontMetrics().horizontalAdvance("Pick the next page…") + 36)
    layout = row(box, pick)
    layout.setStretch(0, 1)
    return holding(layout)
