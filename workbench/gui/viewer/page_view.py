"""The web view, and the one bridge to the picker script: encoded arguments out, numbered elements back."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import shiboken6
from pydantic import BaseModel, NonNegativeInt, ValidationError
from PySide6.QtCore import QFile, QIODevice, QObject, QPoint, Qt, Signal, Slot
from PySide6.QtWebChannel import QWebChannel
from PySide6.QtWebEngineCore import QWebEngineScript
from PySide6.QtWebEngineWidgets import QWebEngineView

from workbench.app.review.open_page import Elements
from workbench.gui.theme import resource_text
from workbench.gui.viewer.inert import InertPage, InertProfile
from workbench.gui.viewer.served import Served
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.documents.page import Page

WORLD = QWebEngineScript.ScriptWorldId.ApplicationWorld.value
_ASKED = "#c2410c"


class Message(BaseModel):
    page: str
    kind: Literal["ready", "pick", "widen", "narrow", "done", "scrolled"]
    element: NonNegativeInt = 0
    selected: str = ""
    add: bool = False
    word: str = ""
    x: int = 0
    y: int = 0


@dataclass(frozen=True)
class Mark:
    node: Node
    text: str
    colour: str
    label: str
    strong: bool = False


def row_marks(nodes: Sequence[Node]) -> list[Mark]:
    """Return an outline for each row that a problem asks about. The first has a tag."""
    return [Mark(node, "", _ASKED, "" if number else "Wanted?", strong=True) for number, node in enumerate(nodes)]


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
    scrolled = Signal(object)  # an element of the first row in sight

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
        self.last_click = QPoint()
        self.last_word = ""  # the one that was under the pointer
        self._elements: Elements | None = None
        self._state: dict[str, str] = {}  # the last call of each kind, to be made again on a page that was loading

    def show_page(self, page: Page, document: Document) -> None:
        """`document` is the caller's tree of the page. Elements come and go as its nodes."""
        self.expect(Elements(document))
        self.serve(Served(page, json_tables=bool(document.select(TABLE_TAG))))

    def expect(self, elements: Elements | None) -> None:
        """Another page is on its way. Until it is served, the old one is deaf, and calls wait."""
        self.is_ready = False
        self._page.address = ""
        self._elements = elements
        self._state = {name: call for name, call in self._state.items() if name in ("pick", "hideOverlays")}

    def blank(self) -> None:
        self._page.runJavaScript("document.documentElement?.replaceChildren()", WORLD)

    def serve(self, served: Served) -> None:
        self.is_ready = False
        self._page.open(served)

    def use_elements(self, elements: Elements) -> None:
        """Those of another parse of the same page."""
        self._elements = elements

    def number(self, node: Node) -> int:
        assert self._elements is not None
        return self._elements.number(node)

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
        elif message.kind not in ("pick", "scrolled"):
            self.keyed.emit(message.kind)
        elif self._elements and message.element < len(self._elements.nodes):
            node = self._elements.nodes[message.element]
            if message.kind == "scrolled":
                self.scrolled.emit(node)
            else:
                self.last_click = QPoint(message.x, message.y) * self.zoomFactor()
                self.last_word = message.word
                self.picked.emit(node, message.selected, message.add)

    def mark(self, marks: Sequence[Mark]) -> None:
        self._call("mark", [{**vars(mark), "node": None, "element": self.number(mark.node)} for mark in marks])

    def outline_numbered(self, rows: Sequence[int]) -> None:
        self._call("rows", rows)

    def hold_row(self, nodes: Sequence[Node]) -> None:
        self._call("hold", [self.number(node) for node in nodes])

    def light(self, matches: Sequence[tuple[Node, str]], current: int = 0, reveal: bool = True) -> None:
        places = [{"element": self.number(node), "text": text} for node, text in matches]
        self._call("light", places, current, reveal)

    def reveal(self, node: Node) -> None:
        self._call("reveal", self.number(node))

    def set_picking(self, label: str | None, colour: str = "", steering: bool = True) -> None:
        """While `steering`, the arrow keys widen and narrow, and do not scroll."""
        if label is None:
            self._call("pick", None)
        else:
            self._call("pick", {"label": label, "colour": colour, "steering": steering})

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
