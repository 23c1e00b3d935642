"""A made-up fund, and the ways in which a site may show it on a later day."""

import random
from datetime import date
from typing import NamedTuple

import workbench as wb
from tests.sites import schema

SCHEMA = schema("listing", ticker="text", name="text", weight="percent", value="money", as_of="date")
MONDAY, TUESDAY = date(2026, 12, 14), date(2026, 12, 15)


class Holding(NamedTuple):
    ticker: str
    name: str
    value: int
    last: int = 0
    weight: float = 0


COLUMNS = {
    "Ticker": lambda row: row.ticker,
    "Name": lambda row: row.name,
    "Weight": lambda row: f"{row.weight:.2f}%",
    "Value": lambda row: f"${row.value:,}",
}


def last_value(row):
    return f"${row.last:,}"


def _new(rng):
    ticker = "".join(rng.sample("ABCDEFGHKLMNPRSTUVWZ", 5))
    value = rng.randrange(200_000, 9_000_000)
    return Holding(ticker, f"{ticker.title()} {rng.choice(['Mills', 'Rail', 'Foods'])}", value, value)


def _weighed(rows):
    total = sum(row.value for row in rows)
    return sorted((row._replace(weight=100 * row.value / total) for row in rows), key=lambda row: -row.value)


def fund(count=16, seed=1):
    rng = random.Random(seed)
    return _weighed([_new(rng) for _ in range(count)])


def next_day(rows, market=1.0, traded=2, seed=2):
    rng = random.Random(seed)
    kept = rng.sample(rows, len(rows) - traded)
    moved = [row._replace(value=round(row.value * market * rng.uniform(0.97, 1.03)), last=row.value) for row in kept]
    return _weighed(moved + [_new(rng) for _ in range(traded)])


def table(rows, columns=COLUMNS):
    head = "".join(f"<th>{name}</th>" for name in columns)
    body = "".join("<tr>" + "".join(f"<td>{text(row)}</td>" for text in columns.values()) + "</tr>" for row in rows)
    return f'<table class="holdings"><tr>{head}</tr>{body}</table>'


def cards(rows, columns=COLUMNS):
    def card(row):
        return "".join(f"<p><small>{name}</small> <b>{text(row)}</b></p>" for name, text in columns.items())

    return "".join(f'<article class="card">{card(row)}</article>' for row in rows)


def bare(rows, columns=COLUMNS):
    """With no labels and no classes."""
    return "".join(
        "<div>" + "".join(f"<span>{text(row)}</span>" for text in columns.values()) + "</div>" for row in rows
    )


def loose(rows, columns=COLUMNS):
    """A record has no element of its own."""
    cells = [f'<p class="{name.lower()}">{text(row)}</p>' for row in rows for name, text in columns.items()]
    return f"<section>{''.join(cells)}</section>"


def lines(rows, columns=COLUMNS):
    return "<p>" + "<br>".join(" | ".join(text(row) for text in columns.values()) for row in rows) + "</p>"


def turned(rows, columns=COLUMNS):
    def line(name, text):
        return f"<tr><th>{name}</th>" + "".join(f"<td>{text(row)}</td>" for row in rows) + "</tr>"

    return "<table>" + "".join(line(name, text) for name, text in columns.items()) + "</table>"


def html(body, day=TUESDAY, nav=None, dated="Holdings as of"):
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><main><h1>Quay Fund</h1>'
        f'<p class="nav">NAV as of {nav or day:%b %d, %Y}</p><p class="when">{dated} {day:%b %d, %Y}</p>{body}</main>'
    )


def page(body, **options):
    return wb.Page(html(body, **options), "https://fund.example/holdings")


def texts(rows, day=TUESDAY):
    names = [field.name for field in SCHEMA.fields]
    cells = [[*(text(row) for text in COLUMNS.values()), f"{day:%b %d, %Y}"] for row in rows]
    return [dict(zip(names, row, strict=True)) for row in cells]
