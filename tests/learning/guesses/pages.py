"""Made-up pages with the clutter of real ones."""

from datetime import datetime

import workbench as wb

MENU = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in ("Home", "Visit", "Hire", "Shop", "Press", "Jobs"))
SHOWS = [
    ("Moss Trio", "Fern", 5, "19:00", "20:00", 12),
    ("Reed Choir", "Sedge", 6, "18:30", "19:30", 15),
    ("Low Tide", "Shingle", 12, "19:00", "20:15", 9),
    ("Kiln Songs", "Ember", 13, "20:00", "21:00", 22),
    ("Night Ferry", "Gull", 19, "19:30", "20:30", 18),
]
FUND = [
    ("ALDR", "Alder Robotics", "41.5", "2.1", "4,150,000", "12,000"),
    ("BRCH", "Birch Foods", "28.0", "14.0", "2,800,000", "90,500"),
    ("CEDR", "Cedar Rail", "17.5", "3.3", "1,750,000", "7,250"),
    ("DMSN", "Damson Labs", "8.0", "9.6", "800,000", "31,000"),
    ("ELMW", "Elm Water", "5.0", "1.2", "500,000", "2,400"),
]


def page(body, title="Pier Room", lang="en", head="", path=""):
    html = (
        f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head><body>'
        f"<header><a class=logo href=/>Pier Room</a><nav><ul>{MENU}</ul></nav></header><main>{body}</main>"
        "<footer><p>Box office: 10:00 to 18:00</p><p>Updated 2 January 2027</p></footer>"
    )
    return wb.Page(html, url=f"https://pier.example/{path}", captured_at=datetime(2027, 2, 1))


def slug(title):
    return title.lower().replace(" ", "-")


def card(title, support, day, doors, start, price):
    return (
        f'<div class="card"><span class="genre">Folk</span><h3><a href="/e/{slug(title)}">{title}</a></h3>'
        f'<p class="support">with {support}</p><p>{day} March 2027</p><p>Doors {doors} / Show {start}</p>'
        f'<p>Booking fee £1.50</p><p>Tickets £{price}</p><a href="https://till.example/{day}">Buy tickets</a></div>'
    )


def programme(shows=SHOWS):
    return "<h1>What's on</h1><div class=grid>" + "".join(card(*show) for show in shows) + "</div>"


def event(title, support, day, doors, start, price, badge=""):
    others = "".join(f"<li><h4>{show[0]}</h4><p>{show[2]} March 2027</p><p>£{show[5]}</p></li>" for show in SHOWS)
    body = (
        f'<p class="kicker">Folk</p><h1>{title}</h1>{badge}<h2 class="subtitle">with {support}</h2>'
        f"<p>Date: {day} March 2027<br>Doors: {doors}<br>Start: {start}</p><p>Booking fee: £1.50</p>"
        f'<p>Price: <del>£{price + 5}</del> <b>£{price}</b></p><a href="https://till.example/{day}">Book now</a>'
        f'<div class="copy"><p>{title} come back to the coast with an evening of new songs and some of the old ones.</p>'
        f"<p>{support} open the night, and the bar stays open until the last train has left the station.</p></div>"
        f'<section class="related"><h2>More events</h2><ul>{others}</ul></section>'
    )
    return page(body, f"{title} | Pier Room", path=f"e/{slug(title)}")


def table(headers, rows, cell="th"):
    lines = ["<tr>" + "".join(f"<{cell}>{text}</{cell}>" for text in headers) + "</tr>"]
    lines += ["<tr>" + "".join(f"<td>{text}</td>" for text in row) + "</tr>" for row in rows]
    return f"<table>{''.join(lines)}</table>"


def fund(
    headers=("Ticker", "Holding", "YTD return", "% of net assets", "Market value", "Shares"), rows=FUND, cell="th"
):
    cells = [
        (code, name, f"{gain}%", f"{weight}%", f"${value}", held) for code, name, weight, gain, value, held in rows
    ]
    top = "<h1>Harbour Fund</h1><p>Inception: 4 May 2011</p><p>Holdings as of 29 January 2027</p>"
    return top + table(headers, cells, cell)


def column(result, name):
    return [texts[name] for texts in result.texts]
