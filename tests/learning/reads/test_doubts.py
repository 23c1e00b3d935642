"""What is doubted on a page that nobody has taught, and what is not."""

import pytest

import workbench as wb
from tests.learning.pages import assert_reads, cells, from_two_rows, page, rows_of, taught
from tests.sites import schema

FIELDS = {"title": "text", "rating": "text"}


def film(title, rating="", shared=None):
    head = f'<meta property="og:title" content="{shared or title}">'
    facts = f"<dt>Rating</dt><dd>{rating}</dd>" if rating else ""
    return page(f"<h1>{title}</h1><dl><dt>Length</dt><dd>90 min</dd>{facts}</dl>", head)


LESSONS = [(film("Low Tide", "PG"), [("Low Tide", "PG")]), (film("Copper Owl", "12A"), [("Copper Owl", "12A")])]


def kinds(rules, saved):
    return [(problem.field, problem.kind) for problem in wb.extract(rules, saved).problems]


def test_rival_values_travel_with_the_problem_and_an_answer_drops_the_loser():
    odd = film("Fen Choir + talk", "U", shared="Fen Choir")
    rules = taught(FIELDS, *LESSONS, layout="detail", pages=[odd, film("Reed Beds", "U")])
    [problem] = wb.extract(rules, odd).problems
    assert {problem.evidence.text, *problem.evidence.rivals} == {"Fen Choir + talk", "Fen Choir"}

    examples = [wb.Example(saved, [dict(zip(FIELDS, rows[0], strict=True))]) for saved, rows in LESSONS]
    examples.append(wb.Example(odd, [{"title": "Fen Choir + talk"}]))
    settled = wb.correct(rules.schema, examples, rules=rules).rules
    assert_reads(settled, film("Weir + quiz", "U", shared="Weir"), [("Weir + quiz", "U")])


def test_other_capitals_are_no_dissent():
    rules = taught(FIELDS, *LESSONS, layout="detail")
    assert not kinds(rules, film("Fen Choir", "U", shared="FEN CHOIR."))


def test_a_field_may_be_missing_once_several_saved_pages_lack_it():
    strict = taught(FIELDS, *LESSONS, layout="detail", pages=[film("Reed Beds")])
    assert kinds(strict, film("Fen Choir")) == [("rating", "empty")]
    saved = [film("Reed Beds"), film("Weir"), film("Kiln"), film("Ferry", "U"), film("Lark", "15")]
    lenient = taught(FIELDS, *LESSONS, layout="detail", pages=saved)
    assert_reads(lenient, film("Fen Choir"), [("Fen Choir", None)])


def test_a_value_in_the_usual_place_that_the_cut_misses_is_a_problem():
    def show(line):
        return page(f'<h1>Gala</h1><p class="times">{line}</p>')

    lessons = [(show(f"Doors: 18:00, Start: {start}"), [(start,)]) for start in ("19:30", "20:00")]
    rules = taught({"start": "time"}, *lessons, layout="detail", pages=[page("<h1>Closed</h1>")])
    assert ("start", "unread") in kinds(rules, show("Curtain up at 19:45"))


def test_an_empty_cell_beside_a_value_of_its_type_is_a_problem():
    def gigs(*prices):
        cards = [f'<li class="gig"><h3>Act {"ABCD"[n]}</h3>{price}</li>' for n, price in enumerate(prices)]
        return page(f"<ul>{''.join(cards)}</ul>")

    usual = [f'<span class="price">£{amount}</span>' for amount in (12, 18, 9)]
    rows = [("Act A", "12"), ("Act B", "18"), ("Act C", "9"), ("Act D", None)]
    rules = from_two_rows({"act": "text", "price": "money"}, gigs(*usual, ""), rows)
    result = wb.extract(rules, gigs(*usual, '<span class="offer">£5</span>'))
    assert rows_of(result)[3] == ("Act D", "5") or [problem.row for problem in result.problems] == [3]


