"""All that is asked of PDFium: each page's words and ruling lines, and its picture."""

from __future__ import annotations

import math
import re
import threading
import time
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from ctypes import addressof, c_double, c_float, c_int, c_uint, create_string_buffer
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as raw

from ...errors import WorkbenchError
from .words import PrintedPage, Stroke, Word

MAX_PAGES = 1000
MAX_SECONDS = 120  # of the processor's time, for a whole file
MAX_CHARACTERS = 200_000  # on one page

_ONE_AT_A_TIME = threading.Lock()  # PDFium must not be entered by two threads, even for two files
_BOLD = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)
_LOST = re.compile("[\ufffd\ue000-\uf8ff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SPACE = 0.15  # of the type's size: a wider gap between two letters ends a word
_THIN = 2.5  # points: a filled box that is no thicker is a line
_MOST_SEGMENTS = 5000  # a path with more is a drawing
_SCANNED = 0.5  # the share of a page that the picture of a scan covers
_STAMP = 15  # words that a scanner or a clerk may add to a scan
_DEEPEST_FORM = 15

Box = tuple[float, float, float, float]  # left, top, right and bottom


def printed_pages(content: bytes, name: str) -> list[PrintedPage]:
    """Return the pages of a file that has text, or say why it cannot be read."""
    if content.rfind(b"%%EOF") < content.rfind(b"endobj"):  # PDFium would give the pages that are left
        raise WorkbenchError(f"{name} is a PDF file that was cut off. Download or save it again.")
    deadline = time.thread_time() + MAX_SECONDS
    pages = []
    with _opened(content, name) as file:
        if len(file) > MAX_PAGES:
            raise _over(name, f"has more than {MAX_PAGES:,} pages")
        for number in range(len(file)):
            with closing(file[number]) as page:
                pages.append(_printed(page, number, name))
            if time.thread_time() > deadline:
                raise _over(name, f"takes more than {MAX_SECONDS} seconds to read")
    _check_text(pages, name)
    return pages


def picture_of(content: bytes, number: int, turn: int, scale: float) -> tuple[bytes, int, int]:
    """Return a page's pixels, four bytes each in the order blue, green, red and unused, and its width and height."""
    with _opened(content, "The file") as file, closing(file[number]) as page:
        rotation = (turn - page.get_rotation()) % 360
        with closing(page.render(scale, rotation, force_bitmap_format=raw.FPDFBitmap_BGRx)) as bitmap:
            return bytes(bitmap.buffer), bitmap.width, bitmap.height


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[Any]:
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(content)) as file:
            yield file
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise WorkbenchError(f"{name} has a password. Save it without one.") from None
        raise WorkbenchError(f"{name} is a damaged PDF file. Download or save it again.") from None


def _over(name: str, limit: str) -> WorkbenchError:
    return WorkbenchError(f"{name} {limit}, the limit for a PDF file. Save the pages that you need.")


def _check_text(pages: list[PrintedPage], name: str) -> None:
    text = "".join(word.text for page in pages if not page.is_scan for word in page.words)
    advice = "Ask its publisher for a file with text, or for a table."
    if not text and any(page.is_scan for page in pages):
        raise WorkbenchError(f"{name} is a scan: its pages are pictures, which are not read. {advice}")
    if not text:
        raise WorkbenchError(f"{name} is a PDF file with no text. {advice}")
    if 4 * len(_LOST.findall(text)) > len(text):
        raise WorkbenchError(f"{name} is a PDF file whose fonts do not say which letters they draw. {advice}")


@dataclass(frozen=True)
class _Style:
    """That of some characters that are drawn at one go."""

    size: float
    angle: int  # in degrees, against the clock
    is_bold: bool
    is_shown: bool  # the text that a program has guessed from a scan lies on it unseen


class _Frame:
    """Gives places on a page as it is when turned."""

    def __init__(self, page: Any, turn: int) -> None:
        left, bottom, right, top = page.get_bbox()
        self.width, self.height = (top - bottom, right - left) if turn % 180 else (right - left, top - bottom)
        self.matrix = {
            0: pypdfium2.PdfMatrix(1, 0, 0, -1, -left, top),
            90: pypdfium2.PdfMatrix(0, 1, 1, 0, -bottom, -left),
            180: pypdfium2.PdfMatrix(-1, 0, 0, 1, right, -bottom),
            270: pypdfium2.PdfMatrix(0, -1, -1, 0, top, right),
        }[turn]

    def box(self, rect: Any) -> Box:
        x, y = self.matrix.on_point(rect.left, rect.top)
        other_x, other_y = self.matrix.on_point(rect.right, rect.bottom)
        return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)


