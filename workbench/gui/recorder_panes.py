"""What stands beside the live page: the recorded steps, or the way to sign in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QFrame, QListWidget, QListWidgetItem, QMenu, QWidget

from workbench.app.sources.step_list import StepList
from workbench.gui.icons import icon
from workbench.gui.live_view import LiveView
from workbench.gui.theme import colour
from workbench.gui.widgets import Action, Sign, button, column, holding, label, row, set_role
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.browser_steps import AnyBrowserStep, BrowserStep, BrowserSteps, Click, Scroll, Wait

Send = Callable[[dict[str, Any]], None]
_STEPS: TypeAdapter[BrowserSteps] = TypeAdapter(BrowserSteps)
_ICONS = {
    "click": "cursor-default-click-outline",
    "choose": "form-dropdown",
    "type": "keyboard-outline",
    "wait": "timer-sand",
    "scroll": "mouse-move-down",
}
_ADVICE = "Use the page until it shows your records. Each run will then do the same."


class _News(BaseModel):
    """From recording.js."""

    step: AnyBrowserStep | None = None
    secret: bool = False


class StepsPane(QFrame):
    def __init__(self, view: LiveView, steps: list[object], send: Send, cancel: Action) -> None:
        super().__init__()
        self._view = view
        self._send = send
        self._first = _STEPS.validate_python(steps)
        self._steps = StepList(list(self._first))
        self._failed: BrowserStep | None = None
        self.is_replaying = True
        self._sign = Sign("play-circle", "accent")
        self._state = label("Opening the page", "subtitle")
        self.note = label(_ADVICE, "muted", wrap=True)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setIconSize(QSize(18, 18))
        self.list.setStyleSheet("QListWidget::item { padding: 7px 4px; }")
        self.list.setAccessibleName("Steps")
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._show_choices)
        self.repeat = QCheckBox("Click until the list stops growing")
        self.repeat.clicked.connect(self._set_repeat)
        self.remove = button("Remove", self._remove, "quiet", "Remove the chosen step (Delete)", icon="delete-outline")
        QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove, context=Qt.ShortcutContext.WidgetShortcut)
        self.add = button("Add", lambda: None, "quiet", "Add a step that you do not take on the page", icon="plus")
        self.add.setMenu(self._additions())
        again = button("Try", partial(self._hand_in, "try"), "quiet", "Take the steps from the start", icon="replay")
        self.save = button("Save steps", partial(self._hand_in, "save"), "primary", "They are tried once first")
        self._editing = holding(column(self.repeat, row(self.add, self.remove, None, again, spacing=2)))
        ending = row(None, button("Cancel", cancel), self.save)
        heading = row(self._sign, self._state, None)
        self.setLayout(column(heading, self.note, self.list, self._editing, ending, margin=14, spacing=10))
        view.recorded.connect(self._take)
        view.downloaded.connect(self._note_download)
        self._show()

    @property
    def is_changed(self) -> bool:
        return tuple(self._steps.steps) != self._first

    def _additions(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Wait for the text selected on the page", self._wait_for_selection)
        for step in (Wait(2), Wait(10), Scroll(), Scroll(5), Scroll(0)):
            menu.addAction(step.sentence, partial(self._add, step))
        return menu

    def show_replaying(self, number: int) -> None:
        self.is_replaying = True
        self._failed = None
        self._steps.taken = max(number - 1, 0)
        self._sign.show_icon("play-circle", "accent")
        self._state.setText(f"Trying step {number} of {len(self._steps.steps)}" if number else "Opening the page")
        self._say("From a first visit, as a run does.")
        self._show(number - 1)

    def show_replayed(self, taken: int, cause: str) -> None:
        self.is_replaying = False
        self._steps.taken = taken
        self._sign.show_icon("record-circle", "bad")
        self._state.setText("Recording")
        if cause:
            self._failed = self._steps.steps[taken]
            self._say(f"Step {taken + 1} failed: {cause}. Remove it, and do on the page what it should do.", "bad")
        elif taken:
            self._say("Every step worked. Go on from here, or save.", "good")
        else:
            self._say(_ADVICE)
        self._show(taken if cause else -1)
        self._view.setFocus()

    def show_unreached(self, text: str) -> None:
        self.show_replayed(0, "")
        self._say(f"{text} Press Try to open it again.", "bad")

    def answered(self, question: str, agreed: bool) -> None:
        self._steps.answer(question, agreed)
        self._show(self._steps.taken - 1)

    def _take(self, text: str) -> None:
        try:
            news = _News.model_validate_json(text)
        except ValidationError:
            self._say("That was not recorded: a step takes at most 300 characters.", "doubt")
            return
        if news.secret:
            self._say("A sign-in is never recorded. Cancel, choose Sign in, and then record the steps.", "doubt")
        if news.step and not self.is_replaying:
            self._add(news.step)

    def _note_download(self) -> None:
        if not self.is_replaying:
            self._steps.note_download()
            self._show(self._steps.taken - 1)

    def _add(self, step: BrowserStep) -> None:
        try:
            self._steps.add(step)
        except WorkbenchError as error:
            self._say(str(error), "doubt")
        else:
            self._say(_ADVICE)
        self._show(self._steps.taken - 1)

    def _wait_for_selection(self) -> None:
        if text := " ".join(self._view.selectedText().split()):
            self._add(Wait(text=text[:300]))
        else:
            self._say("First select the text on the page, such as a heading that appears last.", "doubt")

    def _remove(self) -> None:
        position = self.list.currentRow()
        if position < 0 or self.is_replaying:
            return
        if self._steps.steps[position] is self._failed:
            self._say(_ADVICE)
        self._steps.remove(position)
        self._show(min(position, len(self._steps.steps) - 1))

    def _set_repeat(self, repeat: bool) -> None:
        position = self.list.currentRow()
        if isinstance(click := self._steps.steps[position], Click):
            self._steps.steps[position] = replace(click, repeat=repeat)
            self._show(position)

    def _hand_in(self, event: str) -> None:
        self._send({"event": event, "steps": _STEPS.dump_python(tuple(self._steps.steps), mode="json")})
        self.show_replaying(0)

    def _say(self, text: str, role: str = "muted") -> None:
        self.note.setText(text)
        set_role(self.note, role)

    def _show(self, chosen: int = -1) -> None:
        with QSignalBlocker(self.list):  # its rows are no longer those of the steps
            self.list.clear()
        for position, step in enumerate(self._steps.steps):
            item = QListWidgetItem(icon(_ICONS[step.kind]), f"{position + 1}. {step.sentence}")
            if step is self._failed:
                item.setIcon(icon("alert-circle", "bad"))
                item.setForeground(colour("bad"))
            elif position >= self._steps.taken:
                item.setForeground(colour("muted"))
            self.list.addItem(item)
        self.list.setCurrentRow(chosen)
        self._show_choices(chosen)
        for part in (self._editing, self.save):
            part.setEnabled(not self.is_replaying)
        self._view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, self.is_replaying)

    def _show_choices(self, position: int) -> None:
        step = self._steps.steps[position] if position >= 0 else None
        self.remove.setEnabled(step is not None)
        self.repeat.setVisible(isinstance(step, Click) and step.ticked is None)
        self.repeat.setChecked(isinstance(step, Click) and step.repeat)


class SignInPane(QFrame):
    def __init__(self, view: LiveView, send: Send, cancel: Action) -> None:
        super().__init__()
        self._view = view
        self._send = send
        self._pages: set[str] = set()  # where a password was typed
        self.note = label(role="doubt", wrap=True)
        self.save = button("I am signed in", self._hand_in, "primary")
        self.setLayout(
            column(
                row(Sign("account-key", "accent"), label("Sign in", "subtitle"), None),
                label("Sign in on the page as you always do, then press the button below.", wrap=True),
                _fact("lock-outline", "Your password goes to the site alone, and is not kept."),
                _fact("cookie-outline", "The session is kept for this source, in a file that only you can read."),
                _fact("bell-outline", "When it expires, the run says so."),
                None,
                self.note,
                row(None, button("Cancel", cancel), self.save),
                margin=14,
                spacing=10,
            )
        )
        view.recorded.connect(self._take)

    def _take(self, text: str) -> None:
        if text == '{"secret":true}':
            self._pages.add(self._view.url().toEncoded().toStdString())

    def _hand_in(self) -> None:
        self.save.setEnabled(False)
        self.note.setText("Trying the session…")
        self._send({"event": "save", "sign_in_pages": sorted(self._pages)})

    def doubt(self, text: str) -> None:
        self.save.setEnabled(True)
        self.note.setText(text)


def _fact(name: str, text: str) -> QWidget:
    return holding(row(Sign(name), label(text, "muted", wrap=True), spacing=8))
