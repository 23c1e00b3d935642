"""Invented data, and the small helpers that render it into pages and label it."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from html import escape
from itertools import groupby
from random import Random
from string import Formatter
from types import SimpleNamespace
from urllib.parse import urljoin

CAPTURED_AT = datetime(2026, 3, 2, 7, 30, tzinfo=UTC)
TODAY = CAPTURED_AT.date()  # A Monday.
EVENT_TYPES = {
    "title": "text",
    "date": "date",
    "time": "time",
    "link": "url",
    "venue": "text",
    "price": "money",
    "end_date": "date",
}


@dataclass(frozen=True)
class Layout:
    """A page, the fields it gives and plainly lacks, and its records in page order."""

    name: str
    html: str
    url: str
    captured_at: datetime
    fields: dict[str, str]
    absent: dict[str, str]
    rows: list[dict[str, str | None]]


def _lists(**by_language):
    return {language: text.split("|") for language, text in by_language.items()}


MONTHS = _lists(
    en="January|February|March|April|May|June|July|August|September|October|November|December",
    de="Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember",
    fr="janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre",
    es="enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre",
    nl="januari|februari|maart|april|mei|juni|juli|augustus|september|oktober|november|december",
    it="gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre",
)
WEEKDAYS = _lists(
    en="Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday",
    de="Montag|Dienstag|Mittwoch|Donnerstag|Freitag|Samstag|Sonntag",
    fr="lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche",
    es="lunes|martes|miércoles|jueves|viernes|sábado|domingo",
    nl="maandag|dinsdag|woensdag|donderdag|vrijdag|zaterdag|zondag",
    it="lunedì|martedì|mercoledì|giovedì|venerdì|sabato|domenica",
)
TITLES = _lists(
    en="The Salt Road|Marrow & Pine|An Evening with Odile Varga|Paper Lanterns|Low Tide|Nine Kinds of Rain|The Clockmaker's Niece|Hush|Room 214|Northern Wires|A Map of Small Disasters|Velvet Harbour|What the Heron Saw|Brass Orchard|Echoes: A Winter Story|Juniper Falls|The Last Ferry Home|Kite Season|Who Keeps the Bees?|Glasshouse|Tin Cathedral|Slow Comet|Letters to a Lighthouse|Foxglove|Two Left Boots",
    de="Die Salzstraße|Nachtfähre|Ein Sommer ohne Uhren|Der letzte Leuchtturm|Glas & Kupfer|Zimmer 214|Was der Reiher sah|Flüstern|Über den Dächern|Papierlaternen|Das Haus am Wehr|Nordlicht im Keller|Drei Schwestern und ein Kahn|Ebbe|Der Uhrmacher träumt|Wer hütet die Bienen?|Blechgarten|Fuchsjahre",
    fr="La Route du sel|Marée basse|L'Horloger distrait|Chambre 214|Les Lanternes de papier|Un été sans montre|Murmures|Le Dernier Bac|Ce que vit le héron|Verre et cuivre|La Maison de l'écluse|Comète lente|Lettres au phare|Qui garde les abeilles ?|Les Années renard|Sous les toits",
    es="La ruta de la sal|Marea baja|El relojero distraído|Habitación 214|Faroles de papel|Un verano sin relojes|Susurros|El último barco|Lo que vio la garza|Vidrio y cobre|La casa del molino|Cometa lento|Cartas al faro|Años de zorro",
    nl="De zoutweg|Laag water|De verstrooide klokkenmaker|Kamer 214|Papieren lantaarns|Een zomer zonder klok|Gefluister|De laatste pont|Wat de reiger zag|Glas & koper|Het huis bij de sluis|Trage komeet|Brieven aan de vuurtoren|Vossenjaren",
    it="La via del sale|Bassa marea|L'orologiaio distratto|Stanza 214|Lanterne di carta|Un'estate senza ore|Sussurri|L'ultimo traghetto|Quel che vide l'airone|Vetro e rame|La casa del mulino|Cometa lenta|Lettere al faro|Gli anni della volpe",
)
VENUES = _lists(
    en="Corn Exchange|The Old Foundry|St Brannock's Hall|Riverside Studio|Alder Park Pavilion",
    de="Großer Saal|Alte Gießerei|Stadthalle Erlbach|Kulturscheune|Bürgerhaus Nord",
    fr="Grande salle|La Fonderie|Espace des Aulnes|Halle aux grains|Théâtre du Pont",
    es="Teatro del Puente|La Fundición|Casa de Cultura|Auditorio Norte|Sala Alameda",
    nl="Grote Zaal|De Gieterij|Kleine Zaal|Elzenkerk|Het Pakhuis",
    it="Teatro del Ponte|La Fonderia|Sala Grande|Auditorium Nord|Palazzo degli Olmi",
)
BLURBS = _lists(
    en="Back by popular demand after last year's tour.|A warm, funny look at what we leave behind, and at who finds it.|All are welcome.|First seen in 2019 and now newly revised.|Please book early, as places are limited.",
    de="Nach dem Erfolg im Vorjahr wieder bei uns.|Eine leise, komische Geschichte über das Fortgehen.|Alle sind willkommen.",
    fr="De retour après une longue tournée.|Un récit drôle et tendre sur ce que l'on quitte.|Tout public.",
    es="Vuelve tras una larga gira.|Un relato tierno sobre lo que dejamos atrás.|Para todos los públicos.",
    nl="Terug na een lange tournee.|Een warm verhaal over wat we achterlaten.|Iedereen is welkom.",
    it="Torna dopo una lunga tournée.|Un racconto tenero su ciò che lasciamo.|Per tutti.",
)
MENUS = _lists(
    en="Home|About us|News|Visit|Support us|Contact|Accessibility|Privacy",
    de="Startseite|Über uns|Aktuelles|Anfahrt|Förderverein|Kontakt|Impressum|Datenschutz",
    fr="Accueil|À propos|Actualités|Infos pratiques|Partenaires|Contact|Mentions légales|Plan du site",
    es="Inicio|Quiénes somos|Noticias|Cómo llegar|Colabora|Contacto|Aviso legal|Privacidad",
    nl="Home|Over ons|Nieuws|Bezoek|Steun ons|Contact|Vacatures|Privacy",
    it="Home|Chi siamo|Notizie|Dove siamo|Sostienici|Contatti|Note legali|Privacy",
)
NEWS = _lists(
    en="Our new website is live|Volunteers wanted|Annual report published",
    de="Neue Website online|Ehrenamtliche gesucht|Jahresbericht erschienen",
    fr="Notre nouveau site|Appel aux bénévoles|Rapport annuel",
    es="Estrenamos web|Buscamos voluntarios|Memoria anual",
    nl="Nieuwe website|Vrijwilligers gezocht|Jaarverslag verschenen",
    it="Il nuovo sito|Cerchiamo volontari|Relazione annuale",
)
PEOPLE = [
    "Odile Varga",
    "Tomas Brekke",
    "Ines Okafor",
    "Ravi Lindqvist",
    "Maud Ferreira",
    "Kenji Albrecht",
    "Noor Castellan",
]
TOWNS = ["Alderwick", "Port Sallow", "Brannock", "East Marlby", "Tarnfield", "Wexcombe", "Hollin Bridge", "Durnsea"]


class Record(SimpleNamespace):
    """The values of one record, and anything else that its markup shows."""

    def but(self, **changes):
        """Return a copy with some values changed."""
        return Record(**{**vars(self), **changes})


class _Markup(Formatter):
    """Formats dates, times and amounts in one language, and escapes texts not marked `:raw`."""

    def __init__(self, language):
        self.language = language

    def format_field(self, value, spec):
        if value is None:
            return ""
        if isinstance(value, date | time):
            return re.sub("%.", lambda code: self._part(value, code[0]), spec) or value.isoformat()
        if spec == "raw":
            return value
        if spec == "comma":
            return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))
        return escape(format(value, spec), quote=False)

    def _part(self, value, code):
        """Return one strftime part, where %e, %n and %l are the unpadded day, month and hour."""
        match code:
            case "%A" | "%a" | "%2":
                return WEEKDAYS[self.language][value.weekday()][: {"%A": None, "%a": 3, "%2": 2}[code]]
            case "%B" | "%b":
                return MONTHS[self.language][value.month - 1][: 3 if code == "%b" else None]
            case "%e":
                return str(value.day)
            case "%o":
                return {1: "st", 21: "st", 31: "st", 2: "nd", 22: "nd", 3: "rd", 23: "rd"}.get(value.day, "th")
            case "%n":
                return str(value.month)
            case "%l":
                return str(value.hour % 12 or 12)
            case "%P":
                return "am" if value.hour < 12 else "pm"
            case "%p":
                return "AM" if value.hour < 12 else "PM"
        return value.strftime(code)


def fill(template, record, **more):
    """Return the template filled with the record's values."""
    values = {**vars(record), **more}
    return _Markup(values.get("language", "en")).vformat(template, (), values)


