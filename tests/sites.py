"""Small made-up sites for the tests."""

import workbench as wb

EVENTS = [
    ("Jazz Night", "$25", "Old Mill"),
    ("Folk Club", "$18", "Dock Hall"),
    ("Organ Hour", "$9.50", "St Anne"),
    ("Salsa Social", "$12", "Pier Four"),
    ("Poetry Slam", "$7", "Corn Exchange"),
]
FUND = [
    ("ALDR", "Alder Robotics", "30.5%", "$3,050,000"),
    ("BRKW", "Brookwater", "25.0%", "$2,500,000"),
    ("CNDL", "Candlewick", "20.0%", "$2,000,000"),
    ("DUNE.B", "Dune Freight", "14.5%", "$1,450,000"),
    ("ELMS", "Elmstead", "10.0%", "$1,000,000"),
]
FUND_FIELDS = ("ticker", "name", "weight", "market_value")


def schema(layout="detail", **fields):
    """Each field is a type, or a dict of its settings."""
    specs = [{"name": name, **({"type": spec} if isinstance(spec, str) else spec)} for name, spec in fields.items()]
    return wb.Schema.model_validate({"layout": layout, "fields": specs})


EVENT_SCHEMA = schema(title="text", price="money", venue="text")


def teach(fields, *lessons, pages=(), **options):
    """Rules from (html, record or records) pairs. The correction must pass."""
    examples = [
        wb.Example(as_page(html), given if isinstance(given, list) else [given], **options) for html, given in lessons
    ]
    outcome = wb.correct(fields, examples, pages=[as_page(html) for html in pages])
    assert outcome.mismatches == []
    return outcome.rules


def as_page(html):
    return html if isinstance(html, wb.Page) else wb.Page(html, url="https://site.example/page")


def read(rules, html):
    return wb.extract(rules, as_page(html))


def values(event):
    return dict(zip(("title", "price", "venue"), event, strict=True))


def classic(title, price, venue):
    return (
        '<!doctype html><meta charset="utf-8"><nav class="menu"><a href="/">Home</a></nav>'
        f'<main class="event"><h1 class="name">{title}</h1><p class="buy">From <span class="price">{price}</span></p>'
        f'<table class="info"><tr><th>Ages</th><td>All</td></tr><tr><th>Venue</th><td>{venue}</td></tr></table></main>'
        '<aside class="also"><span class="price">$3</span></aside>'
    )


def modern(title, price, venue):
    return (
        '<!doctype html><meta charset="utf-8"><div id="app"><article class="show">'
        f'<header><h2 class="headline">{title}</h2></header><ul class="facts"><li class="hall">{venue}</li>'
        f'<li><b class="fee">{price}</b></li></ul></article></div>'
    )


def table(rows=FUND):
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    head = "<tr><th>Ticker</th><th>Name</th><th>Weight</th><th>Market value</th></tr>"
    return f'<!doctype html><meta charset="utf-8"><h1>Fund</h1><table class="holdings">{head}{body}</table>'


def cards(rows=FUND):
    body = "".join(f'<div class="card"><i>{v}</i><h3>{n}</h3><em>{w}</em><b>{t}</b></div>' for t, n, w, v in rows)
    return f'<!doctype html><meta charset="utf-8"><h1>Fund</h1><section class="grid">{body}</section>'


def holdings(rows=FUND):
    return [dict(zip(FUND_FIELDS, row, strict=True)) for row in rows]


def write_events(folder, layout=classic, events=EVENTS):
    folder.mkdir(exist_ok=True)
    for number, event in enumerate(events):
        (folder / f"e{number}.html").write_text(layout(*event), encoding="utf-8")
    return str(folder)


def feed(*items):
    body = "".join(f"<item>{item}</item>" for item in items)
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Port news</title>{body}</channel></rss>'


def write_start_and_doors(folder):
    """A schema with one time, a page with only a start, and a page with doors too. Returns the pages' names."""
    terms = {"a.html": {"Start": "20:00"}, "b.html": {"End": "23:00", "Doors": "18:30", "Start": "19:30"}}
    for name, times in terms.items():
        pairs = "".join(f"<dt>{label}</dt><dd>{time}</dd>" for label, time in times.items())
        (folder / name).write_text(f"<h1>{name}</h1><dl>{pairs}</dl>")
    (folder / "schema.json").write_text('{"layout": "detail", "fields": [{"name": "time", "type": "time"}]}')
    return list(terms)
