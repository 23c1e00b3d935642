import pytest

import workbench as wb
from tests.sites import schema
from workbench.exports.portability import NotPortable, made_portable
from workbench.runtime.documents.engines import portable_engine
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule, Variant

CROSSED = wb.Page("<b><p>Mill</b></p>", name="p")  # a browser puts a b in the p
APART, SHARED = Read(Elements("p > b")), Read(Elements("p"))


def ruled(**rule):
    return wb.Ruleset(schema=schema(f="text"), variants=[Variant(fields={"f": Rule(**rule, expected=True)})])


def test_rules_that_hold_on_both_engines_stay_as_they_are():
    rules = ruled(reads=[SHARED], backups=[APART])
    assert made_portable(rules, [CROSSED]) == rules


@pytest.mark.parametrize("role", ["witnesses", "rivals", "backups"])
def test_read_that_the_engines_part_on_gives_way_to_one_that_holds(role):
    rules = made_portable(ruled(reads=[APART], **{role: [SHARED]}), [CROSSED])
    result = wb.extract(rules, CROSSED, portable_engine())
    assert (result.texts, result.problems) == ([{"f": "Mill"}], [])


def test_field_with_no_read_that_holds_is_named():
    with pytest.raises(NotPortable, match="f reads “” on p, not “Mill”"):
        made_portable(ruled(reads=[APART]), [CROSSED])