def test_a_value_is_found_and_doubted_after_its_classes_are_renamed():
    def show(venue, box="contact", own="place"):
        lines = f'<span class="{own}">{venue}</span><span class="town">Saltmarsh</span>'
        return page(f'<h1>Gig {len(venue)}</h1><section class="{box}"><div class="card">{lines}</div></section>')

    lessons = [(show(venue), [(venue,)]) for venue in ("Old Mill", "Quay House")]
    rules = taught({"venue": "text"}, *lessons, layout="detail")
    restyled = wb.Page(show("The Barn", "x1", "x2").html.replace('"card"', '"x3"').replace('"town"', '"x4"'))
    result = wb.extract(rules, restyled)
    assert rows_of(result) == [("The Barn",)] and result.problems

    lacking = wb.Page(show("").html.replace('<span class="place"></span>', ""))
    assert rows_of(wb.extract(rules, lacking)) == [(None,)]


def test_a_read_that_fills_the_gaps_of_another_wins():
    rows = [(f"Meeting {name}", f"2027-03-0{day}") for day, name in enumerate("ABCDEF", 1)]
    body = ""
    for number, (title, day) in enumerate(rows):
        body += f'<li><b>{title}</b> <span class="when{" date" if number < 3 else ""}">{day}</span></li>'
    from_two_rows({"title": "text", "date": "date"}, page(f"<ul>{body}</ul>"), rows)


def test_a_figure_that_has_lost_its_unit_is_doubted():
    def show(weight):
        return page(f'<h1>Fund</h1><b class="weight">{weight}</b>')

    rules = taught({"weight": "percent"}, *[(show(w), [(w,)]) for w in ("8.4%", "2.5%")], layout="detail")
    assert kinds(rules, show("0.084")) == [("weight", "unusual")]


def test_a_list_is_read_from_its_whole_section():
    def recipe(lists):
        return page(f"<h2>🛒 You need</h2>{lists}<h2>Tips</h2><ul><li>Serve hot</li></ul>")

    def items(*names):
        return "<ul>" + "".join(f"<li>{name}</li>" for name in names) + "</ul>"

    schema = wb.Schema.model_validate({"layout": "detail", "fields": [{"name": "needs", "type": "text", "many": True}]})
    grouped = recipe(f"<h3>Dough</h3>{items('Flour', 'Salt')}<h3>Top</h3>{items('Figs')}")
    rules = wb.correct(schema, [wb.Example(grouped, [{"needs": ["Flour", "Salt", "Figs"]}])]).rules
    plain = wb.Page(recipe(items("Rice", "Dill")).html.replace("🛒 ", ""))
    assert wb.extract(rules, plain).texts == [{"needs": ["Rice", "Dill"]}]


def test_the_cell_before_a_value_is_not_its_label():
    def plan(*states):
        rows = [(f"Act {'ABCDEF'[n]}", state, f"2027-03-0{n + 1}") for n, state in enumerate(states)]
        return page(f"<table>{cells(rows)}</table>"), rows

    fields = {"act": "text", "state": "text", "until": "date"}
    rules = from_two_rows(fields, *plan(*["On sale"] * 6))
    assert_reads(rules, *plan("On sale", "Cancelled", "On sale"))


def test_a_garbled_time_is_no_blank():
    def plan(*times):
        return page(
            "<ul>" + "".join(f"<li><b>Act {'ABC'[n]}</b> <i>{time}</i></li>" for n, time in enumerate(times)) + "</ul>"
        )

    guessed = wb.suggest(schema("listing", title="text", time="time"), [plan("19:00", "20:00", "21:30")])
    assert ("time", "unreadable") in kinds(guessed, plan("19:00", "27:61", "21:30"))


