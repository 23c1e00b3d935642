import pytest

from tests.sites import schema
from workbench.app.review.rule_editing import rule_lines
from workbench.runtime.rules.places import Elements, LinkedData
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.steps import Between, Find, Line
from workbench.runtime.rules.takes import TEXT, Attribute, OwnText

CELL = Elements("td", column=("Fees",))


@pytest.mark.parametrize(
    ("read", "edit", "reads"),
    [
        (Read(CELL, OwnText()), {"css": "th"}, [Read(Elements("th", column=("Fees",)), OwnText())]),
        (Read(CELL), {"attr": "title"}, [Read(CELL, Attribute("title"))]),
        (Read(CELL, Attribute("title")), {"attr": ""}, [Read(CELL)]),
        (
            Read(CELL, TEXT, (Line(1), Find("money"))),
            {"after": "Now"},
            [Read(CELL, TEXT, (Line(1), Between("Now"), Find("money")))],
        ),
        (Read(CELL, TEXT, (Between("Now"),)), {"after": ""}, [Read(CELL)]),
        (
            Read(LinkedData("Event.name")),
            {"before": "|"},
            [Read(LinkedData("Event.name"), TEXT, (Between(None, "|"),))],
        ),
        (Read(LinkedData("Event.name")), {"css": "h1"}, [Read(Elements("h1"))]),
        (Read(CELL), {"css": ""}, []),
    ],
)
def test_edit_changes_its_own_part_and_keeps_the_taught_scale(read, edit, reads):
    variant = Variant(fields={"fee": Rule((read,), scale=3)})
    [line] = rule_lines(Ruleset(schema=schema(fee="money", hall={"fixed": "Pier Room"}), variants=(variant,)))
    assert line.edited(line.parts() | edit).variants[0].rule("fee") == Rule(tuple(reads), scale=3)
