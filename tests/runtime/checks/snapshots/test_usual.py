import random
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

import pytest

from tests.days import FUND, PROGRAMME, Fund, Programme, dollars
from tests.sites import schema
from workbench.runtime.checks.problems import Kind
from workbench.runtime.checks.snapshots.usual import Usual

UNWEIGHTED = schema("listing", ticker="text", name="text", shares="number", value="money", as_of="date")
NOW = datetime(2025, 3, 12, tzinfo=UTC)


def each(name, change):
    return lambda records: [record | {name: change(record)} for record in records]


def one(name, change):
    return lambda records: [*records[:3], *each(name, change)(records[3:4]), *records[4:]]


def slipped(name):
    return lambda records: [record | {name: records[row - 1][name]} for row, record in enumerate(records)]


def exchanged(name):
    return lambda records: [*slipped(name)(records[:2]), *records[2:]]


def reweighed(records):
    total = sum(record["weight"] for record in records)
    return each("weight", lambda record: round(100 * record["weight"] / total, 2))(records)


def known_fund(fields=FUND, days=2, **options):
    fund = Fund(**options)
    history = [fund.move().records() for _ in range(days)]
    return fund, Usual.learn(fields, history, [NOW] * days)


@pytest.mark.parametrize("days", [1, 2, 6])
@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (lambda records: records[:10], Kind.ROW_COUNT),
        (lambda records: reweighed(records[:10]), Kind.ROW_COUNT),
        (lambda records: reweighed(records[:24]), Kind.LOST_END),
        (lambda records: records[:-1], Kind.NOT_WHOLE),
        (each("value", lambda r: dollars(r["value"].amount, "CAD")), Kind.CURRENCY),
        (one("shares", lambda r: -r["shares"]), Kind.JUMP),
        (one("shares", lambda r: Decimal(0)), Kind.JUMP),
        (each("value", lambda r: dollars(r["value"].amount, None)), Kind.CURRENCY),
        (lambda records: records[1:], Kind.NOT_WHOLE),
        (lambda records: Fund(seed=9).records(), Kind.TURNOVER),
        (each("weight", lambda r: r["weight"] / 100), Kind.NOT_WHOLE),
        (each("value", lambda r: dollars(r["value"].amount // 1000)), Kind.MAGNITUDE),
        (each("value", lambda r: dollars(r["value"].amount * 100)), Kind.MAGNITUDE),
        (each("value", lambda r: dollars(-r["value"].amount)), Kind.CHANGED),
        (each("value", lambda r: dollars(r["value"].amount, "GBP")), Kind.CURRENCY),
        (each("shares", lambda r: r["value"].amount), Kind.MAGNITUDE),
        (each("shares", lambda r: Decimal(0)), Kind.ALL_ALIKE),
        (each("shares", lambda r: None), Kind.FILL),
        (each("name", lambda r: r["ticker"]), Kind.CHANGED),
        (each("as_of", lambda r: r["as_of"] - timedelta(days=5)), Kind.DATE_BACK),
        (each("as_of", lambda r: r["as_of"] + timedelta(days=90)), Kind.DATE_AHEAD),
        (slipped("name"), Kind.CHANGED),
        (slipped("shares"), Kind.CHANGED),
        (slipped("value"), Kind.UNRELATED),
        (exchanged("name"), Kind.BORROWED),
        (one("value", lambda r: dollars(r["value"].amount * 2)), Kind.OUT_OF_PROPORTION),
        (one("value", lambda r: dollars(r["value"].amount, "EUR")), Kind.CURRENCY),
        (one("shares", lambda r: r["shares"] * 1000), Kind.JUMP),
        (one("shares", lambda r: None), Kind.EMPTIED),
    ],
)
def test_a_bad_day_of_a_fund_is_named(spoil, kind, days):
    fund, usual = known_fund(days=days)
    assert kind in {problem.kind for problem in usual.problems(spoil(fund.move().records()), NOW)}


@pytest.mark.parametrize("fields", [FUND, UNWEIGHTED])
@pytest.mark.parametrize("days", [1, 2, 6])
@pytest.mark.parametrize(
    "happen",
    [
        lambda fund: fund.move(0.6),
        lambda fund: fund.move().resize(2.5),
        lambda fund: fund.move().trade(10, 10).rebalance(),
        lambda fund: fund.move().trade(4, 0),
        lambda fund: fund.move().trade(0, 8),
        lambda fund: fund.move().split(20),
        lambda fund: fund.move().resize(200, fund.holdings[:1]),
        lambda fund: fund,
    ],
)
def test_an_eventful_day_of_a_fund_ships(happen, days, fields):
    fund, usual = known_fund(fields, days)
    assert usual.problems(happen(fund).records()) == []


def test_a_problem_is_told_in_the_analysts_terms():
    fund, usual = known_fund(days=6)
    records = fund.move().records()[:10]
    total = sum(record["weight"] for record in records).normalize()
    assert [str(problem) for problem in usual.problems(records)] == [
        "10 rows, where the last 6 runs had 30.",
        f"weight: The column adds up to {total}, where it made 100.",
    ]


def test_a_whole_may_hold_some_cash_name_its_dollars_shrink_and_double():
    fund, usual = known_fund()
    assert usual.problems(each("value", lambda r: dollars(r["value"].amount, "USD"))(fund.records())) == []
    fund.cash = 0.015
    assert usual.problems(fund.move().records()) == []
    fund.cash = 0
    assert usual.problems(fund.trade(12, 0).records()) == []
    assert usual.problems(fund.trade(0, 40).records()) == []


@pytest.mark.parametrize(
    ("spoil", "kind"), [(lambda rows: rows[:26], Kind.LOST_END), (lambda rows: rows[:20] + rows[:10], Kind.REPEATED)]
)
def test_a_fund_with_no_weights_or_key_is_still_judged(spoil, kind):
    fund, usual = known_fund(UNWEIGHTED)
    assert kind in {problem.kind for problem in usual.problems(spoil(fund.records()))}


def test_a_listing_is_whole_if_it_adds_up_unless_its_schema_says_otherwise():
    assert known_fund()[1].is_whole
    assert not known_fund(UNWEIGHTED)[1].is_whole
    assert known_fund(UNWEIGHTED.model_copy(update={"whole": True}))[1].is_whole
    assert not known_fund(FUND.model_copy(update={"whole": False}))[1].is_whole


def test_a_value_is_held_to_shares_times_price():
    def priced(records):
        return each("price", lambda r: dollars(round(r["value"].amount / r["shares"], 2)))(records)

    fund = Fund()
    fields = schema("listing", ticker="text", shares="number", price="money", value="money")
    usual = Usual.learn(fields, [priced(fund.records())])
    records = one("shares", lambda r: r["shares"] * 3)(priced(fund.move().records()))
    assert {(problem.kind, problem.row) for problem in usual.problems(records)} == {(Kind.OUT_OF_PROPORTION, 3)}


@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (lambda records: records[:8], Kind.LOST_END),
        (lambda records: records + records, Kind.REPEATED),
        (each("price", lambda r: None), Kind.FILL),
        (each("price", lambda r: r["price"] and dollars(r["price"].amount * 100)), Kind.MAGNITUDE),
        (each("date", lambda r: r["date"].replace(year=2026)), Kind.CHANGED),
        (each("date", lambda r: r["date"].replace(year=2024)), Kind.DATE_BACK),
        (each("time", lambda r: time(r["time"].hour - 12)), Kind.CHANGED),
        (each("title", lambda r: "Buy tickets"), Kind.ALL_ALIKE),
    ],
)
def test_a_bad_day_of_a_programme_is_named(spoil, kind):
    programme = Programme()
    usual = Usual.learn(PROGRAMME, [programme.next_day(), programme.next_day()])
    assert kind in {problem.kind for problem in usual.problems(spoil(programme.next_day()))}


