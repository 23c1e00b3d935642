"""Read a page's texts from rules given as plain data. Exported scrapers start here."""

from __future__ import annotations

import re
from typing import Any

from workbench.runtime.documents.document import Tree
from workbench.runtime.rules.reads import Cut, Read, Rows, Rule, Usual
from workbench.runtime.rules.records import doubt_about_rows, find_records, nearest_layout
from workbench.runtime.rules.weighing import Weigher

_MAY_BE_TYPED = re.compile(r"\d|free|frei|grat|kostenlos|libre|noon|midnight", re.IGNORECASE)


def read_from(data: dict[str, Any]) -> Read:
    nested: dict[str, Any] = {
        "cut": Cut(**data["cut"]) if "cut" in data else None,
        "split": tuple(data.get("split", ())),
        "parts": tuple(map(read_from, data.get("parts", ()))),
    }
    return Read(**(data | nested))


def _weigher(field: dict[str, Any], rule: dict[str, Any]) -> Weigher:
    reads, witnesses = (tuple(map(read_from, rule.get(name, ()))) for name in ("reads", "witnesses"))
    return Weigher(
        Rule(reads, witnesses, Usual(**rule.get("usual", {}))),
        field["many"],
        field["link"],
        readable=lambda text: not field["digits"] or bool(_MAY_BE_TYPED.search(text)),
    )


def read_tree(rules: dict[str, Any], tree: Tree) -> tuple[list[dict[str, Any]], list[str]]:
    """A page's records as texts, and a sentence for each reason to doubt them."""
    variant = rules["variants"][nearest_layout(tree, [v.get("landmarks", ()) for v in rules["variants"]])]
    weighers = {f["id"]: _weigher(f, variant.get("fields", {}).get(f["id"], {})) for f in rules["fields"]}
    records, problems = [], []
    rows = Rows(**variant["rows"]) if "rows" in variant else None
    found = find_records(tree, rows, weighers)
    if rows and (doubt := doubt_about_rows(rows, [scope for scope, _ in found])):
        problems.append(f"{doubt}.")
    for number, (_, cells) in enumerate(found, 1):
        record: dict[str, Any] = {}
        for field in rules["fields"]:
            finding, name = cells[field["id"]], field["name"]
            record[name] = (finding.texts if field["many"] else finding.texts[0]) if finding.hits else None
            name += f", row {number}" * rules["listing"]
            if finding.doubt:
                problems.append(f"{name}: {finding.doubt[1]}.")
            elif not finding.hits and field["required"]:
                problems.append(f"{name}: This required field is missing.")
            elif not finding.hits and weighers[field["id"]].rule.is_missed(in_row=rules["listing"]):
                problems.append(f"{name}: Nothing was found, though this field is usually there.")
        records.append(record)
    return records, problems if records else ["No rows were found."]
