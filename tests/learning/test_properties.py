"""Seeded properties, on sites that are put together at random."""

import random

import pytest

import workbench as wb
from tests.sites import schema

FIELDS = schema(title="text", price="money", venue="text")
WORDS = ["tide", "kiln", "moss", "reed", "slate", "ferry", "amber", "lark", "O'Neill", "Müller", "R&B", "夜"]
SPOTS = [
    '<p class="{name}">{value}</p>',
    "<dl><dt>{name}</dt><dd>{value}</dd></dl>",
    "<li>{name}: {value}</li>",
    '<meta property="x:{name}" content="{value}">',
    '<div id="n-{noise}"><span>{value}</span></div>',
    "<table><tr><td><b>{name}</b><td>{value}</table>",
]


def random_site(seed):
    rng = random.Random(seed)
    spots = {field.name: rng.choice(SPOTS) for field in FIELDS.fields}
    examples = []
    for _ in range(rng.randint(1, 4)):
        record = {name: " ".join(rng.sample(WORDS, 2)) for name in ("title", "venue")} | {
            "price": f"${rng.randint(1, 99)}"
        }
        record |= {"venue": None} if rng.random() < 0.3 else {}
        parts = [
            spots[name].format(name=name, value=value, noise=rng.randint(100, 999))
            for name, value in record.items()
            if value
        ]
        parts += [
            rng.choice(SPOTS).format(name="note", value=rng.choice(WORDS), noise=1) for _ in range(rng.randint(0, 2))
        ]
        examples.append(wb.Example(wb.Page(f"<main>{''.join(parts)}</main>"), [record]))
    return examples


@pytest.mark.parametrize("seed", range(40))
def test_rules_reproduce_their_key_survive_json_and_are_the_same_each_time(seed):
    examples = random_site(seed)
    outcome = wb.correct(FIELDS, examples)
    assert outcome.rules == wb.correct(FIELDS, random_site(seed)).rules
    assert (outcome.rules is None) == bool(outcome.mismatches)
    if outcome.rules:
        assert [wb.extract(outcome.rules, e.page).texts for e in examples] == [e.records for e in examples]
        assert wb.Ruleset.model_validate_json(outcome.rules.model_dump_json()) == outcome.rules


def test_most_random_sites_can_be_learned():
    assert sum(wb.correct(FIELDS, random_site(seed)).rules is not None for seed in range(40)) >= 36
