"""A made-up venue: a programme over several pages, with each price on the event's own page."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from tests.sites import schema

ACTS = """Moss Trio, Heron Quartet, Open Stage, Late Club, Print Fair, Pine Choir, Linden Duo, Salt Orchestra,
    Ember Band, Quay Singers, Night Owls, Fern Ensemble, Tide Readings, Brass Union"""


@dataclass
class Show:
    number: int
    title: str
    day: int
    price: int

    @property
    def path(self):
        return f"/shows/{self.number}"


def fields(follow=True, **more):
    link = {"type": "url", "follow": follow}
    return schema("listing", **{"title": {"required": True}, "date": "date", "price": "money", "link": link} | more)


def page(body, title="What's on | Pier Room"):
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title></head><body>'
        f'<nav><a href="/">Home</a> <a href="/visit">Visit</a></nav>{body}<footer>Pier Room</footer></body></html>'
    )


def cards(shows, pager):
    rows = "".join(
        f'<article class="show"><h2><a href="{show.path}">{show.title}</a></h2>'
        f'<p class="when">{show.day} March 2027</p></article>'
        for show in shows
    )
    return page(f'<main><h1>What is on</h1><div class="shows">{rows}</div><p class="pages">{pager}</p></main>')


def lines(shows, pager):
    rows = "".join(
        f'<li><span class="d">{show.day} March 2027</span> <a class="t" href="{show.path}">{show.title}</a></li>'
        for show in shows
    )
    return page(f'<section><ul id="agenda">{rows}</ul><div class="more">{pager}</div></section>')


def details(show):
    facts = (
        f'<dt>Date</dt><dd class="date">{show.day} March 2027</dd><dt>Price</dt><dd class="price">£{show.price}</dd>'
    )
    return page(f"<main><h1>{show.title}</h1><dl>{facts}</dl></main>", show.title)


def poster(show):
    return page(
        f'<div id="bill"><div class="a">{show.title}</div><section><b class="b">{show.day} March 2027</b>'
        f'<i class="c">£{show.price}</i></section></div>',
        "Pier Room",
    )


class Venue:
    """Each page is made when it is asked for, so a test changes the shows or the layouts and runs again."""

    def __init__(self, site, count=12, per_page=4):
        self.site = site
        self.url = f"{site.url}/whats-on"
        self.per_page = per_page
        titles = [title.strip() for title in ACTS.split(",")]
        self.shows = [Show(number, titles[number], 2 + 2 * number, 8 + 3 * number) for number in range(count)]
        self.list_layout = cards
        self.show_layout = details
        self.pager = lambda number: f'<a href="{self.path(number + 1)}">Next ›</a>'
        for number in range(1, 6):
            site.routes[self.path(number)] = lambda request, number=number: self.listed(number)
        for show in self.shows:
            site.routes[show.path] = lambda request, show=show: unless_known(request, self.show_layout(show))

    @staticmethod
    def path(number):
        return "/whats-on" if number == 1 else f"/whats-on?page={number}"

    def listed(self, number):
        shows = self.shows[(number - 1) * self.per_page : number * self.per_page]
        if not shows:
            return 404, {}, ""
        return self.list_layout(shows, self.pager(number) if shows[-1] != self.shows[-1] else "")

    def link(self, number):
        return f"{self.site.url}/shows/{number}"

    def add(self, cli, *options, follow=True, **more):
        Path("fields.json").write_text(fields(follow, **more).model_dump_json())
        return cli("add", "pier", self.url, "--schema", "fields.json", *options)

    def approved(self, cli, *options, follow=True, **more):
        """A source called pier, which has had one good run."""
        assert self.add(cli, *options, follow=follow, **more).code == 0
        assert cli("approve", "pier").code == 0
        ran = cli("run", "pier")
        assert ran.code == 0, ran.err
        return ran

    def expected(self, without=()):
        return [(s.title, f"2027-03-{s.day:02}", s.price) for s in self.shows if s.number not in without]


def unless_known(request, html):
    tag = f'"{hashlib.sha256(html.encode()).hexdigest()}"'
    request.was_known = request.headers.get("If-None-Match") == tag
    return (304, {}, "") if request.was_known else (200, {"ETag": tag}, html)


def shipped(ran):
    return [(line["title"], line["date"], line["price"] and int(line["price"]["amount"])) for line in ran.lines]


def titles(ran):
    return [line["title"] for line in ran.lines]


def last_run(cli):
    return json.loads(cli("status", "--json").out)[0]["last_run"]
