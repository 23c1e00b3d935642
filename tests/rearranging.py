"""Move, restyle, wrap or cut a random part of a page's rows, and see whether the rules ship it wrong."""

import re
from collections import Counter
from dataclasses import replace

import workbench as wb
from workbench.runtime.rules.extraction import trace

WAYS = ("move", "restyle", "wrap", "cut")
_CLASSES = re.compile(r'(?<= class=")[^"]*')
_ITEM_TAG = re.compile(r"\A<li\b(.*)</li>\Z", re.DOTALL)
_PLACE = "\ue000{}\ue001"  # stands in the tree for markup that is put in once it is text again


def can_be_rearranged(rules, page):
    """Returns whether the page reads with no problem, as three or more rows that are elements of its markup."""
    document = page.parse()
    traced = trace(rules, page, document)
    if traced.result.problems or len(traced.entries) < 3:
        return False
    row = traced.entries[0].scope.row
    return row.line is None and document.tag(row.head) not in ("json-row", "td", "th")


def rearranged(rules, page, way, rng):
    """Returns the page with some of its rows changed in that way."""
    document = page.parse()
    rows = [entry.scope.row.members for entry in trace(rules, page, document).entries]
    count = rng.randint(1, len(rows) // 2)
    start = rng.choice([0, len(rows) - count, rng.randrange(len(rows) - count + 1)])
    chosen = rows[start : start + count] if rng.random() < 0.7 else rng.sample(rows, count)
    if way == "cut":
        chosen = [rng.choice(rows[1:])]
    markups = ["".join(member.html for member in members) for members in chosen]
    is_table = chosen[0][0].tag == "tr"
    if way == "move":
        holder = _holder(document, rows)
        (holder.insert_before if start == 0 else holder.insert_after)(_PLACE.format("new"))
    for number, members in enumerate(chosen):
        members[0].insert_before(_PLACE.format(number))
        for member in members:
            member.remove()
    html = document.parser.html
    if way == "cut":
        return replace(page, html=html.partition(_PLACE.format(0))[0] + markups[0][: rng.randrange(len(markups[0]))])
    if way == "restyle" or rng.random() < 0.4:
        depth = rng.choice([1, 0])  # the row's own classes, or all of them
        markups = [_restyled(markup, depth) for markup in markups]
    if way == "wrap":
        wrapper = '</tbody><tbody class="group">{}</tbody><tbody>' if is_table else '<div class="group">{}</div>'
        markups = list(map(wrapper.format, markups))
    if way == "move":
        inner = ("<table>{}</table>" if is_table else "<div>{}</div>").format("".join(markups))
        html = html.replace(_PLACE.format("new"), f"<section><h2>Also on</h2>{inner}</section>")
        markups = [""] * len(markups)
    for number, markup in enumerate(markups):
        html = html.replace(_PLACE.format(number), markup)
    return replace(page, html=html)


def _holder(document, rows):
    """Returns the element that holds all the rows, or the last row's list where that is the whole body."""
    around = (node for node in document.lineage(rows[0][0].parent) if document.holds(node, rows[-1][0]))
    holder = next(node for node in around if node.tag not in ("tbody", "thead"))
    return holder.last_child if holder.tag == "body" else holder


def _restyled(markup, depth):
    markup = _CLASSES.sub(lambda names: " ".join(f"new-{name}" for name in names[0].split()), markup, count=depth)
    return _ITEM_TAG.sub(r"<div\1</div>", markup)


def ships_wrong(rules, page, changed, way):
    """Returns whether the changed page gives other records with no problem.

    A row that has moved stands under other headings, so only the texts within it are compared.
    """
    result = wb.extract(rules, changed)
    if result.problems:
        return False
    names = [field.name for field in rules.schema.fields]
    if way == "move":
        names = [rules.schema.field_with_id(id).name for id in rules.variants[0].own_fields()]
    return _records(result, names) != _records(wb.extract(rules, page), names)


def _records(result, names):
    return Counter(str([texts[name] for name in names]) for texts in result.texts)