def test_a_programme_may_shrink_turn_over_and_recur():
    programme = Programme()
    records = programme.records()
    usual = Usual.learn(PROGRAMME, [records, records])
    assert usual.problems(records[-3:]) == []
    assert usual.problems(each("date", lambda r: r["date"] + timedelta(days=63))(records)) == []
    assert usual.problems(each("date", lambda r: r["date"] + timedelta(days=364))(records)) == []
    assert usual.problems(programme.new_season().records()) == []


@pytest.mark.parametrize(
    ("fields", "site"),
    [(FUND, Fund), (FUND, lambda seed: Fund(seed, cash=0.02)), (UNWEIGHTED, Fund), (PROGRAMME, Programme)],
)
def test_under_one_in_a_hundred_ordinary_days_stops(fields, site):
    source = site(1)
    history = [source.records()]
    stops = []
    for _ in range(200):
        records = source.next_day()
        stops += Usual.learn(fields, history[-6:]).problems(records)[:1]
        history.append(records)
    assert len(stops) < 2, stops


def test_any_records_can_be_judged_and_the_last_ones_are_usual():
    rng = random.Random(0)
    numbers = [Decimal(text) for text in ("0", "-3", "25", "25.00", "0.001", "1e400", "1e-400", "123456")]
    days = [NOW.date() + timedelta(days=gap) for gap in (-400, 0, 1, 400)]
    choices = {
        "ticker": list("ABCDEFGHIJ"),
        "name": ["", "x", "Y"],
        "weight": numbers,
        "shares": numbers,
        "value": [dollars(number, currency) for number in numbers for currency in ("$", None)],
        "as_of": days,
    }

    def snapshot():
        pools = {name: rng.sample([*values, None], rng.randint(1, 4)) for name, values in choices.items()}
        pools["ticker"] = choices["ticker"]
        return [{name: rng.choice(pool) for name, pool in pools.items()} for _ in range(rng.randrange(1, 14))]

    for _ in range(600):
        history, today = [snapshot() for _ in range(rng.randint(1, 3))], snapshot()
        usual = Usual.learn(rng.choice([FUND, UNWEIGHTED]), history)
        assert all(str(problem) and (problem.row or 0) < len(today) for problem in usual.problems(today, NOW))
        assert usual.problems(history[-1]) == []


