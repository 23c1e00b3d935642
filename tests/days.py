"""A made-up fund and a made-up programme, day by day, as typed records and as pages."""

import random
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import count

import workbench as wb
from tests.sites import schema

START = date(2025, 3, 3)
FUND = schema(
    "listing", ticker={"key": True}, name="text", weight="percent", shares="number", value="money", as_of="date"
)
PROGRAMME = schema("listing", title="text", date="date", time="time", price="money")
WORDS = [
    "Amber",
    "Birch",
    "Cobalt",
    "Delta",
    "Ember",
    "Fern",
    "Granite",
    "Heron",
    "Indigo",
    "Juniper",
    "Kestrel",
    "Linden",
    "Moss",
    "Nettle",
    "Opal",
    "Pine",
]


def dollars(amount, currency="$"):
    return wb.Money(Decimal(amount), None, currency)


class Fund:
    """Prices move, money flows in and out, holdings are traded, split and renamed, and some days are holidays."""

    def __init__(self, seed=0, size=30, cash=0.0):
        self.rng = random.Random(seed)
        self.cash = cash  # the most of the fund that is not listed
        self.day = START
        self.numbers = count()
        self.holdings = [self.newcomer() for _ in range(size)]

    def newcomer(self):
        rng = self.rng
        ticker = "".join(
            rng.sample("BCDFGHJKLMNPRSTVWZ", 2) + [chr(65 + n) for n in divmod(next(self.numbers) % 676, 26)]
        )
        name = f"{ticker.title()} {rng.choice(WORDS)}"
        price = rng.uniform(15, 400)
        return {"ticker": ticker, "name": name, "price": price, "shares": int(rng.lognormvariate(16, 1) / price)}

    def move(self, market=1.0):
        self.day += timedelta(days=3 if self.day.weekday() == 4 else 1)
        for holding in self.holdings:
            holding["price"] *= market * self.rng.lognormvariate(0, 0.02)
        return self

    def trade(self, sold, bought):
        self.holdings = self.rng.sample(self.holdings, len(self.holdings) - sold)
        self.holdings += [self.newcomer() for _ in range(bought)]
        return self

    def resize(self, factor, holdings=None):
        for holding in holdings or self.holdings:
            holding["shares"] = max(1, int(holding["shares"] * factor))
        return self

    def rebalance(self):
        for holding in self.holdings:
            self.resize(self.rng.lognormvariate(16, 1) / holding["price"] / holding["shares"], [holding])
        return self

    def split(self, ratio):
        holding = self.rng.choice(self.holdings)
        holding["price"] /= ratio
        return self.resize(ratio, [holding])

    def next_day(self):
        rng = self.rng
        if rng.random() < 0.03:
            return self.records()
        self.move(0.85 if rng.random() < 0.02 else rng.gauss(1, 0.012))
        if rng.random() < 0.4:
            self.resize(rng.uniform(0.93, 1.08))
        if rng.random() < 0.2:
            traded = rng.randint(1, 3)
            self.trade(traded, max(0, traded + rng.randint(-1, 1)))
        if rng.random() < 0.02:
            self.trade(len(self.holdings) // 5, len(self.holdings) // 5).rebalance()
        if rng.random() < 0.02:
            self.split(rng.choice([2, 4, 10]))
        if rng.random() < 0.02:
            rng.choice(self.holdings)["price"] *= rng.choice([0.4, 1.7])
        if rng.random() < 0.02:
            rng.choice(self.holdings)["name"] += " Group"
        return self.records()

    def records(self):
        values = [round(holding["price"] * holding["shares"]) for holding in self.holdings]
        assets = sum(values) * (1 + self.rng.uniform(self.cash / 3, self.cash))
        records = []
        for holding, value in zip(self.holdings, values, strict=True):
            weight = Decimal(f"{100 * value / assets:.2f}")
            figures = {"weight": weight, "shares": Decimal(holding["shares"]), "value": dollars(value)}
            records.append({"ticker": holding["ticker"], "name": holding["name"], **figures, "as_of": self.day})
        return sorted(records, key=lambda record: -record["value"].amount)


class Programme:
    """Events pass, are announced in batches, put off, cancelled and repriced. Now and then a new season starts."""

    def __init__(self, seed=0):
        self.rng = random.Random(seed)
        self.day = START
        self.events = []
        self.announce(30)

    def announce(self, number, after=0):
        rng = self.rng
        for _ in range(number):
            title = "Open Stage" if rng.random() < 0.1 else " ".join(rng.sample(WORDS, 3))
            price = None if rng.random() < 0.1 else dollars(rng.choice([8, 12, 15, 20, 25, 45]))
            day = self.day + timedelta(days=after + rng.randint(1, 60))
            self.events.append({"title": title, "date": day, "time": time(rng.randint(18, 21)), "price": price})
        return self

    def new_season(self):
        self.events = []
        return self.announce(self.rng.randint(12, 70), after=30)

    def next_day(self):
        rng = self.rng
        self.day += timedelta(days=1)
        self.events = [event for event in self.events if event["date"] >= self.day]
        if len(self.events) < 4 or rng.random() < 0.01:
            self.new_season()
        if rng.random() < 0.1:
            self.announce(rng.choice([1, 1, 2, 3, 12]))
        if rng.random() < 0.05:
            self.events.remove(rng.choice(self.events))
        if rng.random() < 0.05:
            rng.choice(self.events)["date"] += timedelta(days=rng.randint(1, 40))
        if rng.random() < 0.1:
            rng.choice(self.events)["price"] = dollars(rng.choice([0, 10, 18, 30]))
        return self.records()

    def records(self):
        return sorted(map(dict, self.events), key=lambda event: (event["date"], event["time"]))


def _page(heading, columns, rows):
    head = "".join(f"<th>{column}</th>" for column in columns)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<!doctype html><html lang="en"><meta charset="utf-8">{heading}<table class="list"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></html>'


def fund_texts(record):
    value = record["value"]
    figures = f"{record['weight']}%", f"{record['shares']:,}", f"{value.currency}{value.amount:,}"
    return dict(zip(record, (record["ticker"], record["name"], *figures, record["as_of"].isoformat()), strict=True))


def fund_page(records):
    heading = f'<h1>Quay Fund</h1><p class="dated">Holdings as of <b>{records[0]["as_of"]:%d %B %Y}</b></p>'
    rows = [list(fund_texts(record).values())[:-1] for record in records]
    return _page(heading, ["Ticker", "Name", "Weight", "Shares", "Value"], rows)


def programme_texts(record):
    price = record["price"] and f"${record['price'].amount}"
    return record | {"date": f"{record['date']:%d %B %Y}", "time": f"{record['time']:%H:%M}", "price": price}


def programme_page(records):
    rows = [[text or "" for text in programme_texts(record).values()] for record in records]
    return _page("<h1>Quay Hall</h1>", ["Event", "Date", "Time", "Price"], rows)
