"""A value is what it means to a careful reader, who takes in what stands around it."""

from datetime import UTC, datetime

import pytest

import workbench as wb
from tests.learning.pages import (
    assert_reads,
    assert_right_or_doubted,
    cells,
    each,
    from_details,
    from_two_rows,
    page,
    rows_of,
    taught,
)

ACTS = ["Low Tide", "Fen Choir", "Copper Owl", "Ivo Marsh", "Sea Holly", "Wren Sisters"]
CARD = '<article class="gig"><h3><a href="/e">{}</a></h3><p class="when">{}</p></article>'


def programme(texts, before="", **options):
    return page(f'{before}<div class="gigs">{each(CARD, zip(ACTS, texts, strict=False))}</div>', **options)


def with_acts(values):
    return [(act, *value) for act, value in zip(ACTS, values, strict=False)]


def assert_means(types, meanings, **options):
    """`meanings` holds the typed values of each text."""
    fields = {"act": "text"} | {f"value{number}": name for number, name in enumerate(types)}
    return from_two_rows(fields, programme(meanings, **options), with_acts(meanings.values()))


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en-GB", ["3–6 Feb 2027", "26 Feb – 2 Mar 2027", "Tue 9 to Sat 13 March 2027", "30 Dec 2027 – 2 Jan 2028"]),
        ("en-US", ["Feb 3-6, 2027", "Feb. 26 - Mar. 2, 2027", "March 9 through 13, 2027", "Dec 30 - Jan 2, 2028"]),
        ("de", ["3.–6. Februar 2027", "26.02.–02.03.2027", "9. bis 13. März 2027", "30.12.2027 - 02.01.2028"]),
        (
            "fr",
            [
                "du 3 au 6 février 2027",
                "du 26 février au 2 mars 2027",
                "9-13 mars 2027",
                "du 30 déc. 2027 au 2 janv. 2028",
            ],
        ),
    ],
)
def test_range_of_dates_gives_its_start_and_its_end(language, texts):
    days = [("2027-02-03", "2027-02-06"), ("2027-02-26", "2027-03-02"), ("2027-03-09", "2027-03-13"), ("2027-12-30", "2028-01-02")]  # fmt: skip
    assert_means(["date", "date"], dict(zip(texts, days, strict=True)), language=language)


def test_range_that_first_comes_after_the_typed_rows_gives_its_start():
    days = {
        "Wed 3 Feb": "2027-02-03",
        "Fri 26 Feb": "2027-02-26",
        "9–13 Mar": "2027-03-09",
        "30 Mar – 2 Apr": "2027-03-30",
    }
    assert_means(["date"], {text: (day,) for text, day in days.items()})


def test_range_of_times_shares_its_day_period():
    times = {"6–9pm": ("18:00", "21:00"), "7.30-10.15pm": ("19:30", "22:15"), "11–1pm": ("11:00", "13:00"), "10pm – 2am": ("22:00", "02:00"), "noon–3pm": ("12:00", "15:00")}  # fmt: skip
    assert_means(["time", "time"], times)


def test_range_of_amounts_gives_the_end_that_the_answer_shows():
    assert_means(["money", "money"], {"£12–£30": ("12", "30"), "£8 - 15": ("8", "15"), "£22.50 to £45": ("22.5", "45")})


def test_showings_expand_to_a_record_each():
    saved = programme(["14:00, 17:15, 20:30", "11:00 / 18:45", "19:00"])
    fields = {"act": "text", "time": {"type": "time", "many": True, "expand": True}}
    rules = taught(fields, (saved, [("Low Tide", ["14:00", "17:15", "20:30"]), ("Fen Choir", ["11:00", "18:45"])]))
    times = [("Low Tide", "14:00"), ("Low Tide", "17:15"), ("Low Tide", "20:30"), ("Fen Choir", "11:00"), ("Fen Choir", "18:45"), ("Copper Owl", "19:00")]  # fmt: skip
    assert_reads(rules, saved, times)


