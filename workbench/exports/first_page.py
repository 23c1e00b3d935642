"""The first page of an exported scraper: its addresses, fields and settings, for a person to read and change."""

from __future__ import annotations

import json
import textwrap
from pprint import pformat
from typing import Any

from workbench.exports.rules_file import rules_data
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.formats import QUESTIONS

_WIDTH = 120
_ADDRESSES_ARE = {
    "script": "The files, folders or URLs that are read when none is given.",
    "spider": "Where the crawl starts, unless -a urls= gives other addresses.",
}
_OTHER_ANSWERS = {"missing_year": ", or a year", "time_zone": ', or one such as "Europe/Berlin"'}
_TIED_TO_THE_RULE = ("name", "id", "type", "many", "fixed")


def first_page(kind: str, rules: Ruleset) -> dict[str, str]:
    """Return the parts of the first page of a "script" or a "spider", by their names in the template."""
    data = rules_data(rules.model_copy(update={"route": rules.route.starting_at(())}))
    fields = data["schema"]["fields"]
    lines = []
    for field, written in zip(rules.schema.fields, fields, strict=True):
        shown = {"name": field.name, "type": field.type} | written | {"id": field.id}
        lines += [*_comment(_way_of(rules, field)), f"    {_literal(shown)},"]
    data["schema"]["fields"] = [{key: one[key] for key in _TIED_TO_THE_RULE if key in one} for one in fields]
    data.pop("formats", None)
    data.get("route", {}).pop("limit", None)
    addresses = "".join(f"\n    {_literal(url)}," for url in rules.route.urls)
    return {
        "addresses_are": _ADDRESSES_ARE[kind],
        "addresses": f"[{addresses}\n]" if addresses else "[]",
        "fields": "\n".join(lines),
        "settings": "\n".join(_settings(kind, rules)),
        "rules": pformat(data, width=_WIDTH, sort_dicts=False),
    }


def _way_of(rules: Ruleset, field: Field) -> str:
    """Return how a field is read, in words."""
    if field.fixed is not None:
        return "the same in every record"
    for variants, where in ((rules.variants, ""), (rules.linked.variants, ", on the linked page")):
        for variant in reversed(variants):
            for read in variant.rule(field.id).reads:
                return read.phrase() + where
    return "not on the page"


def _settings(kind: str, rules: Ruleset) -> list[str]:
    settings: list[tuple[str, object, str]] = [
        ("delay", 1.0, "seconds between two pages of one host; robots.txt may ask for more"),
        ("page_limit", rules.route.limit, "the most pages of one list"),
    ]
    if kind == "spider":
        settings.append(("hosts_at_a_time", 16, "each with one page at a time"))
    for question, (asked, answers) in QUESTIONS.items():
        choices = ", ".join(map(_literal, answers)) + _OTHER_ANSWERS.get(question.value, "")
        settings.append((question.value, getattr(rules.formats, question), f"{asked} {choices}"))
    return [f"    {_literal(name)}: {_literal(value)},  # {about}" for name, value, about in settings]


def _comment(text: str) -> list[str]:
    """The text may quote a page, so nothing in it may end the line or turn its direction."""
    plain = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.wrap(plain, _WIDTH, initial_indent="    # ", subsequent_indent="    # ")


def _literal(value: Any) -> str:
    """Return a value as Python, with double quotes where it is plain."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return repr(value)
