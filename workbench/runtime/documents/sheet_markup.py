"""Sheets as a web page. It holds nothing of the file but its texts, escaped."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from itertools import zip_longest

from .sheets import Figure, FullFigure, Heading, Paragraph, Remark, Row, Sheet, Styled, Table

START = "<!doctype html><html data-file><meta charset=utf-8>"
HAS_POINT = "data-wb-point"  # on a number such as 1.234, which as a text would have two meanings
IN_FULL = "data-wb-full"  # on a number that no note about units applies to
LAST_LINE = "data-last-line"  # of a file of lines: "closed" if it has its line end, or else "open"
SCANS = "data-scans"  # of a PDF file: the numbers of its pages that are pictures
CALENDAR = "data-calendar"  # of a calendar: its zone, if it has one
HORIZON = "data-horizon"  # on a sheet that would have more rows if it were read on a later day
_STYLE = (
    "body{font:14px/1.45 system-ui,sans-serif;margin:16px 20px;color:#1c2330;background:#fff}"
    "h1{font-size:18px;margin:0 0 6px}h2{font-size:14px;margin:18px 0 6px}p{margin:3px 0;max-width:60em}"
    "section+section{margin-top:28px}section>div{margin:10px 0}"
    "section[title]:before{content:attr(title);display:block;margin-bottom:10px;padding-bottom:3px;"
    "font-size:12px;font-weight:600;color:#1d6b45;border-bottom:2px solid #1d6b45}"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:2px 16px;margin:6px 0}dt{color:#566074}dd{margin:0}"
    "table{border-collapse:collapse;width:max-content;margin:12px 0;font-variant-numeric:tabular-nums}"
    "th,td{border:1px solid #d9dde5;padding:3px 10px;text-align:left;vertical-align:top}"
    "thead{position:sticky;top:0}th{background:#eef1f6}th[colspan]{text-align:center}"
    "td{max-width:36em}td[colspan],td[colspan]+td{font-weight:600;background:#f7f8fb;border-inline:0}"
)
_HORIZON_STYLE = f'section:before{{content:"Repeating events are listed up to " attr({HORIZON}) ".";color:#566074}}'
_ADDRESS = re.compile(r"https?://[^\s<>\"]+")
_RELATIVE_ADDRESS = re.compile(r"/[^\s<>\"]*[A-Za-z][^\s<>\"]*|\?\w+=[^\s<>\"]*")
_AMOUNT = re.compile(r"\W{0,3}\d[\d,.' ]*+\W{0,3}(?:[A-Z]{3})?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]\d{4}")
_OPEN = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_SPECIAL = re.compile(r"[&<>\x00-\x1f]|^[/?]|^http")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f]")
_LONGEST_NAME = 200  # characters; it goes into a selector
_OPENING = 6  # parts of a sheet, among which its title stands
_SAMPLED = 50  # rows that show whether a column has amounts


def markup_of(sheets: list[Sheet]) -> str:
    styles, sections = [_STYLE], []
    for place, sheet in enumerate(sheets, 1):
        pieces, count = [], 0
        if _DAY.fullmatch(sheet.name):  # it may be the only place that says which day the sheet is of
            pieces.append(_line(["Date", sheet.name], is_first=False))
        main_heading = _main_heading(sheet)
        for number, part in enumerate(sheet.parts):
            if isinstance(part, Table):
                count += 1
                styles += _alignment(part, f"section:nth-of-type({place}) table:nth-of-type({count})")
                pieces.append(_table(part, part.name or sheet.name))
            elif isinstance(part, Paragraph):
                pieces.append(f"<div>{''.join(f'<p>{_text(line)}</p>' for line in part)}</div>")
            elif isinstance(part, Heading):
                tag = "h1" if part is main_heading else "h2"
                pieces.append(f"<{tag}>{_text(part[0])}</{tag}>")
            else:
                pieces.append(_line(part, is_first=number == 0))
        title = f' title="{escape(sheet.name)}"' if sheet.name else ""
        if sheet.horizon:  # it is shown by a style, and so is never read as one of the events' days
            title += f' {HORIZON}="{sheet.horizon}"'
            styles.append(_HORIZON_STYLE)
        sections.append(f"<section{title}>{''.join(pieces).replace('</dl><dl>', '')}</section>")
    ending = "".join(f'<meta {LAST_LINE}="{sheet.last_line}">' for sheet in sheets if sheet.last_line)
    ending += "".join(f'<meta {SCANS}="{", ".join(map(str, sheet.scans))}">' for sheet in sheets if sheet.scans)
    ending += "".join(f'<meta {CALENDAR}="{escape(sheet.zone)}">' for sheet in sheets if sheet.is_calendar)
    markup = f"{START}{ending}<style>{''.join(styles)}</style><body>{''.join(sections)}"
    if sheets and sheets[-1].stops_short:
        return markup.rpartition("</tr>")[0]  # left open, it is judged as a web page that ends among its records
    return f"{markup}</body></html>"


def _main_heading(sheet: Sheet) -> Heading | None:
    """Return the first of the largest headings that have words, among the sheet's first parts."""
    headings = [part for part in sheet.parts[:_OPENING] if isinstance(part, Heading) and any(map(str.isalpha, part[0]))]
    return max(headings, key=lambda heading: heading.size, default=None)