def test_a_field_that_the_taught_page_lacks_is_guessed_on_the_others():
    def show(title, price=""):
        return page(f"<h1>{title}</h1>" + (f'<p>Price: <b class="price">{price}</b></p>' if price else ""))

    others = [show("Fen Choir", "£12"), show("Copper Owl", "£18")]
    fields = {"title": "text", "price": "money"}
    rules = taught(fields, (show("Low Tide"), [("Low Tide", None)]), layout="detail", pages=others)
    assert_reads(rules, show("Reed Beds", "£9"), [("Reed Beds", "9")])


def test_a_guess_that_answers_bear_out_gains_their_checks():
    guessed = wb.suggest(schema(**FIELDS), [saved for saved, _ in LESSONS])
    examples = [wb.Example(saved, [{"title": rows[0][0]}]) for saved, rows in LESSONS]
    before, after = (
        rules.variants[0].fields["title"]
        for rules in (guessed, wb.correct(guessed.schema, examples, rules=guessed).rules)
    )
    assert (before.guessed, after.guessed, after.reads) == (True, False, before.reads)
    assert after.witnesses and after.backups


def test_a_menu_that_happens_to_hold_an_answer_is_not_its_place():
    def item(brand, line="{}"):
        menu = '<p class="top">Top brand: <a class="brand">Moss</a></p>'
        return page(f"{menu}<h1>Boots</h1><h2>{line.format(brand)}</h2>")

    lessons = [(item("Moss", "{} Outdoor"), [("Moss",)]), (item("Reed & Kiln"), [("Reed & Kiln",)])]
    rules = taught({"brand": "text"}, *lessons, layout="detail", pages=map(item, ("Weir", "Lark", "Ferry")))
    assert rows_of(wb.extract(rules, item("Heron"))) == [("Heron",)]


def test_two_dates_that_agreed_when_taught_are_doubted_when_they_part():
    def fund(nav, holdings):
        dates = f"<p>NAV as of <b>{nav}</b></p><p>Holdings as of <b>{holdings}</b></p>"
        return page(
            f"{dates}<table><tr><th>Name<th>Value</tr>{cells([('Quill', 42), ('Eider', 18), ('Sedge', 6)])}</table>"
        )

    day = "2027-01-14"
    rules = taught({"name": "text", "as_of": "date"}, (fund(day, day), [("Quill", day), ("Eider", day)]))
    assert {field for field, _ in kinds(rules, fund(day, "2027-01-15"))} == {"as_of"}


def test_a_marker_in_capitals_is_a_whole_word():
    def fund(*names):
        return page(f"<table>{cells((f'{name} ORD', 10 + len(name)) for name in names)}</table>")

    rules = taught({"name": "text"}, (fund("QUILL", "EIDER", "SEDGE"), [("QUILL",), ("EIDER",)]))
    assert_reads(rules, fund("NOVA NORDIC", "ORDNANCE"), [("NOVA NORDIC",), ("ORDNANCE",)])


@pytest.mark.parametrize(
    ("kind", "answer", "taught", "alike", "other", "doubt"),
    [
        ("time", "19:00", "<p>19:00 Uhr</p>", "<p>20:30 Uhr</p>", "<p>Einlass 17:00 / Beginn 18:00 Uhr</p>", "2 times"),
        ("text", "Ann", "<p>Folk, Ann, 15</p>", "<p>Jazz, Bob, 12</p>", "<p>New, Jazz, Bob, 12</p>", "4 parts"),
        (
            "text",
            "Moss Trio",
            "<h1>Moss Trio</h1>",
            "<h1>Low Tide</h1>",
            "<h1><b class=x>Off</b> Low Tide</h1>",
            "words",
        ),
    ],
)
def test_a_text_that_has_gained_a_piece_is_doubted(kind, answer, taught, alike, other, doubt):
    fields = wb.Schema.model_validate({"fields": [{"name": "value", "type": kind}]})
    rules = wb.correct(fields, [wb.Example(wb.Page(taught), [{"value": answer}])]).rules
    assert wb.extract(rules, wb.Page(alike)).problems == []
    assert any(doubt in str(problem) for problem in wb.extract(rules, wb.Page(other)).problems)
