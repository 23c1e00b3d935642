"""Each doubt has an answer on a key, and that answer settles it and spoils nothing else."""

from datetime import date

from tests.sites import schema

FIELDS = schema("listing", title="text", date="date", time="time", price="money")
ACTS = ("Moss Trio", "Reed Choir", "Low Tide", "Fen Owl", "Kiln Songs", "Night Ferry", "Old Salt", "Rope Walk")


def gigs(day="{:%a %d %B %Y}", odd=None):
    """Fridays from 5 March 2027. `odd` replaces texts in the fifth row."""
    rows = []
    for number, act in enumerate(ACTS):
        row = (
            (
                f'<li class="gig"><h3>{act}</h3><p class="day">{day.format(date.fromordinal(740_045 + 7 * number))}</p>'
                f"<p>An evening of new songs.</p><p>Doors: 18:{number}0<br>Start: 20:{number}5<br>Presale £1{number}</p></li>"
            )
            .replace(":6", ":0")
            .replace(":7", ":1")
        )
        for old, new in (odd or {}).items() if number == 4 else ():
            row = row.replace(old, new)
        rows.append(row)
    return f"<ul>{''.join(rows)}</ul>"


def test_a_wrong_weekday_is_settled_by_its_meaning_and_excuses_no_other(analyst, show):
    show(FIELDS, gigs(odd={"Fri": "Mon"}).replace("Fri 12 March", "Mon 12 March"))
    assert analyst.space.doubt.reason.text().startswith(
        "“Mon 12 March 2027” names another weekday than that of 2027-03-12."
    )
    analyst.press("It means 2027-03-12")
    assert [doubt.problem.row for doubt in analyst.context.records.doubts] == [4]
    analyst.press("It means 2027-04-02")
    assert analyst.context.records.doubts == []


def test_a_price_with_no_currency_is_offered_on_a_key(analyst, show):
    show(FIELDS, gigs(odd={"£14": "14.50"}).replace("Presale £12", "Over 18 only"))
    assert (analyst.column("price")[4], analyst.space.doubt.heading.text()) == ("", "Is this the price?")
    analyst.keys("1")
    assert analyst.column("price")[2:6] == ["", "£13", "14.50", "£15"]
    assert analyst.context.records.doubts == []


def test_a_file_with_no_capture_time_offers_the_years_that_its_weekdays_allow(analyst, show):
    year = date.today().year - 1
    rows = "".join(f"<li><h3>{act}</h3><p>{date(year, 5, n):%a %d %B}</p></li>" for n, act in enumerate(ACTS, 1))
    show(schema("listing", title="text", date="date"), f"<ul>{rows}</ul>")
    analyst.press(f"The first date is in {year}")
    assert (analyst.column("date")[0], analyst.context.records.doubts) == (f"{year}-05-01", [])
