"""Every part of a rule can be written to the rules file."""

from dataclasses import is_dataclass

from workbench.runtime.rules.parts import Part
from workbench.runtime.rules.ruleset import Ruleset


def descendants(kind):
    for child in kind.__subclasses__():
        yield child
        yield from descendants(child)


def test_every_part_is_in_the_file_format():
    parts = {kind.__name__ for kind in descendants(Part) if is_dataclass(kind)}
    assert "Rest" in parts
    assert parts <= Ruleset.model_json_schema()["$defs"].keys()