def test_a_date_may_walk_into_the_future_a_day_at_a_time():
    fund = Fund()
    history = [fund.records()]
    for _ in range(20):
        usual = Usual.learn(FUND, history, [NOW] * len(history))
        history.append(fund.move().records())
        assert usual.problems(history[-1], NOW) == []


WEIGHED = schema("listing", ticker={"key": True}, weight="percent", shares="number", as_of="date")


def with_line(records, weight, shares):
    line = {"ticker": "LINE", "weight": Decimal(weight), "shares": Decimal(shares), "as_of": records[0]["as_of"]}
    return [*each("weight", lambda r: round(r["weight"] * (1 - Decimal(weight) / 100), 2))(records), line]


@pytest.mark.parametrize(
    ("before", "after", "is_held"),
    [
        pytest.param(("0.05", 40), ("0.45", 40), False, id="cash grows ninefold"),
        pytest.param(("0.00", -4), ("0.00", -90_000_000), False, id="a weightless currency swings"),
        pytest.param(("2.50", 900_000), ("0.00", 100), False, id="a stock is sold down to one lot"),
        pytest.param(("0.00", 100), ("2.50", 900_000), False, id="and is bought again"),
        pytest.param(("2.50", 900_000), ("0.00", 900_000), True, id="only the weight goes"),
        pytest.param(("0.05", 900), ("0.05", 900_000), True, id="the shares would make half of the fund"),
    ],
)
def test_a_jump_is_weighed_by_what_it_does_to_the_whole(before, after, is_held):
    fund = Fund()
    usual = Usual.learn(WEIGHED, [with_line(fund.records(), *before)])
    assert bool(usual.problems(with_line(fund.move().records(), *after))) == is_held


def test_a_record_whose_jump_was_approved_may_jump_again_and_no_other():
    fund = Fund()
    usual = Usual.learn(WEIGHED, [with_line(fund.move().records(), "3", shares) for shares in (50, 90_000)])
    today = with_line(fund.move().records(), "3", 20)
    assert usual.problems(today) == []
    assert [found.kind for found in usual.problems(one("shares", lambda r: r["shares"] * 1000)(today))] == [Kind.JUMP]


def test_cash_may_vary_and_the_sum_is_still_checked_afterwards():
    fund, usual = known_fund()
    invested = each("weight", lambda r: round(r["weight"] * Decimal("0.92"), 2))(fund.move().records())
    assert usual.problems(invested) == []
    later = Usual.learn(FUND, [invested], relations=usual.relations)
    assert Kind.NOT_WHOLE in {found.kind for found in later.problems(invested[1:])}


@pytest.mark.parametrize(("hours", "is_held"), [([1, -2, 3, 2, -1, 4], False), ([-12] * 6, True)])
@pytest.mark.parametrize("many", [False, True])
def test_a_cinema_has_new_times_each_week_but_does_not_lose_its_afternoons(hours, is_held, many):
    def films(shifts):
        starts = [[time(14 + shift), time(19 + shift)] for shift in shifts]
        return [{"title": f"Film {n}", "time": times if many else times[0]} for n, times in enumerate(starts)]

    usual = Usual.learn(schema("listing", title="text", time={"type": "time", "many": many}), [films([0] * 6)])
    assert bool(usual.problems(films(hours))) == is_held


@pytest.mark.parametrize(("days_back", "is_held"), [(0, False), (200, True)])
def test_a_programme_may_list_earlier_dates_than_before_while_they_are_to_come(days_back, is_held):
    later = each("date", lambda r: r["date"] + timedelta(days=100))(Programme().records())
    sooner = each("date", lambda r: r["date"] - timedelta(days=days_back))(Programme(seed=4).records())
    assert bool(Usual.learn(PROGRAMME, [later]).problems(sooner, NOW)) == is_held


def test_a_short_list_may_lose_its_end():
    records = Programme().records()[:7]
    assert Usual.learn(PROGRAMME, [records, records]).problems(records[:3]) == []