def each(records, template, between="\n"):
    """Return the template filled once for each record."""
    return between.join(fill(template, record, parity=("odd", "even")[n % 2]) for n, record in enumerate(records))


def groups(records, key):
    """Return the runs of records that share a value; the key `month` means that of their date."""
    return [
        list(run)
        for _, run in groupby(records, lambda record: record.date.month if key == "month" else getattr(record, key))
    ]


def nest(records, *levels, between="\n"):
    """Return nested markup: each level is a key and a template with `{inner}`, and the last is a record's template."""
    if len(levels) == 1:
        return each(records, levels[0], between)
    key, template = levels[0]
    template = template.replace("{inner}", "{inner:raw}")
    return "\n".join(
        fill(template, run[0], inner=nest(run, *levels[1:], between=between)) for run in groups(records, key)
    )


def day(offset):
    """Return the date that many days after the capture."""
    return TODAY + timedelta(days=offset)


def later(moment, minutes):
    """Return the time that many minutes later."""
    return (datetime.combine(TODAY, moment) + timedelta(minutes=minutes)).time()


def slug(text):
    """Return the text as a part of an address."""
    return re.sub("[^a-z0-9]+", "-", text.lower()).strip("-")


def events(
    rng,
    count,
    language="en",
    *,
    steps=(1, 2, 3, 6),
    first=1,
    hours=(18, 19, 20),
    titles=None,
    venues=None,
    path="/events/{slug}/",
):
    """Return events in order of date and time, each one of `steps` days after the last."""
    pool = titles or TITLES[language]
    names = rng.sample(pool, len(pool))
    moments = []
    for _ in range(count):
        moments.append((day(first), time(rng.choice(hours), rng.choice((0, 0, 15, 30, 30, 45)))))
        first += rng.choice(steps)
    made = []
    for n, (when, start) in enumerate(sorted(moments)):
        title = names[n % len(names)]
        event = Record(
            language=language,
            id=rng.randrange(10000, 99999),
            title=title,
            slug=slug(title),
            date=when,
            time=start,
            until=later(start, 90),
            doors=later(start, -60),
        )
        event.end_date = when + timedelta(days=rng.randrange(3, 60))
        event.venue = rng.choice(venues or VENUES[language])
        event.price = Decimal(rng.choice(("8", "12", "12.50", "15", "18", "22.50", "27", "35")))
        event.blurb, event.person, event.town = rng.choice(BLURBS[language]), rng.choice(PEOPLE), rng.choice(TOWNS)
        event.year, event.minutes = rng.randrange(1958, 2026), rng.randrange(82, 160)
        event.link = fill(path, event)
        made.append(event)
    return made


