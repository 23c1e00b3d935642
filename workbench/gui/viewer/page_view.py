"""The web view, and the one bridge to the picker script: encoded arguments out, numbered elements back."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import shiboken6
from pydantic import BaseModel, NonNegativeInt, ValidationError
from PySide6.QtCore import QFile, QIODevice, QObject, Qt, Signal, Slot
from PySide6.QtWebChannel import QWebChannel
from PySide6.QtWebEngineCore import QWebEngineScript
from PySide6.QtWebEngineWidgets import QWebEngineView

from workbench.gui.theme import resource_text
from workbench.gui.viewer.inert import InertPage, InertProfile
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.documents.page import Page

WORLD = QWebEngineScript.ScriptWorldId.ApplicationWorld.value


class Message(BaseModel):
    page: str
    kind: Literal["ready", "pick", "widen", "narrow", "done"]
    element: NonNegativeInt = 0
    selected: str = ""
    add: bool = False


@dataclass(frozen=True)
class Mark:
    node: Node
    text: str
    colour: str
    label: str
    strong: bool = False


class _Bridge(QObject):
    received = Signal(object)

    @Slot(str)
    def receive(self, text: str) -> None:
        with suppress(ValidationError):
            self.received.emit(Message.model_validate_json(text))


class PageView(QWebEngineView):
    ready = Signal()
    picked = Signal(object, str, bool)  # the element, the selected text, and whether to add to the value
    keyed = Signal(str)  # widen, narrow or done

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(False)
        self._profile = InertProfile()
        self._page = InertPage(self._profile, self)
        self._bridge = _Bridge(self)
        channel = QWebChannel(self)
        channel.registerObject("bridge", self._bridge)
        self._bridge.received.connect(self._receive)
        self._page.setWebChannel(channel, WORLD)
        self._page.scripts().insert(_picker())
        self.setPage(self._page)
        self.is_ready = False
        self._nodes: list[Node] = []
        self._state: dict[str, str] = {}  # the last call of each kind, to be made again on a page that was loading

    def show_page(self, page: Page, document: Document) -> None:
        """`document` is the caller's tree of the page. Elements come and go as its nodes."""
        self.is_ready = False
        self._document = document
        self._nodes = document.select("*")
        self._numbers = {document.key(node): number for number, node in enumerate(self._nodes)}
        self._state = {name: call for name, call in self._state.items() if name in ("pick", "hideOverlays")}
        self._page.open(page, json_tables=bool(document.select(TABLE_TAG)))

    def number(self, node: Node) -> int:
        return self._numbers.get(self._document.key(node), -1)

    def _call(self, name: str, *arguments: object) -> None:
        self._state[name] = f"wb.{name}(...{json.dumps(arguments)})"
        if self.is_ready:
            self._page.runJavaScript(self._state[name], WORLD)

    def _receive(self, message: Message) -> None:
        if message.page != self._page.address:
            return
        if message.kind == "ready":
            self.is_ready = True
            self.history().clear()
            for call in self._state.values():
                self._page.runJavaScript(call, WORLD)
            self.ready.emit()
        elif message.kind != "pick":
            self.keyed.emit(message.kind)
        elif message.element < len(self._nodes):
            self.picked.emit(self._nodes[message.element], message.selected, message.add)

    def mark(self, marks: Sequence[Mark]) -> None:
        self._call("mark", [{**vars(mark), "node": None, "element": self.number(mark.node)} for mark in marks])

    def outline_rows(self, nodes: Sequence[Node]) -> None:
        self._call("rows", [self.number(node) for node in nodes])

    def light(self, matches: Sequence[tuple[Node, str]], current: int = 0) -> None:
        self._call("light", [{"element": self.number(node), "text": text} for node, text in matches], current)

    def reveal(self, node: Node) -> None:
        self._call("reveal", self.number(node))

    def set_picking(self, label: str | None, colour: str = "") -> None:
        if label is None:
            self._call("pick", None)
        else:
            self._call("pick", {"label": label, "colour": colour})

    def hide_overlays(self, hide: bool) -> None:
        self._call("hideOverlays", hide)

    def dispose(self) -> None:
        """The page must go before its profile."""
        if shiboken6.isValid(self._page):
            self.is_ready = False
            shiboken6.delete(self._page)
            shiboken6.delete(self._profile)


def _picker() -> QWebEngineScript:
    channel = QFile(":/qtwebchannel/qwebchannel.js")
    channel.open(QIODevice.OpenModeFlag.ReadOnly)
    script = QWebEngineScript()
    script.setSourceCode(channel.readAll().toStdString() + resource_text("picker.js"))
    script.setWorldId(WORLD)
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentReady)
    return script
