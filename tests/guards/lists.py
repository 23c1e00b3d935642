"""Made-up lists with nothing in proportion and no sum, so that one guard alone stands between a fault and the output."""

import random

from tests.sites import schema

STOCK = schema("listing", code={"key": True}, name="text", units="number", value="money", as_of="date")
SHOWS = schema("listing", title="text", date="date", price="money")


def words(count, seed):
    """Returns different words, of which none is a part of another."""
    rng = random.Random(seed)
    return ["".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3)) for _ in range(count)]


def stock(count=20, seed=1):
    """Returns the rows of a list that has the same records every day."""
    rng = random.Random(seed)
    rows = []
    for code, name in zip(words(count, seed), words(count, -seed - 100), strict=True):
        units, value = rng.randrange(1_000, 9_000), rng.randrange(100_000, 900_000)
        rows.append(
            {"code": code.upper(), "name": f"{name.title()} Mills", "units": f"{units:,}", "value": f"${value:,}"}
        )
    return rows


def shows(count=20, seed=1, month="March"):
    """Returns the rows of a programme."""
    rows = []
    for number, word in enumerate(words(count, seed)):
        date = f"{number % 28 + 1} {month} 2027"
        rows.append({"title": f"{word.title()} Trio", "date": date, "price": f"${11 + number * 7 % 23}"})
    return rows


def scaled(rows, field, factor, only=None):
    """Returns the rows with a figure multiplied, in all of them or `only` in those with these numbers."""
    changed = [dict(row) for row in rows]
    for number in range(len(rows)) if only is None else only:
        text = rows[number][field]
        sign = "$" if text.startswith("$") else ""
        changed[number][field] = f"{sign}{round(int(text.lstrip('$').replace(',', '')) * factor):,}"
    return changed


def renamed(rows, count):
    """Returns the rows with other names in the last `count` of them."""
    names = [f"{word.title()} Mills" for word in words(count, 77)]
    return rows[:-count] + [row | {"name": name} for row, name in zip(rows[-count:], names, strict=True)]


def table(rows):
    head = "".join(f"<th>{name.title()}</th>" for name in rows[0])
    body = "".join("<tr>" + "".join(f"<td>{text or ''}</td>" for text in row.values()) + "</tr>" for row in rows)
    return f'<table class="list"><tr>{head}</tr>{body}</table>'


def cards(rows):
    html = ""
    for row in rows:
        facts = "".join(f'<p class="{name}">{text}</p>' for name, text in row.items() if text)
        html += f'<article class="card">{facts}</article>'
    return html


def html(body, day=None):
    """Returns a whole page, which says that it is as of that day of December 2026 if one is given."""
    dated = f'<p class="dated">As of {day} December 2026</p>' if day else ""
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><main><h1>Quay</h1>{dated}{body}</main></html>'
