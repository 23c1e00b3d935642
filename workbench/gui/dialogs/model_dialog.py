"""Set up a language model. It is off until it is turned on here."""

from __future__ import annotations

import os

import shiboken6
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.app.language_model import choose_model, model_choice, try_endpoint
from workbench.fetching.addresses import host_of
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import button, label, row, set_role
from workbench.llm.settings import PRESETS, Choice, Endpoint, key_for, save_key
from workbench.runtime.errors import WorkbenchError

_OTHER = "Other"
_WARNING = (
    "With a model on, page content and your answers are sent to this endpoint. "
    "The model only proposes: its rules must pass the same checks as any others. Everything works without one."
)


class ModelDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, "Language model")
        self._context = context
        choice = model_choice(context.app.store)
        self.enabled = QCheckBox("Use a language model")
        self.preset = QComboBox()
        self.base_url = QLineEdit(choice.base_url)
        self.model = QLineEdit(choice.model)
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.enabled.setChecked(choice.enabled)
        self.preset.addItems([*PRESETS, _OTHER])
        self.preset.setCurrentText(next((name for name, p in PRESETS.items() if p.base_url == choice.base_url), _OTHER))
        self.preset.currentTextChanged.connect(self._use_preset)
        self.base_url.textChanged.connect(self.key.clear)  # a key goes only where it was meant for
        self.model.setPlaceholderText("Its name at the endpoint")
        self.key.setPlaceholderText("Kept in the system's keyring. Empty keeps the present key.")
        form = QFormLayout()
        for text, widget in (
            ("&Preset", self.preset),
            ("&Endpoint", self.base_url),
            ("&Model", self.model),
            ("&Key", self.key),
        ):
            form.addRow(text, widget)
        overridden = ""
        if os.environ.get("WORKBENCH_MODEL"):
            overridden = "WORKBENCH_MODEL is set, and outranks these settings."
        self.test = button("Test", self._test, tip="Send one word, and no page content")
        self.verdict = label(overridden, wrap=True)
        testing = row(self.test, self.verdict)
        testing.setStretch(1, 1)
        self.arrange(self.enabled, label(_WARNING, wrap=True), form, testing, verb="Save", action=self._save)
        self.resize(540, 0)

    def _use_preset(self, name: str) -> None:
        if name in PRESETS:
            self.base_url.setText(PRESETS[name].base_url)

    def _choice(self, needed: bool) -> Choice:
        choice = Choice(
            enabled=self.enabled.isChecked(),
            base_url=self.base_url.text().strip().rstrip("/"),
            model=self.model.text().strip(),
        )
        if needed and host_of(choice.base_url) and not choice.model:
            raise WorkbenchError("Give the model's name.")
        return choice

    def _test(self) -> None:
        try:
            choice = self._choice(needed=True)
            key = self.key.text().strip()
        except WorkbenchError as error:
            self._tell(str(error), "bad")
            return
        self._tell("Asking…", "muted")
        self.finished.connect(self._context.cancel)
        self._context.start(
            "Testing the model",
            lambda job: try_endpoint(
                Endpoint(choice.base_url, choice.model, key or key_for(choice.base_url)), job.cancel
            ),
            lambda text: self._tell(f"✓ {text}", "good"),
            lambda error: self._tell(f"✕ {error}", "bad"),
        )

    def _tell(self, text: str, role: str) -> None:
        if shiboken6.isValid(self):
            self.verdict.setText(text)
            set_role(self.verdict, role)

    def _save(self) -> None:
        choice = self._choice(needed=self.enabled.isChecked())
        if key := self.key.text().strip():
            save_key(choice.base_url, key)
        choose_model(self._context.app.store, choice)