def _printed(page: Any, number: int, name: str) -> PrintedPage:
    with closing(page.get_textpage()) as text:
        if text.count_chars() > MAX_CHARACTERS:
            raise _over(name, f"has more than {MAX_CHARACTERS:,} characters on a page")
        styles = _styles(text)
        angles = Counter(style.angle for style in styles if style and style.is_shown and style.angle % 90 == 0)
        turn = max(angles, key=angles.__getitem__, default=page.get_rotation())
        frame = _Frame(page, turn)
        printed = PrintedPage(frame.width, frame.height, turn)
        _add_words(printed, number, text.raw, styles, frame)
    pictured = _add_drawings(printed, page, frame)
    printed.is_scan = pictured > _SCANNED * frame.width * frame.height and len(printed.words) <= _STAMP
    _strike_out(printed)
    return printed


def _styles(text: Any) -> list[_Style | None]:
    """Return each character's style. The spaces and line ends that PDFium makes up have none."""
    known: dict[int, _Style] = {}
    styles: list[_Style | None] = []
    for index in range(text.count_chars()):
        owner = raw.FPDFText_GetTextObject(text.raw, index)
        if not owner or raw.FPDFText_IsGenerated(text.raw, index):
            styles.append(None)
            continue
        key = addressof(owner.contents)
        if key not in known:
            known[key] = _style(text.raw, index, owner)
        styles.append(known[key])
    return styles