def showings(rng, films, days, language="en", *, most=2, by_day=False):
    """Return the showings of some films over some days, film by film or else day by day."""
    made = []
    for film in events(rng, films, language):
        for offset in sorted(rng.sample(range(days), rng.randint(max(1, days - 2), days))):
            for hour in sorted(rng.sample((11, 13, 16, 18, 21), rng.randint(1, most))):
                number = rng.randrange(100000, 999999)
                made.append(
                    film.but(
                        date=day(offset),
                        time=time(hour, rng.choice((0, 10, 30, 45))),
                        link=f"/booking/{number}",
                        venue=rng.choice(VENUES[language]),
                    )
                )
    made = made[:25]
    return sorted(made, key=lambda showing: showing.date) if by_day else made


def month_grid(records, cell, item, *, sunday_first=False):
    """Return the table rows of March 2026, with each day's records in its cell."""
    start = -1 if sunday_first else -7
    rows = []
    for week in range(start, 30, 7):
        cells = []
        for when in map(day, range(week, week + 7)):
            inner = each([record for record in records if record.date == when], item)
            cells.append(
                fill(cell, Record(date=when), inner=inner) if when.month == 3 else '<td class="other">&nbsp;</td>'
            )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join(rows)


def _page(rng, heading, body, language):
    """Return the body within one of four kinds of page furniture."""
    links = [f'<a href="/{slug(name)}/">{name}</a>' for name in MENUS[language]]
    menu = "".join(f'<li class="menu-item">{link}</li>' for link in links)
    news = "".join(
        f'<li><a href="/news/{slug(name)}/">{name}</a> <span class="post-date">{fill("{date:%e %B %Y}", Record(language=language, date=day(-9 - 11 * n)))}</span></li>'
        for n, name in enumerate(NEWS[language])
    )
    frames = [
        f'<header class="site-header"><nav><ul class="menu">{menu}</ul></nav></header><div class="site-content"><main><h1>{heading}</h1>{body}</main><aside class="widget-area"><h3>{MENUS[language][2]}</h3><ul>{news}</ul></aside></div><footer><p>© 2026</p>{" | ".join(links[5:])}</footer>',
        f'<div id="wrap"><div id="top"><ul id="nav">{menu}</ul></div><div id="left"><div class="box"><h4>{MENUS[language][2]}</h4><ul>{news}</ul></div></div><div id="content"><div class="crumbs">{links[0]} &gt; {heading}</div><h2>{heading}</h2>{body}</div><div id="bottom">Tel. 01632 960 418 · {links[5]}</div></div>',
        f'<div id="app"><div class="sticky top-0 z-50"><ul class="hidden lg:flex">{menu}</ul><ul class="lg:hidden">{menu}</ul></div><div class="mx-auto max-w-6xl"><div class="py-8"><h1 class="text-3xl">{heading}</h1></div><div>{body}</div></div><div class="grid grid-cols-3"><ul>{menu}</ul><ul>{news}</ul><form><input type="email" placeholder="E-mail"><button>OK</button></form></div></div>',
        f'<nav class="navbar"><ul class="navbar-nav">{menu}</ul></nav><div class="container"><div class="row"><div class="col-md-9"><h1>{heading}</h1>{body}</div><div class="col-md-3"><form action="/search"><input name="q"></form><ul class="list-unstyled">{news}</ul></div></div></div><footer class="footer"><ul>{menu}</ul><small>© 2009–2026</small></footer><div id="consent">Cookies <button>OK</button></div>',
    ]
    return f'<!DOCTYPE html>\n<html lang="{language}"><head><meta charset="utf-8"><title>{heading}</title><script>window.dataLayer=[];</script></head><body>{rng.choice(frames)}</body></html>'


def _label(value, kind, url):
    if value is None:
        return None
    if kind == "url":
        return urljoin(url, value)
    return value.strftime("%H:%M") if kind == "time" else str(value)


def layout(into, fields, heading=None, *, language="en", unsure=""):
    """Return a decorator that renders a layout function, seeded by its name, and adds it to a list.

    The function returns its markup and its records. A field is `name` or `name:type`. With no
    heading, the markup is the whole page. `unsure` names fields that are neither asked for nor
    plainly absent.
    """

    def add(render):
        name = render.__name__
        rng = Random(name)
        body, records = render(rng)
        url = f"https://www.{name.replace('_', '-')}.example/list/"
        types = {
            field: kind or EVENT_TYPES.get(field, "text")
            for field, _, kind in (part.partition(":") for part in fields.split())
        }
        absent = {
            field: EVENT_TYPES[field]
            for field in ("venue", "price", "time", "end_date", "link")
            if field not in types and field not in unsure.split()
        }
        rows = [
            {field: _label(getattr(record, field), kind, url) for field, kind in types.items()} for record in records
        ]
        html = _page(rng, heading, body, language) if heading else body
        into.append(Layout(name, html, url, CAPTURED_AT, types, absent, rows))
        return render

    return add
