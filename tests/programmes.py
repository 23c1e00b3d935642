"""A made-up programme in parts, for tests of what stands around its rows."""

from datetime import UTC, date, datetime, timedelta

import workbench as wb
from tests.guards.lists import words
from tests.sites import schema

GIGS = schema("listing", title="text", date="date", time="time")
TODAY = datetime(2027, 2, 20, tzinfo=UTC)


def gigs(count=12, first=date(2027, 3, 2), seed=3, written="%d %B %Y"):
    rows = []
    for number, word in enumerate(words(count, seed)):
        day = first + timedelta(days=3 * number)
        rows.append({"title": f"{word.title()} Band", "date": f"{day:{written}}", "time": f"{18 + number % 4}:15"})
    return rows


def items(rows, name="gig"):
    return "".join(
        f'<li class="{name}"><h3>{row["title"]}</h3><p class="day">{row["date"]}</p><p class="at">{row["time"]}</p></li>'
        for row in rows
    )


def tiles(rows):
    """Returns the same values in markup that shares nothing with the items."""
    return "".join(f"<div><b>{row['date']}</b> {row['time']} <a href='/t'>{row['title']}</a></div>" for row in rows)


def programme(rows, before="", after="", name="Ferry Hall"):
    listed = rows if isinstance(rows, str) else items(rows)
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{name}</title><body><h1>{name}</h1>'
        f'<main>{before}<ul class="gigs">{listed}</ul>{after}</main><footer>Write to us</footer></body></html>'
    )


def saved(html):
    return wb.Page(html, captured_at=TODAY)


def taught(page, rows, fields=GIGS, rules=None):
    """Returns the rules that two rows teach, as a rules file gives them back."""
    outcome = wb.correct(fields, [wb.Example(page, rows[:2], complete=False)], rules=rules)
    return wb.Ruleset.model_validate_json(outcome.rules.model_dump_json())


def kinds(rules, page, engine=None):
    page = saved(page) if isinstance(page, str) else page
    return [str(problem.kind) for problem in wb.extract(rules, page, engine).problems]