def _style(text: Any, index: int, owner: Any) -> _Style:
    matrix, font = raw.FS_MATRIX(), create_string_buffer(256)
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    if not math.isfinite(size + matrix.a + matrix.b):
        return _Style(0, 0, is_bold=False, is_shown=False)
    mode = raw.FPDFTextObj_GetTextRenderMode(owner)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) * 5 % 360
    is_bold = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or bool(_BOLD.search(font.value))
    return _Style(size, angle, is_bold, is_shown=mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _character(code: int) -> str:
    if code == 2:  # PDFium's sign for a hyphen at the end of a line
        return "-"
    if code in (9, 10, 13) or 32 <= code < 0xFFFE or 0xFFFF < code < 0x110000:
        return chr(code).replace("\xad", "-")
    return "\ufffd"


def _add_words(printed: PrintedPage, number: int, text: Any, styles: list[_Style | None], frame: _Frame) -> None:
    rect, x, y = raw.FS_RECTF(), c_double(), c_double()
    word: Word | None = None
    last_style, space = None, 0.0
    runs: dict[int, list[Word]] = defaultdict(list)
    for index, style in enumerate(styles):
        if style is None or not style.is_shown:
            word = None
            continue
        character = _character(raw.FPDFText_GetUnicode(text, index))
        raw.FPDFText_GetLooseCharBox(text, index, rect)
        left, top, right, bottom = frame.box(rect)
        if character.isspace():
            word, space = None, min(right - left, style.size)
            continue
        if not (0 <= left + right <= 2 * frame.width and 0 <= top + bottom <= 2 * frame.height):
            continue
        is_upright = style.angle == printed.turn
        if word and style == last_style and (not is_upright or _goes_on(word, (left, top, right, bottom))):
            word.text += character
            word.left, word.right = min(word.left, left), max(word.right, right)
            continue
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        height = bottom - top
        size = style.size if height / 3 < style.size or not is_upright else height  # a font may have its own scale
        baseline = frame.matrix.on_point(x.value, y.value)[1]
        word = Word(character, number, left, right, baseline, max(size, 0.5), style.is_bold, space)
        (printed.words if is_upright else printed.slanted).append(word)
        runs[id(style)].append(word)
        last_style, space = style, 0.0
    for run in runs.values():
        _widen_justified_spaces(run)
    _spell(printed.words)
    _spell(printed.slanted)


def _widen_justified_spaces(words: list[Word]) -> None:
    """Take the even gaps of a justified line for spaces, however wide. A typewriter's even gaps part columns."""
    gaps = [word.left - before.right for before, word in pairwise(words)]
    has_spaces = all(0 < word.space < word.size / 2 for word in words[1:])
    if gaps and has_spaces and max(gaps) - min(gaps) < 0.05 * max(gaps) and words[0].text[-1].isalpha():
        for word in words[1:]:
            word.space = max(word.space, *gaps)


def _goes_on(word: Word, box: Box) -> bool:
    left, top, right, bottom = box
    is_near = max(left - word.right, word.left - right) < _SPACE * word.size
    return is_near and top < word.baseline - 0.2 * word.size < bottom + 0.6 * word.size


def _spell(words: list[Word]) -> None:
    """Write out ligatures, and keep a footnote's raised digit apart from the number before it."""
    for word in words:
        if not word.text.isascii():
            whole = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            word.text = unicodedata.normalize("NFC", _LIGATURE.sub(_written_out, whole))
    for before, word in pairwise(words):
        is_raised = 0.15 * before.size < before.baseline - word.baseline < 0.6 * before.size
        if is_raised and word.size < 0.85 * before.size and abs(word.left - before.right) < 0.4 * before.size:
            word.text, word.baseline = word.text.translate(_RAISED), before.baseline


def _written_out(ligature: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", ligature[0])


def _add_drawings(printed: PrintedPage, page: Any, frame: _Frame) -> float:
    """Give the page its ruling lines, and return the area of its pictures."""
    pictured = 0.0
    objects = [raw.FPDFPage_GetObject(page.raw, at) for at in range(raw.FPDFPage_CountObjects(page.raw))]
    for kind, drawn, matrix in _drawings(objects, frame.matrix, 0):
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            pictured += abs(matrix.a * matrix.d - matrix.b * matrix.c)
            continue
        for left, top, right, bottom in _straight_parts(drawn, matrix):
            if bottom - top <= _THIN < right - left:
                printed.across.append(Stroke((top + bottom) / 2, left, right))
            elif right - left <= _THIN < bottom - top:
                printed.down.append(Stroke((left + right) / 2, top, bottom))
    printed.across += _strike_marks(page, frame)
    printed.across.sort(key=lambda stroke: stroke.at)
    printed.down.sort(key=lambda stroke: stroke.at)
    return pictured


def _drawings(objects: list[Any], outer: Any, depth: int) -> Iterator[tuple[int, Any, Any]]:
    """Yield each path and picture with its kind, and with the matrix that puts it on the page."""
    own = raw.FS_MATRIX()
    for drawn in objects:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_TEXT or not raw.FPDFPageObj_GetMatrix(drawn, own):
            continue
        matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(outer)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield kind, drawn, matrix
        elif depth < _DEEPEST_FORM:
            inner = [raw.FPDFFormObj_GetObject(drawn, at) for at in range(raw.FPDFFormObj_CountObjects(drawn))]
            yield from _drawings(inner, matrix, depth + 1)


def _straight_parts(path: Any, matrix: Any) -> Iterator[Box]:
    """Yield the box around each side of a path that is stroked, or around each shape of one that is filled."""
    fill, is_stroked, x, y = c_int(), c_int(), c_float(), c_float()
    count = raw.FPDFPath_CountSegments(path)
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    if count > _MOST_SEGMENTS or not (is_stroked.value or (fill.value and _has_ink(path))):
        return
    shapes: list[list[tuple[float, float]]] = []
    for at in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, at)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not shapes or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            shapes.append([])
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for shape in shapes:
        for points in pairwise(shape) if is_stroked.value else [shape]:
            xs, ys = zip(*points, strict=True)
            yield min(xs), min(ys), max(xs), max(ys)


def _has_ink(path: Any) -> bool:
    red, green, blue, alpha = (c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
    return alpha.value > 0 and min(red.value, green.value, blue.value) < 255


def _strike_marks(page: Any, frame: _Frame) -> Iterator[Stroke]:
    """Yield the lines that someone drew through text with a PDF viewer's own tool."""
    corners = raw.FS_QUADPOINTSF()
    for at in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        mark = raw.FPDFPage_GetAnnot(page.raw, at)
        if raw.FPDFAnnot_GetSubtype(mark) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(mark)):
                raw.FPDFAnnot_GetAttachmentPoints(mark, line, corners)
                xs = (corners.x1, corners.x2, corners.x3, corners.x4)
                ys = (corners.y1, corners.y2, corners.y3, corners.y4)
                left, top, right, bottom = frame.box(raw.FS_RECTF(min(xs), max(ys), max(xs), min(ys)))
                yield Stroke((top + bottom) / 2, left, right)
        raw.FPDFPage_CloseAnnot(mark)


def _strike_out(printed: PrintedPage) -> None:
    """Mark the words that a line runs through. Such a line parts no rows."""
    heights = [stroke.at for stroke in printed.across]
    striking = set()
    for word in printed.words:
        first, last = (bisect_left(heights, word.baseline - share * word.size) for share in (0.5, 0.15))
        for stroke in printed.across[first:last]:
            if min(stroke.end, word.right) - max(stroke.start, word.left) > 0.6 * (word.right - word.left):
                word.is_struck = True
                striking.add(stroke)
    printed.across = [stroke for stroke in printed.across if stroke not in striking]
