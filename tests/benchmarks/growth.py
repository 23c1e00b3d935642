"""How the cost of odd pages grows with their size: python -m tests.benchmarks.growth [CASE...]

Each page is made at one size and at four times it, and goes through guessing, teaching, extraction and healing. A job
whose CPU time grows over eightfold, and is not short, is marked with an exclamation mark.
"""

import signal
import sys
import time

import workbench as wb
from tests.sites import schema
from workbench.app.jobs import Job
from workbench.app.sources.first_rules import proposed_schema

ACTS = ["Moss Trio", "Heron Quartet", "Kestrel Brass", "Linden Duo", "Pine Choir", "Tide Tables"]
RECORDS = [{"title": act, "date": f"{n + 3} May 2027", "price": f"£{n + 11}.50"} for n, act in enumerate(ACTS)]
TYPES = {"title": "text", "date": "date", "price": "money"}
OLD = '<div class="show"{attributes}><h2>{title}</h2><p class="day">{date}</p><p class="cost">{price}</p>{inside}</div>'
NEW = "<section{attributes}><h3>{title}</h3><b>{price}</b> <i>{date}</i>{inside}</section>"
STYLED = "<style>.c{n} i{{display:none}}</style><p class=c{n}><i>x</i></p>"
EVENT = '<script type="application/ld+json">{{"@type":"Event","name":"{n}"}}</script>'
OBJECT = '{{"k{n}": "{word}"}},'
LONGEST_SECONDS = 20
SHORT_SECONDS = 0.3


def each(template, count):
    return "".join(template.format(n=n, word=ACTS[n % 6].split()[0].lower()) for n in range(count))


def nested(count):
    return {"before": "<div>" * count, "after": "</div>" * count}


# By name: the smaller size, and what a page of that size has before the records, in each of them, or after them.
CASES = {
    "deep page": (1200, nested),
    "deep page with texts": (600, lambda n: {"before": each("<div>{word} {n}", n)}),
    "deep rows": (300, lambda n: {"inside": "<span>" * n + "More" + "</span>" * n}),
    "deep tables": (150, lambda n: {"before": "<table><tr><td>" * n}),
    "deep lists": (300, lambda n: {"after": each("<ul><li>{word}</li><li>", n)}),
    "long paragraph": (100_000, lambda n: {"after": f"<p>{each('{word} and the ', n // 3)}</p>"}),
    "paragraph of figures": (5000, lambda n: {"after": f"<p>{each('{word} 3 May, 8pm, £{n}. ', n)}</p>"}),
    "long word": (200_000, lambda n: {"after": f"<p>{'a' * n}</p><p>{'7' * n}</p><p>{' ' * n}.</p>"}),
    "huge cells": (3000, lambda n: {"inside": f"<p>{each('{word} {n}, ', n)}</p>"}),
    "many lines": (2000, lambda n: {"after": f"<p>{each('{word} {n}<br>', n)}</p>"}),
    "wide rows": (250, lambda n: {"inside": each('<span class="c{n}">{word} {n}</span>', n)}),
    "wide table": (500, lambda n: {"after": f"<table><tr>{each('<th>H{n}', n)}{('<tr>' + each('<td>{n}', n)) * 4}"}),
    "many classes": (1000, lambda n: {"inside": f'<p class="{each("{word}-{n} ", n)}">More</p>'}),
    "many attributes": (1000, lambda n: {"attributes": each(' data-a{n}="{word}"', n)}),
    "many tiny lists": (350, lambda n: {"after": each("<ul class=l{n}><li>{word}<li>£{n}<li>4 May</ul>", n)}),
    "many tiny tables": (350, lambda n: {"after": each("<table><tr><th>{word}<td>£{n}<tr><td>4 May</table>", n)}),
    "many headings": (1000, lambda n: {"before": each("<h2>{word} {n}</h2><p>Text</p>", n)}),
    "many links": (2000, lambda n: {"after": each('<a href="/?page={n}">{n}</a> ', n)}),
    "many copies": (500, lambda n: {"after": "<div><u>Moss Trio</u> <u>3 May 2027</u> <u>£11.50</u></div>" * n}),
    "many styles": (1000, lambda n: {"after": each(STYLED, n)}),
    "many scripts": (1000, lambda n: {"after": each(EVENT, n)}),
    "long script": (5000, lambda n: {"after": f"<script>var a = [{each(OBJECT, n)}{{}}]</script>"}),
}


def page(template, records, before="", inside="", attributes="", after=""):
    rows = "".join(template.format(inside=inside, attributes=attributes, **record) for record in records)
    html = f"<!doctype html><html lang=en><title>Mill</title><body>{before}<main>{rows}</main>{after}</body></html>"
    return wb.Page(html, "https://mill.test/")


def jobs(layout, odd):
    """Yield each job with its name. Healing starts from the plain page, and meets the odd one in a new design."""
    records = RECORDS if layout == "listing" else RECORDS[:1]
    fields = schema(layout, **TYPES)
    plain, old, new = page(OLD, records), page(OLD, records, **odd), page(NEW, records, **odd)
    known = [wb.Example(plain, records)]
    rules = wb.correct(fields, known).rules
    if layout == "listing":
        yield "fields", lambda: proposed_schema([old], Job())
    yield "guess", lambda: wb.suggest(fields, [old])
    yield "teach", lambda: wb.correct(fields, [wb.Example(old, records[:2], complete=layout == "detail")])
    yield "extract", lambda: wb.extract(rules, old)
    yield "heal", lambda: wb.heal(rules, known, new)


def seconds(job):
    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_SECONDS)
    start = time.process_time()
    try:
        job()
    except TimeoutError:
        return float("inf")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def main(names):
    for name in names or CASES:
        size, make = CASES[name]
        for layout in ("listing", "detail"):
            figures = []
            for (job, small), (_, large) in zip(jobs(layout, make(size)), jobs(layout, make(4 * size)), strict=True):
                before, after = seconds(small), seconds(large)
                figures.append(f"{job} {before:.2f} to {after:.2f}{' !' * (after > max(8 * before, SHORT_SECONDS))}")
            print(f"{name:21}{layout:8}", ", ".join(figures), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
