"""Measures the precision and recall of a collection's merge, on real titles and made-up variations of them.

    python -m tests.benchmarks.merged_titles EXAM_FOLDER [-v] [--kinds]

Each pair is listed by two sources for one venue and one minute, so the title alone decides. Half the sites are held out,
and so are some kinds of variation: -v prints no pair of those. --kinds gives the counts of each kind.
"""

import html
import json
import random
import re
import sys
import unicodedata
import zlib
from collections import Counter, defaultdict
from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path

from workbench.app.collections.merging import Answers, Listing, merge

START = datetime(2027, 3, 5, 20, tzinfo=UTC)


def in_a_long_word(change):
    def vary(title, rng):
        words = list(re.finditer(r"[^\W\d_]{6,}", title))
        if not words:
            return title
        word = rng.choice(words)
        at = word.start() + rng.randrange(1, len(word[0]) - 2)
        return title[:at] + change(title[at : at + 2]) + title[at + 2 :]

    return vary


def one_of(*forms):
    return lambda title, rng: rng.choice(forms).format(title)


def both(first, second):
    return lambda title, rng: second(first(title, rng), rng)


def cased(title, rng):
    return rng.choice([str.upper, str.lower, str.title])(title)


def next_number(title, rng):
    return re.sub(r"\d+", lambda number: str(int(number[0]) + 1), title, count=1)


ONE_EVENT = {
    "case": cased,
    "punctuation": lambda title, rng: re.sub(r"[:,.!'’\"“”]", "", title).replace(" - ", " – "),
    "ampersand": lambda title, rng: title.replace(" & ", " and ") if " & " in title else title.replace(" and ", " & "),
    "accents": lambda title, rng: re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title)),
    "article": lambda title, rng: title[4:] if title.startswith("The ") else f"The {title}",
    "notice": one_of("CANCELLED: {}", "{} (sold out)", "{} - Postponed", "**SOLD OUT** {}"),
    "remark": one_of("{} (live)", "{} + support", "{} (15)", "{} - UK Tour 2027", "{} + Special Guests"),
    "billing": one_of("Weir Promotions presents: {}", "{} feat. Ada Moss", "An Evening with {}"),
    "typo": in_a_long_word(lambda two: two[1]),
    "subtitle": one_of("{}: The Farewell Show", "{} - Album Launch"),
}
ONE_EVENT_HELD_OUT = {
    "venue": one_of("{} at the Old Mill", "{} | Old Mill", "{} @ Old Mill", "Old Mill: {}"),
    "markup": lambda title, rng: html.escape(title).replace(" ", "&nbsp;", 1),
    "quotes": one_of("“{}”", "'{}'", "«{}»"),
    "cut": lambda title, rng: f"{title[:30]}…" if len(title) > 34 else title,
    "swapped letters": in_a_long_word(lambda two: two[::-1]),
    "wrong letter": in_a_long_word(lambda two: "x" + two[1]),
    "category": one_of("Music: {}", "Film: {}", "Public meeting - {}", "{} [Event]"),
    "date": one_of("{} - 5 March", "{} (Fri 5 Mar)", "{} 2027"),
    "two at once": both(cased, one_of("{} (Live) - SOLD OUT", "The {} (18+)")),
}
TWO_EVENTS = {
    "sequel": one_of("{} 2", "{} II", "{}: Part Two"),
    "next number": next_number,
    "side event": one_of("{}: Q&A", "{} Workshop", "Pre-show talk: {}", "{} Afterparty"),
    "format": one_of("{} (3D)", "{} (Subtitled)", "{} - Relaxed Screening"),
}
TWO_EVENTS_HELD_OUT = {
    "tribute": one_of("A Tribute to {}", "{} Jr.", "Not {}", "The Music of {}"),
    "audience": one_of("{} for Kids", "Junior {}", "{} (Beginners)", "{} - Under 12s"),
    "ticket": one_of("{} - VIP Upgrade", "Parking: {}", "{} + Dinner"),
    "plural": one_of("{}s"),
}


def outcome(one, other):
    sources = [[Listing(None, name, title, START, "Old Mill", name)] for name, title in (("a", one), ("b", other))]
    merged = merge(sources, Answers())
    return "merged" if len(merged.events) == 1 else "asked" if merged.questions else "apart"


def titles_by_site(exam):
    for file in sorted((exam / "data" / "programmes").glob("*/*.json")):
        titles = {row.get("title") for row in json.loads(file.read_text(encoding="utf-8")).get("rows", ())}
        yield file.parent.name, sorted(filter(None, titles))[:60]


def letters(title):
    return re.sub(r"\W", "", title.casefold())


def pairs_of(titles, rng):
    """Yields the kind of each pair, whether that kind is held out, whether they are one event, and the two titles."""
    kinds = (ONE_EVENT, False, True), (ONE_EVENT_HELD_OUT, True, True), (TWO_EVENTS, False, False), (TWO_EVENTS_HELD_OUT, True, False)  # fmt: skip
    for title in titles:
        for variations, is_held_out, is_one in kinds:
            for kind, vary in variations.items():
                if (other := vary(title, rng)) != title:
                    yield kind, is_held_out, is_one, title, other
    for title, other in combinations(titles, 2):
        if letters(title) != letters(other):
            yield "another title of the site", False, False, title, other


def main(exam, is_verbose):
    counts = defaultdict(Counter)
    for site, titles in titles_by_site(exam):
        sites = "held-out sites" if zlib.crc32(site.encode()) % 2 else "tuned sites"
        counts[sites, "titles"]["merged"] += len(titles)
        for kind, is_held_out, is_one, title, other in pairs_of(titles, random.Random(site)):
            found = outcome(title, other)
            kinds = "held-out kinds" if is_held_out else "tuned kinds"
            counts[sites, kinds, is_one][found] += 1
            counts[sites, kinds, is_one, kind][found] += 1
            is_wrong = found == ("apart" if is_one else "merged")
            if is_verbose and is_wrong and sites == "tuned sites" and not is_held_out:
                print(f"{found}: {title!r} and {other!r}")
    for sites in ("tuned sites", "held-out sites"):
        print(f"\n{sites}, {counts[sites, 'titles'].total():,} titles")
        for kinds in ("tuned kinds", "held-out kinds"):
            one, two = counts[sites, kinds, True], counts[sites, kinds, False]
            precision = one["merged"] / (one["merged"] + two["merged"])
            print(f"  {kinds}: precision {precision:.2%} ({two['merged']} false merges in {two.total():,} pairs, {two['asked']:,} asked),", end=" ")  # fmt: skip
            print(f"recall {one['merged'] / one.total():.1%} of {one.total():,}, with the questions {1 - one['apart'] / one.total():.1%}")  # fmt: skip
            for key, found in counts.items():
                if key[:2] == (sites, kinds) and len(key) == 4 and "--kinds" in sys.argv:
                    print(f"    {key[3]}: {dict(found)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "-v" in sys.argv)
