"""Rules as sentences that an analyst can read, and the differences between two rulesets."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import zip_longest

from workbench.runtime.rules.reads import Cut, Read, Rows, Rule
from workbench.runtime.rules.ruleset import Ruleset, Variant

_THINGS = {
    "a": "link",
    "td": "cell",
    "th": "header cell",
    "tr": "table row",
    "img": "image",
    "p": "paragraph",
    "li": "list item",
    "ul": "list",
    "ol": "list",
    "dd": "entry",
    "h1": "main heading",
    "meta": "meta tag",
    "title": "page title",
    "div": "block",
    "span": "text",
    "b": "bold text",
    "strong": "bold text",
    **dict.fromkeys(["h2", "h3", "h4", "h5", "h6"], "heading"),
}
_TAKES = {
    "own_text": "the own text of",
    "text_after": "the text that follows",
    "source": "the source of",
    "srcset_first": "the first image size of",
    "srcset_largest": "the largest image size of",
    "background": "the background image of",
}
_KINDS = {"money": "amount", "percent": "percentage", "link": "address"}
_COMPOUND = re.compile(r"""(?:\[[^\]]*\]|\([^)]*\)|\\.|[^\s>+~,])+""")
_NAME = re.compile(r"""[.#]((?:\\.|[\w-])+)|\[[\w-]+\W?="([^"]*)"\]""")


@dataclass(frozen=True)
class Change:
    field: str
    before: str
    after: str


def _ordinal(index: int) -> str:
    if index < 0:
        return "last" if index == -1 else f"{_ordinal(-index - 1)} last"
    return ("first", "second", "third", "fourth", "fifth")[index] if index < 5 else f"no. {index + 1}"


def _quote(marker: str) -> str:
    return "a line break" if marker == "\n" else f"“{marker.strip()}”"


def _thing(compound: str) -> str:
    tag = re.split(r"[^\w-]", compound)[0]
    name, place = _NAME.search(re.sub(r"\([^)]*\)", "", compound)), re.search(r":nth-[\w-]+\((\d+)\)", compound)
    words = [
        _ordinal(-int(place[1]) if "last" in place[0] else int(place[1]) - 1) if place else "",
        f"“{name[1] or name[2]}”" if name else "",
    ]
    return " ".join(filter(None, [*words, _THINGS.get(tag, f"{tag} element" if tag else "element")])).replace("\\", "")


def _element(css: str) -> str:
    compounds = _COMPOUND.findall(css)
    if "," in re.sub(r"\[[^\]]*\]|\([^)]*\)", "", css):
        return " or ".join(map(_thing, compounds))
    if len(compounds) < 2:
        return _thing(css)
    return f"{_thing(compounds[-1])} {'after' if ' + ' in css else 'in'} the {_thing(compounds[0])}"


def _where(read: Read) -> str:
    if read.parts:
        return " and ".join(map(_read, read.parts))
    if read.css is None:
        return f"{read.json} in the page's structured data"
    words = ["the", "" if read.nth is None else _ordinal(read.nth), _element(read.css)]
    words += [f"after the label “{read.after_label}”"] * bool(read.after_label)
    words += [f"under the header “{read.column}”"] * bool(read.column)
    words += [f"that starts with “{read.with_text}”"] * bool(read.with_text)
    words += [{"page": "outside the row", "above": "nearest above the row"}.get(read.outside or "", "")]
    place = " ".join(filter(None, words))
    if read.json:
        return f"{read.json} in the JSON of {place}"
    place = f"each {_element(read.each)} in {place}" if read.each else place
    if read.take != "text":
        return f"{_TAKES[read.take]} {place}"
    if read.attr and read.attr != "content":
        return f"the {'address' if read.attr in ('href', 'src') else read.attr} of {place}"
    return f"{place}, without its {_element(read.without)}" if read.without else place


def _cut(cut: Cut) -> str:
    last = "the last " * cut.last
    words = [f"the {_ordinal(cut.nth)} {_KINDS.get(cut.find, cut.find)}"] if cut.find else []
    words = words or [f"the {_ordinal(cut.nth)} text of the form {cut.like}" if cut.like else "the part"]
    words += [f"after {last}{_quote(cut.after)}"] if cut.after else []
    if cut.before and not (cut.after and cut.before == "\n"):  # the end of the line goes without saying
        words.append(f"before {'' if cut.after else last}{_quote(cut.before)}")
    return " ".join(words + ([] if cut.line is None else [f"on the {_ordinal(cut.line)} line"]))


def _read(read: Read) -> str:
    text = f"{_cut(read.cut)} in {_where(read)}" if read.cut else _where(read)
    text += f", split at {' and '.join(map(_quote, read.split))}" if read.split else ""
    return text + ("" if read.join is None else f", joined with {_quote(read.join) if read.join.strip() else 'spaces'}")


def read_sentence(read: Read) -> str:
    text = _read(read)
    return text[0].upper() + text[1:] if read.css or read.parts or read.cut else text


def rule_sentence(rule: Rule | None) -> str:
    if rule is None or not rule.reads:
        return "No rule yet"
    return "; or else ".join([read_sentence(rule.reads[0]), *map(_read, rule.reads[1:])])


def rows_sentence(rows: Rows | None) -> str:
    if rows is None:
        return "No rule yet"
    siblings = f", with up to {rows.siblings} more after it" if rows.siblings else ""
    return f"Each {_element(rows.css)}{f' below “{rows.after_label}”' if rows.after_label else ''}{siblings}"


def changes(before: Ruleset, after: Ruleset) -> list[Change]:
    """The fields whose reads or definition differ. A listing's row selector counts as the field "(rows)"."""
    old_fields, new_fields = ({f.id: f for f in rules.schema.fields} for rules in (before, after))
    found = []
    for id, field in (old_fields | new_fields).items():
        if old_fields.get(id) != new_fields.get(id):
            told = [
                fields[id].model_dump(exclude_defaults=True, exclude={"id"}) if id in fields else {}
                for fields in (old_fields, new_fields)
            ]
            found.append(
                Change(field.name, *(", ".join(f"{k} {v}" for k, v in t.items()) or "No such field" for t in told))
            )
    for old, new in zip_longest(before.variants, after.variants, fillvalue=Variant()):
        if old.rows != new.rows:
            found.append(Change("(rows)", rows_sentence(old.rows), rows_sentence(new.rows)))
        for id, field in new_fields.items():
            if old.fields.get(id, Rule()).reads != new.fields.get(id, Rule()).reads:
                found.append(Change(field.name, rule_sentence(old.fields.get(id)), rule_sentence(new.fields.get(id))))
    return found
