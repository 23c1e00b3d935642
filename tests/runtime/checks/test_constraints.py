import pytest

import workbench as wb
from tests.sites import FUND, holdings, read, schema, table, teach
from workbench.app.sources.templates import template


def ruleset(**field):
    return wb.Ruleset(schema=schema(f=field), variants=[{"fields": {"f": {"reads": [{"css": "p"}]}}}])


def kinds(result):
    return [(problem.field, problem.kind) for problem in result.problems]


@pytest.fixture(scope="module")
def rules():
    return teach(template("holdings"), (table(), holdings()))


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        (FUND[:4], (None, "min_rows")),
        ([*FUND, ("see note", "Fern", "1%", "$1")], ("ticker", "pattern")),
        ([*FUND, ("F", "Fern", "1001%", "$1")], ("weight", "maximum")),
        ([*FUND, ("F", "Fern", "-1001%", "$1")], ("weight", "minimum")),
        ([*FUND, ("F", "Fern", "heavy", "$1")], ("weight", "unreadable")),
        ([*FUND[1:], ("F", "Fern", "n/a", "$1,000,000")], ("weight", "required")),
        ([*FUND, FUND[0]], ("ticker", "key")),
    ],
)
def test_broken_constraint(rules, rows, problem):
    without_sums = rules.model_copy(update={"relations": ()})  # an added row breaks those too
    assert kinds(read(without_sums, table(rows))) == [problem]


def test_real_holdings_break_none():
    rows = [
        *FUND,
        ("7203 JT", "Toyo Kiln", "0.00%", "$0"),
        ("", "Cash and other", "0.4%", "$40,000"),
        ("FERN", "Fern", "-0.4%", "-$40,000"),
    ]
    outcome = wb.correct(template("holdings"), [wb.Example(wb.Page(table(rows)), holdings(rows)[:2], complete=False)])
    result = read(outcome.rules, table(rows))
    assert (len(result.records), outcome.conflicts, result.problems) == (8, [], [])


def test_all_of_a_values_problems_are_kept():
    rules = ruleset(type="number", above=0, pattern="[1-9]+")
    assert sorted(kinds(read(rules, "<p>0</p>"))) == [("f", "above"), ("f", "pattern")]


def test_column_sum():
    fields = schema("listing", ticker="text", name="text", weight={"type": "percent", "sum": 100}, market_value="money")
    rules = teach(fields, (table(), holdings()))
    assert kinds(read(rules, table())) == []
    assert kinds(read(rules, table(FUND[1:]))) == [("weight", "sum")]


def test_runaway_pattern_is_a_problem_not_a_hang():
    rules = ruleset(pattern="(a|aa)+(?<!x)b")
    assert kinds(read(rules, f"<p>{'a' * 5000}</p>")) == [("f", "pattern")]
