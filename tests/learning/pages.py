"""Made-up pages with the mess of real sites, and the analyst who teaches from them."""

from datetime import UTC, datetime

import workbench as wb
from tests.sites import schema

CAPTURED = datetime(2027, 1, 15, tzinfo=UTC)

_TOP = """<div id="consent" class="cc-window cc-banner" role="dialog"><p>We use cookies for 12 purposes.</p><button>Accept all</button></div>
<header class="site-head css-1x9f2k"><a class="logo" href="/"><img src="/logo.svg" alt="Saltmarsh"></a><nav><ul class="menu">
<li class="menu-item"><a href="/on">What's on</a></li><li class="menu-item"><a href="/visit">Visit</a></li><li class="menu-item"><a href="/hire">Hire</a></li>
<li class="menu-item"><a href="/join">Join for £30</a></li></ul></nav></header>"""
_BOTTOM = """<aside class="rail"><div class="ad-slot" data-ad="mpu"><span class="label">Advertisement</span><a href="https://ads.example/c?id=81"><b>Sofas</b> from <span class="price">£199</span></a></div></aside>
<footer><table class="hours"><tr><td>Mon–Fri</td><td>10:00–18:00</td></tr><tr><td>Sat</td><td>11:00–16:00</td></tr></table>
<p>© 2019 Saltmarsh Trust. Charity 204418.</p><ul><li><a href="/terms">Terms</a></li><li><a href="/privacy">Privacy</a></li></ul></footer>
<script>window.dataLayer = [{"page": "view", "items": 3}];</script>"""


def markup(content, head="", language="en-GB"):
    return (
        f'<!doctype html><html lang="{language}"><head><meta charset="utf-8"><title>Saltmarsh</title>{head}</head><body>{_TOP}'
        f'<div class="wrap"><div class="sc-bdVaJa kXhTqe"><main>{content}</main></div></div>{_BOTTOM}</body></html>'
    )


def page(content, head="", language="en-GB", captured_at=CAPTURED):
    return wb.Page(markup(content, head, language), "https://saltmarsh.example/on", captured_at)


def each(template, rows):
    return "".join(template.format(*row) for row in rows)


def cells(rows):
    return "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)


def plain(value):
    """A typed value as an analyst would type it."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, wb.Money):
        value = value.amount
    if hasattr(value, "minute"):
        return value.isoformat(timespec="minutes")
    if hasattr(value, "normalize"):
        return f"{value.normalize():f}"
    return value and str(value)


def taught(fields, *lessons, layout="listing", pages=()):
    """Rules from pairs of a page and its first records, each a tuple in the order of the fields."""
    examples = []
    for saved, rows in lessons:
        records = [dict(zip(fields, row, strict=True)) for row in rows]
        examples.append(wb.Example(saved, records, complete=layout == "detail"))
    outcome = wb.correct(schema(layout, **fields), examples, pages=list(pages))
    assert outcome.rules, [(m.field, m.expected, m.diagnosis) for m in outcome.mismatches]
    return outcome.rules


def rows_of(result):
    return [tuple(map(plain, record.values())) for record in result.records]


def assert_reads(rules, saved, rows):
    result = wb.extract(rules, saved)
    problems = [str(problem) for problem in result.problems]
    assert (rows_of(result), problems) == (rows, []), (rows_of(result), problems)


def assert_right_or_doubted(rules, saved, rows):
    result = wb.extract(rules, saved)
    assert rows_of(result) == rows or result.problems, rows_of(result)


def from_two_rows(fields, saved, rows):
    """Two rows are typed, and all must be read with no problem."""
    rules = taught(fields, (saved, rows[:2]))
    assert_reads(rules, saved, rows)
    return rules


def from_details(fields, *cases):
    """Pairs of a page and its record. All but the last are taught, and the last must be read with no problem."""
    *lessons, (unseen, record) = cases
    rules = taught(fields, *((saved, [given]) for saved, given in lessons), layout="detail")
    assert_reads(rules, unseen, [record])
    return rules
