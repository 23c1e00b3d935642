import random
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from workbench.app.collections.merging import Answers, Listing, merge

LONDON = ZoneInfo("Europe/London")
EIGHT = datetime(2027, 7, 5, 20, tzinfo=LONDON)


def listing(source, title="Moss Trio", start=EIGHT, venue="Old Mill", **more):
    return Listing(None, source, title, start, venue, more.pop("host", source), **more)


def outcome(*sources):
    merged = merge(sources, Answers())
    return "merged" if any(event[1:] for event in merged.events) else "asked" if merged.questions else "apart"


@pytest.mark.parametrize(
    ("one", "other", "wanted"),
    [
        ("Salt & Signal", "SALT AND SIGNAL (live) - Sold out", "merged"),
        ("L'Été à Paris", "Ete a Paris [12A]", "merged"),
        ("The Tempest", "Tempest, The", "merged"),
        ("Moss Trio", "Moss Trio at the Old Mill", "merged"),
        ("Moss Trio", "Weir presents: Moss Trio feat. Ada", "merged"),
        ("Heron Quartet", "Heron Qaurtet", "merged"),
        ("Tides: Part Two", "Tides - Part II", "merged"),
        ("The Ballad of the Weir and the Lantern Keeper", "The Ballad of the Weir and the Lantern K…", "merged"),
        ("Leeds - York", "York - Leeds", "asked"),
        ("Tides", "Tides 2", "asked"),
        ("Heron", "Herons", "asked"),
        ("Ada Larsen Trio", "Ada Larson Trio", "asked"),
        ("Tides (1979)", "Tides (2024)", "asked"),
        ("Tides (film)", "Tides (live)", "asked"),
        ("Suite in C", "Suite in C#", "asked"),
        ("Print Fair", "Print Fair: Tour", "asked"),
        ("Heat 1-12", "Heat 11-2", "asked"),
        ("Heat 1", "Heat 2", "apart"),
        ("Moss Trio", "Pine Choir", "apart"),
        ("?", "!", "apart"),
    ],
)
def test_titles(one, other, wanted):
    assert outcome([listing("a", one)], [listing("b", other)]) == wanted


@pytest.mark.parametrize(
    ("one", "other", "wanted"),
    [
        ({}, {"start": datetime.fromisoformat("2027-07-05T19:00Z")}, "merged"),
        ({}, {"start": datetime.fromisoformat("2027-07-05T20:00Z")}, "asked"),
        ({}, {"start": EIGHT.replace(tzinfo=None)}, "merged"),
        ({}, {"start": EIGHT.replace(hour=19)}, "asked"),
        ({}, {"start": EIGHT.replace(hour=17)}, "apart"),
        ({}, {"start": date(2027, 7, 5)}, "merged"),
        ({}, {"start": date(2027, 7, 5), "lasts_days": True}, "asked"),
        ({}, {"start": date(2027, 7, 6)}, "apart"),
        ({}, {"venue": "Studio 2, The Old Mill, 3 Weir Lane"}, "merged"),
        ({}, {"venue": "Old Mill Theatre"}, "asked"),
        ({}, {"venue": "Pier Room"}, "apart"),
        ({}, {"venue": "The Loft", "host": "Old Mill"}, "asked"),
        ({"venue": "Screen 1"}, {"venue": "Screen 1"}, "asked"),
        ({"venue": ""}, {"venue": ""}, "asked"),
        ({"venue": "Regal Leeds"}, {"venue": "Regal York"}, "apart"),
    ],
)
def test_starts_and_venues(one, other, wanted):
    assert outcome([listing("a", **one)], [listing("b", **other)]) == wanted
    assert outcome([listing("b", **other)], [listing("a", **one)]) == wanted


def test_listing_that_fits_two_events_joins_neither():
    showings = [listing("a"), listing("a", start=EIGHT.replace(hour=14))]
    assert outcome(showings, [listing("b", start=date(2027, 7, 5))]) == "asked"
    branches = [listing("a", venue="Regal, Leeds"), listing("a", "Tides", venue="Regal, York")]
    assert outcome(branches, [listing("b", venue="Regal")]) == "asked"


def test_third_listing_never_joins_two_that_differ():
    sources = [[listing("a", "Tides")], [listing("b", "Tides (1979)")], [listing("c", "Tides (2024)")]]
    assert [len(event) for event in merge(sources, Answers()).events] == [2, 1]


def test_one_answer_about_a_venue_settles_all_its_events():
    sources = [[listing(name, title, venue=venue) for title in ("Moss", "Pine")] for name, venue in (("a", "Old Mill"), ("b", "Old Mill Theatre"))]  # fmt: skip
    [question] = merge(sources, Answers()).questions
    same, apart = merge(sources, Answers(same=question.doubts)), merge(sources, Answers(apart=[question.id]))
    assert (question.count, len(same.events), len(apart.events), same.questions + apart.questions) == (2, 2, 4, [])


@pytest.mark.parametrize("seed", range(5))
def test_every_listing_is_in_one_event_and_no_event_has_a_source_twice(seed):
    rng = random.Random(seed)
    titles, venues = ["Tides", "Tides 2", "The Tides (live)", "Moss", ""], ["Old Mill", "Old Mill, Leeds", "Mill", ""]
    starts = [EIGHT, EIGHT.replace(hour=19), EIGHT.date(), EIGHT.replace(tzinfo=None), None]
    sources = [[listing(name, *map(rng.choice, (titles, starts, venues))) for _ in range(15)] for name in "abcd"]
    first = merge(sources, Answers())
    answered = merge(sources, Answers(same={doubt for question in first.questions for doubt in question.doubts}))
    for events in (first.events, answered.events):
        assert sorted(id(one) for event in events for one in event) == sorted(id(one) for own in sources for one in own)
        assert all(len({one.source for one in event}) == len(event) for event in events)
    assert len(answered.events) < len(first.events)
    asked = {question.id for question in first.questions}
    assert asked.isdisjoint(question.id for question in merge(sources, Answers(apart=asked)).questions)
