"""Pairing stops early, and still takes the row that comparing with all of them gives."""

import random

import pytest

import workbench as wb
from tests.sites import holdings, schema, table
from workbench.learning import pairing
from workbench.learning.examples import Study
from workbench.runtime.rules.extraction import trace

SCHEMA = schema("listing", ticker="text", name="text", weight="percent", market_value="money")
COMMON = 4


def every_contender(rows, wanted, following, whole):
    holders = [rows._holders(id).get(identity, []) for id, identity in wanted]
    rare = [found for found in holders if 0 < len(found) < COMMON]
    options = {row for found in rare or holders for row in found}
    if following < len(rows._entries):
        options.add(following)
    return rows._scores(wanted, options)


def random_rows(rng, count):
    return [
        (rng.choice("ABCDEFGH"), rng.choice(["Kiln", "Moss"]), f"{rng.randint(1, 9)}%", f"${rng.randint(1, 4)}")
        for _ in range(count)
    ]


@pytest.fixture(scope="module")
def rules():
    return wb.correct(SCHEMA, [wb.Example(wb.Page(table()), holdings())]).rules


@pytest.mark.parametrize("seed", range(60))
def test_the_same_pairs(seed, rules, monkeypatch):
    rng = random.Random(seed)
    rows = random_rows(rng, 14)
    given = rng.sample(rows + random_rows(rng, 8), rng.choice([2, 6, 14]))
    study = Study.of(wb.Example(wb.Page(table(rows)), holdings(given)))
    traced = trace(rules, study.page, study.document)
    monkeypatch.setattr(pairing, "_COMMON", COMMON)
    quick = pairing.pair_records(rules, study, traced)
    monkeypatch.setattr(pairing._Rows, "_contenders", every_contender)
    assert quick == pairing.pair_records(rules, study, traced)
