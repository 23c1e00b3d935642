"""What is doubted on a later day, with rules that were taught on an ordinary one."""

import pytest

import workbench as wb
from tests.sites import as_page, schema


def taught(fields, html, records, layout="listing"):
    example = wb.Example(as_page(html), records, complete=layout == "detail")
    return wb.correct(schema(layout, **fields), [example]).rules


def doubts(rules, html):
    return [(str(found.kind), found.field, found.row) for found in wb.extract(rules, as_page(html)).problems]


def table(*rows):
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><thead><tr><th>Ship</th><th>Crew</th><th>Fee</th></tr></thead><tbody>{body}</tbody></table>"


SHIPS = [("Morning Star", "12", "£40"), ("Grey Heron", "31", "£95"), ("Old Kiln", "7", "£18")]


@pytest.mark.parametrize(
    ("row", "wanted"),
    [
        (("Pride of the", "", ""), [("lone_text", None, 1), ("maybe_wrapped", "ship", 2)]),
        (("* In dry dock", "", ""), [("lone_text", None, 1)]),
        (("Low Sun", "4", ""), []),
    ],
)
def test_a_row_with_one_text_is_doubted(row, wanted):
    fields = {"ship": "text", "crew": "number", "fee": "money"}
    rules = taught(fields, table(*SHIPS), [dict(zip(fields, ship, strict=True)) for ship in SHIPS[:2]])
    assert doubts(rules, table(SHIPS[0], row, *SHIPS[1:])) == wanted


def lines(*texts):
    return "<ul>" + "".join(f"<li>{text}</li>" for text in texts) + "</ul>"


def test_a_value_that_runs_on_past_a_missing_sign_is_doubted():
    known = ["B12, Harbour dues", "C7, Mooring rights", "A40, Pilot fees"]
    records = [dict(zip(("code", "matter"), line.split(", "), strict=True)) for line in known[:2]]
    rules = taught({"code": "text", "matter": "text"}, lines(*known), records)
    assert ("runs_on", "code", 1) in doubts(rules, lines("D3, Slipway", "E15 Lock keeping"))
    assert not [found for found in doubts(rules, lines("D3, Slipway", "E15")) if found[0] == "runs_on"]


def test_a_row_with_its_own_time_does_not_take_the_one_said_for_all():
    def walks(*notes):
        rows = [f"<b>{day} May 2027</b> <span>{note}</span>" for day, note in enumerate(notes, 3)]
        return f"<p class=note>Walks set out at 10:00.</p>{lines(*rows)}"

    records = [{"date": f"{day} May 2027", "time": "10:00"} for day in (3, 4)]
    rules = taught({"date": "date", "time": "time"}, walks("Weir", "Quay", "Mill"), records)
    assert doubts(rules, walks("Weir, 10am", "Quay, 14:30", "Mill")) == [("own_value", "time", 1)]
    assert doubts(rules, walks("Weir, back 13:00", "Quay, back 14:30", "Mill")) == []


@pytest.mark.parametrize(
    ("known", "later", "is_doubted"),
    [
        ("From £9", "Booking fee £2", True),
        ("From £9", "From £9 £14", True),
        ("From £9", "£11", False),
        ("From <b>£9</b>", "From <b>£9</b> or £14 seated", True),
        ("From <b>£9</b>", "From <b>£9</b> <s>£14</s>", False),
    ],
)
def test_new_words_or_a_second_price_beside_a_price_are_doubted(known, later, is_doubted):
    event = "<h1>Salt</h1><p class=fee>{}</p>"
    rules = taught({"price": "money"}, event.format(known), [{"price": "£9"}], "detail")
    assert bool(doubts(rules, event.format(later))) == is_doubted


TITLES = ["The Salt Road to the North", "An Evening of Low Tides", "Songs from the Old Kiln"]


@pytest.mark.parametrize(
    ("titles", "doubted"),
    [
        (["Io", *TITLES], []),
        (["1492", *TITLES], []),
        (["Moss Trio | Heron Quartet", *TITLES], []),
        (["Moss Trio | 20:00", *TITLES], [0]),
        (["New", "New", "New"], [0, 1, 2]),
        ([f"{title} | Main hall" for title in TITLES], [0, 1, 2]),
    ],
)
def test_one_odd_title_ships_and_a_changed_column_does_not(titles, doubted):
    def programme(titles):
        return lines(*(f"<h3>{title}</h3><p>{day} May 2027</p>" for day, title in enumerate(titles, 3)))

    records = [{"title": title, "date": f"{day} May 2027"} for day, title in enumerate(TITLES[:2], 3)]
    rules = taught({"title": "text", "date": "date"}, programme(TITLES), records)
    assert [row for _, _, row in doubts(rules, programme(titles))] == doubted
