"""A made-up issuer, whose funds hold much the same stocks."""

import random
from datetime import date

TREES = [
    "Alder",
    "Birch",
    "Cedar",
    "Dogwood",
    "Elm",
    "Fir",
    "Gorse",
    "Hazel",
    "Ivy",
    "Juniper",
    "Koa",
    "Larch",
    "Maple",
    "Nutmeg",
    "Oak",
    "Pine",
]
MONDAY = date(2025, 3, 3)


def stocks(fund, day, rows=12):
    """Each fund has its own number of shares, and prices move by about 1% a day."""
    found = []
    for number in range(rows):
        tree = TREES[number % len(TREES)] + (f" {number // len(TREES)}" if number >= len(TREES) else "")
        shares = int(random.Random(f"{fund}{number}").uniform(8_000, 12_000) / (1 + number) ** 0.5)
        price = (30 + number % 40 * 7) * (1 + random.Random(f"{number}{day}").gauss(0, 0.01))
        found.append((tree[:3].upper() + tree.partition(" ")[2], f"{tree} Works", shares, shares * price))
    total = sum(value for *_, value in found)
    return [(*stock, 100 * stock[-1] / total) for stock in found]


def fund_file(fund, day, named=True, rows=12):
    head = f"Weir {fund} Fund\nFund Ticker,{fund}\n" if named else ""
    lines = [f"{t},{n},{v:.2f},{w:.4f},{s}\n" for t, n, s, v, w in stocks(fund, day, rows)]
    return f"{head}Holdings as of,{day}\n\nTicker,Name,Market Value,Weight (%),Shares\n{''.join(lines)}"


def redesigned_file(fund, day, renamed=False):
    rows = [(t[::-1], n[::-1].title(), *rest) if renamed else (t, n, *rest) for t, n, *rest in stocks(fund, day)]
    lines = [f"{n},{w:.4f}%,{t},{s},{v:.2f}\n" for t, n, s, v, w in rows]
    head = f"Fund Name:,Weir {fund} Fund\nTicker Symbol:,{fund}\nHoldings as of,{day:%d-%b-%Y}\n\n"
    return f"{head}Security,% of Net Assets,Symbol,Shares Held,Market Value\n{''.join(lines)}"


def bond_file(fund, day):
    lines = [
        f"{n} Note,9128{i:02d}AB{i % 10},{3 + i / 8:.3f},2031-0{1 + i % 9}-15,{s * 100},{v:.2f},{w:.4f}\n"
        for i, (_, n, s, v, w) in enumerate(stocks(fund, day))
    ]
    head = f"Weir {fund} Fund\nFund Ticker,{fund}\nHoldings as of,{day}\n\n"
    return f"{head}Name,CUSIP,Coupon (%),Maturity,Par Value,Market Value,Weight (%)\n{''.join(lines)}"


def index_page(funds, link="/files/{}.csv"):
    rows = "".join(
        f'<tr><td><a href="{link.format(fund)}">Weir {fund} Fund</a></td><td>0.{20 + number}%</td>'
        f'<td><a href="/sheets/{fund}.pdf">Fact sheet</a></td></tr>'
        for number, fund in enumerate(funds)
    )
    menu = '<nav><a href="/about">About</a> <a href="/news">News</a> <a href="/help">Help</a></nav>'
    table = f"<table><thead><tr><th>Fund</th><th>Fee</th><th>More</th></tr></thead><tbody>{rows}</tbody></table>"
    return f"<!doctype html><html lang=en><title>Our funds | Weir</title><body>{menu}<h1>Our funds</h1>{table}"


def cinema_page(town, films):
    rows = "".join(
        f'<li class="showing"><h3>{film}</h3><span class="day">{8 + number} March 2031</span> '
        f'<span class="time">{17 + number % 4}:30</span></li>'
        for number, film in enumerate(films)
    )
    return f"<!doctype html><html lang=en-GB><title>Lumen {town}</title><body><h1>Lumen {town}</h1><ul>{rows}</ul>"


class Issuer:
    """A site with a list of funds. Each fund's page shows its five largest holdings, and offers all as a file."""

    def __init__(self, site, funds):
        self.site, self.funds, self.url = site, funds, f"{site.url}/funds"

    def publish(self, day, make=fund_file):
        self.site.routes["/funds"] = index_page(self.funds, "/funds/{}")
        for fund in self.funds:
            rows = "".join(f"<tr><td>{t}<td>{n}<td>{w:.2f}%" for t, n, _, _, w in stocks(fund, day)[:5])
            table = f"<table><thead><tr><th>Ticker<th>Name<th>Weight</thead><tbody>{rows}</table>"
            link = f'<a href="/files/{fund}.csv">Download the holdings of {fund}</a>'
            self.site.routes[f"/funds/{fund}"] = f"<title>{fund}</title><h1>Weir {fund} Fund</h1>{table}{link}"
            self.site.routes[f"/files/{fund}.csv"] = (200, {"Content-Type": "text/csv"}, make(fund, day))