def test_list_of_days_shares_its_month():
    saved = programme(["3, 4 & 6 March 2027", "12 and 19 March 2027", "30 March, 1, 2 April 2027"])
    days = [["2027-03-03", "2027-03-04", "2027-03-06"], ["2027-03-12", "2027-03-19"], ["2027-03-30", "2027-04-01", "2027-04-02"]]  # fmt: skip
    from_two_rows({"act": "text", "days": {"type": "date", "many": True}}, saved, with_acts(zip(days)))


def test_year_comes_from_the_order_of_a_season_that_runs_past_twelve_months():
    days = {"22 January": "2027-01-22", "14 May": "2027-05-14", "9 October": "2027-10-09", "18 December": "2027-12-18", "29 January": "2028-01-29", "4 March": "2028-03-04"}  # fmt: skip
    assert_means(["date"], {text: (day,) for text, day in days.items()})


def test_year_comes_from_a_heading_before_the_capture_time():
    texts = ["2 March", "9 June", "30 November"]
    rules = assert_means(["date"], dict(zip(texts, [("2024-03-02",), ("2024-06-09",), ("2024-11-30",)], strict=True)), before="<h2>Archive 2024</h2>")  # fmt: skip
    assert_reads(rules, programme(texts, "<h2>Archive 2025</h2>"), with_acts([("2025-03-02",), ("2025-06-09",), ("2025-11-30",)]))  # fmt: skip


def test_year_comes_from_the_weekday():
    days = {"Sat 19 Dec": "2026-12-19", "Fri 8 Jan": "2027-01-08", "Sun 10 Oct": "2027-10-10"}
    assert_means(["date"], {text: (day,) for text, day in days.items()}, captured_at=datetime(2027, 6, 1, tzinfo=UTC))


def test_year_comes_from_a_twin_for_machines():
    days = {"4 May": "2029-05-04", "1 June": "2027-06-01", "7 April": "2028-04-07"}
    assert_means(["date"], {f'<time datetime="{day}">{text}</time>': (day,) for text, day in days.items()})


def test_rules_that_were_taught_in_january_cross_the_new_year():
    rules = assert_means(["date"], {"22 Jan": ("2027-01-22",), "5 Feb": ("2027-02-05",), "12 Mar": ("2027-03-12",)})
    later = programme(["17 Dec", "31 Dec", "14 Jan"], captured_at=datetime(2027, 12, 20, tzinfo=UTC))
    assert_reads(rules, later, with_acts([("2027-12-17",), ("2027-12-31",), ("2028-01-14",)]))


def test_day_is_put_together_with_the_month_above_it():
    row = '<div class="row"><div class="day"><b>{}</b> <i>{}</i></div><div class="what">{}</div></div>'
    html = (
        f"<h2>Oktober 2027</h2>{each(row, [(2, 'Sa', ACTS[0]), (29, 'Fr', ACTS[1])])}"
        f"<h2>November 2027</h2>{each(row, [(2, 'Di', ACTS[2])])}<h2>Januar 2028</h2>{each(row, [(15, 'Sa', ACTS[3])])}"
    )
    days = ["2027-10-02", "2027-10-29", "2027-11-02", "2028-01-15"]
    from_two_rows({"act": "text", "date": "date"}, page(html, language="de"), with_acts(zip(days)))


def test_day_and_month_in_elements_of_their_own():
    leaf = '<span class="m">{}</span><span class="d">{}</span><span class="w">{}</span>'
    days = {("Feb", "05", "Fri"): "2027-02-05", ("Feb", "20", "Sat"): "2027-02-20", ("Mar", "03", "Wed"): "2027-03-03"}
    assert_means(["date"], {leaf.format(*parts): (day,) for parts, day in days.items()})


