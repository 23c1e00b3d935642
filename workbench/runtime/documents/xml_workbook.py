"""Excel's "XML Spreadsheet 2003", which issuers often serve as .xls."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from .cell_grids import Merge, Room, sheet_of
from .number_formats import cell_text
from .sheets import NO_RESULT, Sheet
from .xml_data import with_ampersands_escaped

_NAMESPACE = "urn:schemas-microsoft-com:office:spreadsheet"
_SS = f"{{{_NAMESPACE}}}"
_ROOT = re.compile(rf"<(?:\w{{1,20}}:)?Workbook\s[^<>]*{_NAMESPACE}")
_HEAD = 4096
_NAMED_FORMATS = {"Percent": "0.00%", "Fixed": "0.00", "Standard": "#,##0.00", "Currency": "#,##0.00"}
_NAMED_FORMATS |= {"Euro Currency": "€#,##0.00"}
_NAME = re.compile(r"[A-Z][A-Za-z /]+")  # of any other format, such as "General Number"


def is_xml_workbook(text: str) -> bool:
    head = text[:_HEAD].lstrip("\ufeff \t\r\n")
    return head.startswith("<") and "<html" not in head.lower() and bool(_ROOT.search(head))


def xml_sheets(text: str, room: Room) -> Iterator[Sheet]:
    text = text[next(_ROOT.finditer(text)).start() :]
    root = ElementTree.fromstring(with_ampersands_escaped(text))
    codes = _format_codes(root)
    from_1904 = root.find("{*}ExcelWorkbook/{*}Date1904") is not None
    sheets = root.findall(f"{_SS}Worksheet")
    room.check_sheets(len(sheets))
    for sheet in sheets:
        if "Hidden" not in sheet.findtext("{*}WorksheetOptions/{*}Visible", ""):
            yield _sheet(sheet, codes, room, from_1904)


def _attribute(element: Element, name: str, default: str = "") -> str:
    return element.get(_SS + name) or element.get(name) or default


def _format_codes(root: Element) -> dict[str, str]:
    codes: dict[str, str] = {}
    for style in root.iterfind(f"{_SS}Styles/{_SS}Style"):
        code = codes.get(_attribute(style, "Parent", "Default"), "")
        for own in style.iterfind(f"{_SS}NumberFormat"):
            code = _attribute(own, "Format")
        if _NAME.fullmatch(code):
            code = _NAMED_FORMATS.get(code, "")
        codes[_attribute(style, "ID")] = code
    return codes


def _placed(elements: list[Element], span: str) -> Iterator[tuple[range, Element]]:
    """Each row, column or cell with the places that it takes. It follows the last, unless it has an index."""
    at = 0
    for element in elements:
        start = max(at, int(_attribute(element, "Index", "0")) - 1)
        at = start + 1 + max(0, int(_attribute(element, span, "0")))
        yield range(start, at), element


def _sheet(sheet: Element, codes: dict[str, str], room: Room, from_1904: bool) -> Sheet:
    columns = list(_placed(sheet.findall(f"{_SS}Table/{_SS}Column"), "Span"))
    rows: list[list[str]] = []
    merges: list[Merge] = []
    width = 0
    for numbers, row in _placed(sheet.findall(f"{_SS}Table/{_SS}Row"), "Span"):
        for places, cell in _placed(row.findall(f"{_SS}Cell"), "MergeAcross"):
            data = cell.find(f"{_SS}Data")
            if data is None and not _attribute(cell, "Formula"):
                continue
            width = max(width, places.start + 1)
            room.check(numbers.start + 1, width)
            rows += [[] for _ in range(len(rows), numbers.start + 1)]
            style = _attribute(cell, "StyleID") or _attribute(row, "StyleID") or _column_style(columns, places.start)
            text = NO_RESULT if data is None else _text(data, codes.get(style, ""))
            rows[-1] += [*[""] * (places.start - len(rows[-1])), text]
            if down := int(_attribute(cell, "MergeDown", "0")):
                merges.append((numbers.start, numbers.start + down, places.start))
    room.take(len(rows), width)
    return sheet_of(_attribute(sheet, "Name"), rows, merges, from_1904)


def _column_style(columns: list[tuple[range, Element]], number: int) -> str:
    for places, column in columns[: number + 1]:
        if number in places:
            return _attribute(column, "StyleID", "Default")
    return "Default"


def _text(data: Element, code: str) -> str:
    text, kind = "".join(data.itertext()), _attribute(data, "Type")
    try:
        if kind == "Number":
            return cell_text(float(text), code)
        if kind == "DateTime":
            moment = datetime.fromisoformat(text)
            return cell_text(moment.time() if moment.year < 1900 else moment)
    except ValueError:  # such as "--" in a column of numbers
        return text
    return cell_text(text == "1") if kind == "Boolean" else text
