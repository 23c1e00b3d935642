"""A PDF file as it is printed: a picture of each page, and the document's elements unseen over their own words."""

from __future__ import annotations

import binascii
from bisect import bisect_left
from dataclasses import dataclass
from html import escape
from itertools import accumulate

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from workbench.runtime.documents.cell_grids import Room
from workbench.runtime.documents.data_files import pdf_of
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.lexbor import LexborDocument
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.documents.pdf.words import Word
from workbench.runtime.errors import WorkbenchError

_BETWEEN_PAGES = 10  # points
_PIXELS = 2200  # along a picture's longer side
_LETTER = 0.6  # the width of a monospaced letter, in sizes of its type


@dataclass(frozen=True)
class _Box:
    """In points, from the top left corner of the first page."""

    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(boxes: list[_Box]) -> _Box:
        left, top = min(box.left for box in boxes), min(box.top for box in boxes)
        return _Box(left, top, max(box.right for box in boxes), max(box.bottom for box in boxes))

    @property
    def style(self) -> str:
        """What printed.css places an element by."""
        return (
            f"--x:{self.left:.1f};--y:{self.top:.1f};--w:{self.right - self.left:.1f};--h:{self.bottom - self.top:.1f}"
        )

    def within(self, outer: _Box) -> _Box:
        return _Box(self.left - outer.left, self.top - outer.top, self.right - outer.left, self.bottom - outer.top)


class Printed:
    def __init__(self, pdf: bytes, name: str) -> None:
        from workbench.runtime.documents.pdf.sheet import printout_of  # few sources need PDFium

        self._pdf = pdf
        printout = printout_of(pdf, Room(name))
        self._pages, self._words = printout.pages, printout.words
        self._tops = [0.0, *accumulate(page.height + _BETWEEN_PAGES for page in self._pages)]
        self._letters = "".join(word.text for word in self._words)
        self._starts = [0, *accumulate(len(word.text) for word in self._words)]
        self._reached = 0

    @staticmethod
    def of(page: Page) -> Printed | None:
        """Return the PDF file that a page was made from, if it has one that can be read."""
        try:
            pdf = pdf_of(page)
            return Printed(pdf, page.title) if pdf else None
        except (WorkbenchError, binascii.Error):
            return None

    def markup(self, document: LexborDocument, root: str) -> str:
        """Return the numbered elements in their places, over pictures that are asked for by number below `root`."""
        [body] = document.query("body")
        whole = _Box(0, 0, max(page.width for page in self._pages), self._tops[-1])
        pictures = []
        for number, page in enumerate(self._pages):
            box = _Box(0, self._tops[number], page.width, self._tops[number] + page.height)
            picture = f'<wb-picture style="background-image:url({root}{number})"></wb-picture>'
            pictures.append(f'<wb-page style="{box.style}">{picture}</wb-page>')
        placed = [self._placed(document, child) for child in document.children(body)]
        start = f'<!doctype html><body style="--width:{whole.right};{whole.style}">'
        return f"{start}{''.join(pictures)}{_joined(placed, whole)}</body>"

    def _placed(self, document: LexborDocument, node: Node) -> _Placed:
        inner: list[_Placed] = []
        for item in document.contents(node):
            inner += self._placed_words(item) if isinstance(item, str) else [self._placed(document, item)]
        tag = document.tag(node)
        start, end = f'<{tag} data-wb="{document.attributes(node)["data-wb"]}"', "" if tag == "br" else f"</{tag}>"
        boxes = [one.box for one in inner if one.box]
        if not boxes:
            return _Placed(f"{start} hidden", f">{_joined(inner, _Box(0, 0, 0, 0))}{end}", None)
        box = _Box.around(boxes)
        return _Placed(start, f">{_joined(inner, box)}{end}", box)

    def _placed_words(self, text: str) -> list[_Placed]:
        """Return the words of a text. They are the next in order, unless an earlier release read the file otherwise."""
        letters = "".join(text.split())
        start = self._letters.find(letters, self._reached, self._reached + len(letters) + 10_000)
        if not letters or start < 0:
            return []
        self._reached = start + len(letters)
        first, last = (bisect_left(self._starts, at) for at in (start, self._reached))
        return [self._placed_word(word) for word in self._words[first:last]]

    def _placed_word(self, word: Word) -> _Placed:
        top = self._tops[word.page]
        box = _Box(word.left, top + word.top, word.right, top + word.bottom)
        stretch = (word.right - word.left) / (_LETTER * (box.bottom - box.top) * len(word.text))
        return _Placed("<wb-word", f">{escape(word.text)} </wb-word>", box, f";--stretch:{stretch:.2f}")

    def picture(self, number: int) -> Resource | None:
        from workbench.runtime.documents.pdf.reading import picture_of

        if number >= len(self._pages):
            return None
        page = self._pages[number]
        try:
            pixels, width, height = picture_of(self._pdf, number, page.turn, _PIXELS / max(page.width, page.height, 1))
        except WorkbenchError:
            return None
        file = QBuffer()
        QImage(pixels, width, height, QImage.Format.Format_RGB32).save(file, "BMP")  # type: ignore[call-overload]
        return Resource("image/bmp", bytes(file.data().data()))


@dataclass(frozen=True)
class _Placed:
    """An element's markup before and after its style, which can be written once the box around it is known."""

    start: str
    rest: str
    box: _Box | None
    more_style: str = ""


def _joined(elements: list[_Placed], outer: _Box) -> str:
    markup = []
    for one in elements:
        style = f' style="{one.box.within(outer).style}{one.more_style}"' if one.box else ""
        markup.append(one.start + style + one.rest)
    return "".join(markup)