def test_day_heading_and_a_rows_time_are_one_datetime():
    row = '<li><span class="at">{}</span> <a href="/f">{}</a> <span class="runs">95 min</span></li>'
    html = (
        f"<section><h2>Friday 5 February</h2><ul>{each(row, [('2.15pm', ACTS[0]), ('8pm', ACTS[1])])}</ul></section>"
        f"<section><h2>Saturday 6 February</h2><ul>{each(row, [('11am', ACTS[2]), ('8pm', ACTS[3])])}</ul></section>"
    )
    starts = ["2027-02-05T14:15", "2027-02-05T20:00", "2027-02-06T11:00", "2027-02-06T20:00"]
    from_two_rows({"act": "text", "start": "datetime"}, page(html), with_acts(zip(starts)))


NAMES = ["Quill Paper", "Marram Foods", "Eider Marine", "Sedge Power"]


def figures(texts, note="", header="<th>Change</th>"):
    rows = each("<tr><td>{}</td><td>{}</td></tr>", zip(NAMES, texts, strict=False))
    return page(f"<h2>Results</h2>{note}<table><tr><th>Company</th>{header}</tr>{rows}</table>", language="en-US")


def named(*amounts):
    return list(zip(NAMES, amounts, strict=False))


@pytest.mark.parametrize(
    "texts",
    [
        ['<span class="n">4,210</span>', '<span class="n">385</span>', '(<span class="n">7,064</span>)', '<span class="n">12</span>'],
        ["4,210</td><td>", "385</td><td>", "(7,064</td><td>)", "12</td><td>"],
    ],
    ids=["brackets", "bracket in the next cell"],
)  # fmt: skip
def test_brackets_outside_the_element(texts):
    from_two_rows({"name": "text", "change": "number"}, figures(texts), named("4210", "385", "-7064", "12"))


def test_sign_that_only_an_icon_gives_is_never_lost_silently():
    text = '<i class="icon icon-arrow-{}"></i><span>{}%</span>'
    saved = figures([text.format("up", "1.4"), text.format("up", "0.3"), text.format("down", "2.2")])
    rules = taught({"name": "text", "change": "percent"}, (saved, named("1.4", "0.3")))
    assert_right_or_doubted(rules, saved, named("1.4", "0.3", "-2.2"))


def test_scale_is_taught_by_the_true_amount_and_follows_the_note():
    texts, note = ["$4,210", "385", "7,064"], "<p><i>(Dollars in {}, except per share data)</i></p>"
    rules = from_two_rows({"name": "text", "sales": "money"}, figures(texts, note.format("thousands")), named("4210000", "385000", "7064000"))  # fmt: skip
    assert_right_or_doubted(
        rules, figures(texts, note.format("millions")), named("4210000000", "385000000", "7064000000")
    )
    assert_right_or_doubted(rules, figures(texts), named("4210", "385", "7064"))


def test_scale_in_a_columns_header():
    texts = ["4.2", "38.5", "706.4"]
    rules = from_two_rows({"name": "text", "sales": "money"}, figures(texts, header="<th>Sales ($m)</th>"), named("4200000", "38500000", "706400000"))  # fmt: skip
    assert_right_or_doubted(rules, figures(texts, header="<th>Sales ($bn)</th>"), named("4200000000", "38500000000", "706400000000"))  # fmt: skip


def test_count_in_brackets_is_not_negative():
    cases = [
        (page(f'<h1>Gala</h1><a class="reviews">Reviews <span>({count})</span></a>'), (count,))
        for count in ("64", "7", "310")
    ]
    from_details({"reviews": "number"}, *cases)


@pytest.mark.parametrize(("kind", "texts", "values"), [
    ("percent", ["1.4%", "0.3%", "--", "2.2%"], ["1.4", "0.3", None, "2.2"]),
    ("money", ["$14", "$3", "n/a", "$22"], ["14", "3", None, "22"]),
    ("date", ["May 4, 2027", "May 9, 2027", "TBA", "June 1, 2027"], ["2027-05-04", "2027-05-09", None, "2027-06-01"]),
])  # fmt: skip
def test_placeholder_is_no_value_but_a_column_of_them_is_a_problem(kind, texts, values):
    rules = from_two_rows({"name": "text", "value": kind}, figures(texts), named(*values))
    assert {problem.field for problem in wb.extract(rules, figures([texts[2]] * 4)).problems} == {"value"}


