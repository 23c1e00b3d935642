from dataclasses import replace

import workbench as wb
from tests.learning.guesses.pages import SHOWS, column, page, programme
from tests.sites import schema

FIELDS = schema("listing", title="text", date="date", link="url")
PAST = [("Old Salt", 3), ("Rope Walk", 9), ("Tar Barrel", 21)]
ARCHIVE = "".join(f'<li><h4><a href="/p/{day}">{title}</a></h4><i>{day} May 2026</i></li>' for title, day in PAST)
PAGE = page(f"{programme()}<ol class=past>{ARCHIVE}</ol>")
TYPED = [wb.Example(PAGE, [{"title": "Rope Walk"}], complete=False)]


def test_one_cell_of_another_list_moves_every_field_there():
    guessed = wb.suggest(FIELDS, [PAGE])
    assert column(wb.extract(guessed, PAGE), "title") == [show[0] for show in SHOWS]
    result = wb.extract(wb.correct(FIELDS, TYPED, rules=guessed).rules, PAGE)
    assert [tuple(texts.values()) for texts in result.texts] == [
        (title, f"{day} May 2026", f"https://pier.example/p/{day}") for title, day in PAST
    ]


def test_a_guess_leaves_the_place_that_was_taught_to_another_field():
    one = page("<h1>Moss Trio</h1><p class=a>19:00</p><p class=b>20:00</p>", "Moss Trio")
    fields = schema(time="time", soundcheck="time")
    guessed = wb.suggest(schema(time="time"), [one])
    assert wb.extract(guessed, one).texts == [{"time": "19:00"}]
    rules = wb.correct(fields, [wb.Example(one, [{"soundcheck": "19:00"}])], rules=guessed).rules
    assert wb.extract(rules, one).texts == [{"time": "20:00", "soundcheck": "19:00"}]


def test_a_settled_field_and_a_written_rule_get_no_guess():
    guessed = wb.suggest(FIELDS, [PAGE])
    written = replace(guessed.variant(0).rule("link"), guessed=False)
    rules = guessed.with_variant(0, guessed.variant(0).model_copy(update={"fields": {"link": written}}))
    variant = wb.correct(FIELDS, TYPED, rules=rules, settled=["date"]).rules.variant(0)
    assert (variant.rule("link"), "date" in variant.fields) == (written, False)


def test_an_answer_in_the_same_rows_leaves_the_other_guesses_as_they_are():
    fields = schema("listing", title="text", link="url", ticket_link="url")
    listed = page(programme())
    guessed = wb.suggest(fields, [listed])
    links = column(wb.extract(guessed, listed), "link")
    given = [{"title": show[0], "ticket_link": link} for show, link in zip(SHOWS[:2], links, strict=False)]
    result = wb.extract(wb.correct(fields, [wb.Example(listed, given, complete=False)], rules=guessed).rules, listed)
    assert column(result, "link") == column(result, "ticket_link") == links
