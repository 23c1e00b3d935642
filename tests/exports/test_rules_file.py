import json
import re
from pathlib import Path

import jsonschema
import pytest

from tests.sites import cards, holdings, schema, table, teach
from workbench import WorkbenchError
from workbench.exports.rules_file import json_schema, read_rules, rules_text

DOCS = Path(__file__).parents[2] / "docs"


def test_published_schema_is_current():
    """To renew it: python -m workbench.exports.rules_file > docs/rules.schema.json"""
    assert json.loads((DOCS / "rules.schema.json").read_text(encoding="utf-8")) == json_schema()


def test_learned_rules_fit_the_schema_and_come_back_equal(tmp_path):
    fields = schema("listing", ticker="text", name="text", weight="percent", market_value="money")
    rules = teach(fields, (table(), holdings()), (cards(), holdings()))
    jsonschema.validate(json.loads(rules_text(rules)), json_schema())
    (tmp_path / "r.json").write_text(rules_text(rules), encoding="utf-8")
    assert read_rules(tmp_path / "r.json") == rules


@pytest.mark.parametrize("limit", [float("nan"), float("inf")])
def test_a_sum_with_no_real_limit_is_refused(tmp_path, limit):
    fields = {"layout": "listing", "fields": [{"name": "weight", "type": "percent"}]}
    adds_up = {"kind": "adds_up", "field": "weight", "low": 98, "high": limit}
    (tmp_path / "r.json").write_text(json.dumps({"format": 2, "schema": fields, "relations": [adds_up]}))
    with pytest.raises(WorkbenchError, match="high: Input should be a finite number"):
        read_rules(tmp_path / "r.json")


def test_manual_names_every_kind_of_part():
    kinds = set(re.findall(r'"const": "(\w+)"', json.dumps(json_schema())))
    manual = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("rules.md", "routes.md", "browser.md"))
    assert "linked_data" in kinds
    assert {kind for kind in kinds if f"`{kind}`" not in manual} == set()


def test_half_a_character_is_refused_before_it_can_fail_on_writing(tmp_path):
    (tmp_path / "r.json").write_text('{"format": 2, "name": "\\ud83d", "schema": {"fields": [{"name": "a"}]}}')
    with pytest.raises(WorkbenchError, match="half a character"):
        read_rules(tmp_path / "r.json")


def test_each_name_on_a_path_must_be_a_selector_by_itself(tmp_path):
    read = {"place": {"kind": "restyled", "path": [["main", ""], ["h1"]]}}
    rules = {"format": 2, "schema": {"fields": [{"name": "a"}]}, "variants": [{"fields": {"a": {"reads": [read]}}}]}
    (tmp_path / "rules.json").write_text(json.dumps(rules))
    with pytest.raises(WorkbenchError, match="selector"):
        read_rules(tmp_path / "rules.json")