def test_zone_is_kept():
    rules = assert_means(
        ["datetime"], {"5 March 2027 19:00": ("2027-03-05T19:00",), "6 March 2027 20:00": ("2027-03-06T20:00",)}
    )
    result = wb.extract(rules, programme(["7 March 2027 18:00 GMT+5:30"]))
    assert rows_of(result) == [("Low Tide", "2027-03-07T18:00+05:30")]


def test_text_that_looks_wrongly_decoded_is_a_problem_and_is_not_repaired():
    rules = assert_means(
        ["text"], {"Café Noir": ("Café Noir",), "São Bento": ("São Bento",), "Île Verte": ("Île Verte",)}
    )
    result = wb.extract(rules, programme(["CafÃ© Noir", "SÃO BENTO", "Tomâ€™s Yard"]))
    assert [(problem.row, problem.kind) for problem in result.problems if problem.kind == "encoding"] == [(0, "encoding"), (2, "encoding")]  # fmt: skip
    assert result.texts[0]["value0"] == "CafÃ© Noir"


def test_fixed_field_is_on_every_record_and_has_no_rule():
    saved = page(
        f"<table><tr><th>Act</th><th>Price</th></tr>{cells(zip(ACTS[:3], ['£1', '£2', '£3'], strict=True))}</table>"
    )
    fields = wb.Schema(layout="listing", fields=[{"name": "act"}, {"name": "venue", "fixed": "Net Loft"}])
    rules = wb.correct(fields, [wb.Example(saved, [{"act": act} for act in ACTS[:2]], complete=False)]).rules
    assert_reads(rules, saved, [(act, "Net Loft") for act in ACTS[:3]])
    assert list(rules.variants[0].fields) == ["act"]


def test_amount_that_is_typed_without_its_sign_keeps_the_pages_currency():
    saved = programme(["£12", "£18", "£9"])
    rules = taught({"act": "text", "price": "money"}, (saved, with_acts([("12",), ("18",)])))
    assert [record["price"].currency for record in wb.extract(rules, saved).records] == ["GBP"] * 3


@pytest.mark.parametrize(
    "texts",
    [
        ['<span class="n">4,210</span>', '<span class="n">385</span>', '−<span class="n">7,064</span>', '<span class="n">12</span>'],
        ["<i>▲</i> <b>4,210</b>", "<i>▲</i> <b>385</b>", "<i>▼</i> <b>7,064</b>", "<i>▲</i> <b>12</b>"],
    ],
    ids=["minus", "arrows"],
)  # fmt: skip
def test_sign_outside_the_element(texts):
    from_two_rows({"name": "text", "change": "number"}, figures(texts), named("4210", "385", "-7064", "12"))


def test_discount_is_not_taken_for_a_price():
    rules = assert_means(["money"], {"£12": ("12",), "£18": ("18",), "£9": ("9",)})
    assert {problem.row for problem in wb.extract(rules, programme(["£5 off", "Save £5", "2 for £30"])).problems} == {
        0,
        1,
        2,
    }


def test_typed_evening_settles_the_times_that_have_no_pm():
    assert_means(["time"], {"7.30": ("19:30",), "2.30": ("14:30",), "8.00": ("20:00",), "10.15pm": ("22:15",)})


def test_new_words_beside_a_price_that_is_cut_from_its_line_are_doubted():
    rules = assert_means(["money"], {f"Tickets £{price} each": (str(price),) for price in (10, 12, 15, 18)})
    texts = ["Tickets from £9 each", "Tickets £5 off", "Tickets £2 booking fee", "Tickets £11"]
    result = wb.extract(rules, programme(texts))
    assert sorted({problem.row for problem in result.problems}) == [1, 2]
