"""What common fields are called, and where sites publish them for machines."""

from __future__ import annotations

import re
from dataclasses import dataclass

from workbench.runtime.rules.reads import Cut, Read
from workbench.runtime.rules.schema import Field


@dataclass(frozen=True)
class Concept:
    names: tuple[str, ...]  # what an analyst calls the field
    labels: tuple[str, ...] = ()  # what a page calls it, in a label or a column header
    reads: tuple[Read, ...] = ()
    varies: bool = True  # the same text on every page is the site's, not the record's


def _json(*paths: str, cut: Cut | None = None) -> tuple[Read, ...]:
    return tuple(Read(json=path, cut=cut) for path in paths)


def _meta(*names: str) -> tuple[Read, ...]:
    return tuple(Read(css=f'meta[property="{name}"], meta[name="{name}"]', attr="content") for name in names)


def _item(name: str, cut: Cut | None = None) -> tuple[Read, ...]:
    css = f'[itemprop="{name}"]'
    return tuple(Read(css=css, attr=attr, cut=cut) for attr in ("content", "datetime", None))


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


_THINGS = ("Event", "Product", "Recipe", "Article", "BlogPosting", "JobPosting", "Book", "Movie")
_DAY, _CLOCK = Cut(find="date"), Cut(after="T", find="time")
_TICKET_WORDS = _words("Buy tickets, Get tickets, Book tickets, Book now, Tickets, Karten, Billets, Entradas")

CONCEPTS = (
    Concept(
        _words("title, name, headline, product, event"),
        _words("title, name, company, holding, security, stock, description, event, product, titel"),
        (*_json(*(f"{kind}.{key}" for kind in _THINGS for key in ("headline", "name"))), Read(css="h1")),
    ),
    Concept(
        _words("description, summary, about"),
        (),
        (*_json(*(f"{kind}.description" for kind in _THINGS)), *_item("description")),
    ),
    Concept(_words("body, text, content"), (), (*_json("Article.articleBody"), *_item("articleBody"))),
    Concept(
        _words("date, day, start date"),
        _words("date, when, datum, termin, fecha, data"),
        (*_json("Event.startDate", cut=_DAY), *_item("startDate", _DAY), Read(css="time", attr="datetime", cut=_DAY)),
    ),
    Concept(_words("start, starts, when, date time"), _words("when, start"), _json("Event.startDate")),
    Concept(
        _words("time, start time"),
        _words("time, start, starts, start time, show, beginn, uhrzeit, heure, hora"),
        (*_json("Event.startDate", cut=_CLOCK), *_item("startDate", _CLOCK)),
        varies=False,
    ),
    Concept(
        _words("published, date published, posted"),
        _words("published, posted"),
        (*_json(*(f"{kind}.datePublished" for kind in _THINGS)), *_meta("article:published_time")),
    ),
    Concept(
        _words("price, cost"),
        _words("price, cost, admission, preis, eintritt, prix, precio"),
        (*_json("Product.offers.price", "Event.offers.price"), *_item("price"), *_meta("product:price:amount")),
        varies=False,
    ),
    Concept(
        _words("image, photo, picture, poster"),
        (),
        (*_json(*(f"{kind}.image.url" for kind in _THINGS)), *_meta("og:image", "twitter:image")),
    ),
    Concept(
        _words("venue, location, place"),
        _words("venue, location, where, ort, veranstaltungsort, lieu, lugar"),
        _json("Event.location.name"),
        varies=False,
    ),
    Concept(
        _words("ticket link, ticket url, ticket, tickets"),
        (),
        (*(Read(css="a", with_text=text, attr="href") for text in _TICKET_WORDS), *_json("Event.offers.url")),
    ),
    Concept(
        _words("author, by, byline"),
        _words("author, by, autor, auteur"),
        (*_json(*(f"{kind}.author.name" for kind in _THINGS)), *_meta("author")),
        varies=False,
    ),
    Concept(_words("brand, manufacturer"), _words("brand, marke, marque"), _json("Product.brand.name"), varies=False),
    Concept(_words("sku"), _words("sku, item number, article number"), (*_json("Product.sku"), *_item("sku"))),
    Concept(_words("company, holding, security"), _words("company, name, holding, security, stock")),
    Concept(_words("ticker, symbol"), _words("ticker, symbol, code, stock")),
    Concept(_words("weight"), _words("weight, weighting, portfolio, net assets, allocation, gewicht")),
    Concept(_words("market value, value"), _words("market value, value, marktwert")),
)


def concept_of(field: Field) -> Concept:
    """A field's own name is always a label to look for."""
    name = " ".join(re.findall(r"[^\W_]+", field.name.casefold()))
    known = next((concept for concept in CONCEPTS if name in concept.names), Concept((), varies=False))
    return Concept(known.names, (name, *known.labels), known.reads, known.varies)
