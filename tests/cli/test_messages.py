"""Each stop is told once, with its row and with the way out."""

import sys
from pathlib import Path

import pytest

from tests.sites import FUND, cards, table

NAME = '"Quay Fund"' if sys.platform == "win32" else "'Quay Fund'"
QUESTION = f"workbench formats {NAME} date_order=day_first|month_first"


def dated(day):
    return table().replace("<table", f"<p>Holdings as of {day}</p><table", 1)


@pytest.fixture
def ambiguous(cli):
    Path("day.html").write_text(dated("03/04/2026"))
    assert f"workbench show {NAME}" in cli("add", "Quay Fund", "day.html", "--template", "holdings").err
    assert QUESTION in cli("approve", "Quay Fund").err


def test_an_open_question_is_told_once_and_asked_wherever_it_holds_data_back(ambiguous, cli):
    run, queue, show = cli("run", "Quay Fund"), cli("queue"), cli("show", "Quay Fund")
    for ran in (run, queue, show):
        assert (ran.out + ran.err).count("is ambiguous: its day") == 1
        assert f"as_of, rows 1-{len(FUND)}: “03/04/2026”" in ran.out + ran.err
        assert QUESTION in ran.err
    assert cli("status").out.count("is ambiguous") == 1


def test_a_run_says_that_the_answer_waits_for_approval(ambiguous, cli):
    cli("formats", "Quay Fund", "date_order=month_first")
    said = cli("run", "Quay Fund").err
    assert f"Version 2 is newer, but not approved. To use it: workbench approve {NAME}" in said
    assert QUESTION not in said


def test_show_numbers_the_rows_and_names_an_empty_column_once(fund, cli):
    lines = cli("show", "fund").out.splitlines()
    assert lines[3].startswith(f'  1. ticker: "{FUND[0][0]}"')
    assert [line for line in lines if "as_of" in line] == ["  Nothing in any row: shares, as_of."]


def test_a_garbled_value_is_one_problem_that_quotes_it(fund, cli):
    cli("run", "fund", "fund.html")
    Path("fund.html").write_text(table([(*FUND[0][:3], "lots"), *FUND[1:]]))
    said = cli("run", "fund", "fund.html").err
    assert "ships all its rows or none" in said
    held = [line for line in said.splitlines() if line.startswith("Held back")]
    assert held == ["Held back fund.html: market_value, row 1: “lots” is not an amount of money: it holds no number."]


def test_a_repair_says_how_to_approve_it_and_stands_before_sources_in_review(fund, cli):
    cli("add", "another", "fund.html", "--template", "holdings")
    Path("fund.html").write_text(cards())
    assert "workbench approve fund --run 1" in cli("run", "fund", "fund.html").err
    assert [status["name"] for status in cli("status", "--json").lines[0]] == ["fund", "another"]


def test_a_released_run_says_how_to_get_its_records(fund, cli):
    Path("fund.html").write_text(table(FUND[:3]))
    assert cli("run", "fund", "fund.html").code == 1
    command = cli("approve", "fund", "--run", 1).err.splitlines()[-1].partition("workbench ")[2]
    assert cli(*command.replace("FILE", "out.jsonl").split()).code == 0
    assert len(Path("out.jsonl").read_text().splitlines()) == 3


def test_history_offers_the_keys_that_hold_a_part_of_a_name(fund, cli):
    cli("run", "fund")
    ticker, name = FUND[-1][:2]
    ran = cli("history", "fund", name[1:-1].lower())
    assert (ran.code, ran.err.splitlines()[1:]) == (2, [f"  {ticker} / {name}"])