def _text(text: str) -> str:
    if isinstance(text, Styled):
        return "".join(f"<{tag}>{_text(run)}</{tag}>" if tag else _text(run) for tag, run in text.runs)
    if not _SPECIAL.search(text):
        return text
    shown = escape(_CONTROLS.sub(" ", text))
    if _ADDRESS.fullmatch(text) or _RELATIVE_ADDRESS.fullmatch(text):
        return f'<a href="{shown}">{shown}</a>'
    return shown.replace("\n", "<br>")


def _marked(text: str) -> str:
    if isinstance(text, FullFigure):
        return f" {HAS_POINT} {IN_FULL}"
    return f" {HAS_POINT}" if isinstance(text, Figure) and _OPEN.fullmatch(text) else ""


def _line(row: Row, is_first: bool) -> str:
    texts = [_text(text) for text in row if text]
    if len(texts) == 2 or not row[-1]:
        return f"<dl><dt>{texts[0]}</dt><dd{_marked(row[-1])}>{''.join(texts[1:])}</dd></dl>"
    if len(texts) > 2:
        return "<p>" + " &emsp;".join(f"<span>{text}</span>" for text in texts) + "</p>"
    tag = "h1" if is_first else "p"
    return f"<{tag}>{texts[0]}</{tag}>"


def _alignment(table: Table, css: str) -> Iterator[str]:
    for number, column in enumerate(zip_longest(*table.rows[:_SAMPLED], fillvalue=""), 1):
        texts = list(filter(None, column))
        if 2 * sum(bool(_AMOUNT.fullmatch(text)) for text in texts) > len(texts):
            yield f"{css} td:nth-child({number}):not([colspan]){{text-align:right;white-space:nowrap}}"


def _table(table: Table, name: str) -> str:
    width = max(map(len, [*table.headers, *table.rows]), default=0)
    rows = []
    for row in table.rows:
        if isinstance(row, Heading):
            rows.append(f'<tr><th colspan="{width}">{_text(row[0])}</th></tr>')
            continue
        if isinstance(row, Remark):
            rows.append(f'<tr><td colspan="{width - 1}">{_text(row[0])}</td><td></td></tr>')
            continue
        cells = [f"<td{_marked(text)}>{_text(text)}</td>" for text in row]
        rows.append(f"<tr>{''.join(cells)}{'<td></td>' * (width - len(row))}</tr>")
    heading = f"<h2>{_text(table.name)}</h2>" if table.name else ""
    lasting = "-".join(re.findall(r"[^\W\d_]+", name[:_LONGEST_NAME].lower()))  # a sheet may be named after its day
    named = f' class="{lasting}"' if lasting else ""
    head = _head([row + [""] * (width - len(row)) for row in table.headers])
    return f"{heading}<table{named}>{head}<tbody>{''.join(rows)}</tbody></table>"


def _head(tiers: list[Row]) -> str:
    """A text of the upper tier reaches over the columns up to the next, and down where nothing is below it."""
    if len(tiers) < 2:
        return "".join(f"<thead><tr><th>{'</th><th>'.join(map(_text, row))}</th></tr></thead>" for row in tiers)
    upper, lower = tiers
    starts = [column for column, text in enumerate(upper) if text or not column]
    above, below = [], []
    for start, end in zip(starts, [*starts[1:], len(upper)], strict=True):
        if end - start == 1 and lower[start] in ("", upper[start]):
            above.append(f'<th rowspan="2">{_text(upper[start])}</th>')
        else:
            above.append(f'<th colspan="{end - start}">{_text(upper[start])}</th>')
            below += [f"<th>{_text(text)}</th>" for text in lower[start:end]]
    return f"<thead><tr>{''.join(above)}</tr><tr>{''.join(below)}</tr></thead>"
