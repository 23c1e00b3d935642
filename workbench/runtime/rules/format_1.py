"""Rules in format 1, as format 2 has them. What is in neither format is passed on, for validation to name."""

from __future__ import annotations

import re
from typing import Any

from ..checks.places import tags_aside
from .rows import NoRecord

Data = dict[str, Any]

_PLACE_KEYS = ("css", "outside", "after_label", "with_text", "nth", "each")
_OTHER_KEYS = ("column", "json", "json_after", "attr", "take", "without", "cut", "split", "distinct", "parts", "join")
_BARE = {"date": "day", "time": "clock", "number": "figure"}  # format 1 cut these out without the words beside them
_LAST_FRAME = re.compile(r"(?<![\w.#-])iframe(?=[^\s>+~]*$)")


def upgraded(data: Data) -> Data:
    """A stored version does not name its format, so each part is known by its own shape."""
    if data.get("format", 1) != 1:
        return data
    data = data | {"format": 2}
    schema = data.get("schema")
    if isinstance(schema, dict) and schema.get("layout") == "listing" and not schema.get("feed"):
        data["schema"] = {"whole": True} | schema
    try:
        if "variants" in data:
            listing = isinstance(data.get("schema"), dict) and data["schema"].get("layout") == "listing"
            data["variants"] = [_variant(variant, listing) for variant in data["variants"]]
        if isinstance(route := data.get("route"), dict):
            data["route"] = route | {name: _read(route[name]) for name in ("items", "next_page") if route.get(name)}
    except (TypeError, AttributeError, KeyError):
        raise ValueError("its variants are not made as format 1 has them") from None
    return data


def _variant(variant: Any, listing: bool) -> Any:
    if not isinstance(variant, dict):
        return variant
    fields = {id: _rule(rule, listing) for id, rule in variant.get("fields", {}).items()}
    return variant | {"rows": _rows(variant.get("rows")), "fields": fields}


def _rows(rows: Any) -> Any:
    if not isinstance(rows, dict):
        return rows
    rows = dict(rows)
    if siblings := rows.pop("siblings", 0):
        rows["shape"] = {"kind": "elements", "siblings": siblings}
    if rows.pop("keep_all", False):
        rows["keep"] = list(NoRecord)
    return rows


def _rule(rule: Any, listing: bool) -> Any:
    if not isinstance(rule, dict):
        return rule
    reads = rule.get("reads", ())
    new = rule | {"reads": list(map(_read, reads)), "witnesses": list(map(_read, rule.get("witnesses", ())))}
    usual = rule.get("usual")
    if not isinstance(usual, dict):
        return new
    filled = usual.get("filled", False)
    expected = filled and (not listing or usual.get("every_row") or all(read.get("outside") for read in reads))
    checks = _text_checks(usual) + _place_checks(usual, reads)
    return new | {"usual": checks, "filled": filled, "expected": bool(expected), "repeats": usual.get("repeats", False)}


def _text_checks(usual: Data) -> list[Data]:
    checks: list[Data] = []
    if usual.get("digits") is not None or usual.get("letters") is not None:
        checks.append({"kind": "characters", "digits": usual.get("digits"), "letters": usual.get("letters")})
    if usual.get("shortest") or usual.get("longest") is not None:
        checks.append({"kind": "length", "shortest": usual.get("shortest", 0), "longest": usual.get("longest")})
    if usual.get("separators") is not None:
        checks.append({"kind": "separators", "known": usual["separators"]})
    if usual.get("masks"):
        checks.append({"kind": "form", "masks": usual["masks"]})
    if usual.get("paths"):
        checks.append({"kind": "words", "known": usual.get("wordings", ())})
    return checks


def _place_checks(usual: Data, reads: list[Data]) -> list[Data]:
    checks: list[Data] = []
    labels = {None if read.get("each") else read.get("after_label") for read in reads}
    if label := usual.get("label") or (labels.pop() if len(labels) == 1 else None):
        checks.append({"kind": "label", "text": label})
    if paths := usual.get("paths"):
        if any(read.get("attr") == "srcdoc" for read in reads):
            paths = [*paths, *(_LAST_FRAME.sub("saved-frame", path) for path in paths)]
        checks.append({"kind": "surroundings", "paths": paths})
        checks.append({"kind": "in_record", "tags": tags_aside(tuple(paths)), "struck": usual.get("struck", False)})
    if usual.get("neighbours"):
        checks.append({"kind": "neighbours", "count": usual["neighbours"]})
    if usual.get("whole_list"):
        checks.append({"kind": "whole_list"})
    return checks


def _read(read: Any) -> Any:
    if not isinstance(read, dict) or "place" in read:
        return read
    unknown = {key: value for key, value in read.items() if key not in _PLACE_KEYS + _OTHER_KEYS}
    return {"place": _place(read), "take": _take(read), "steps": _steps(read), **unknown}


def _place(read: Data) -> Data:
    if read.get("parts"):
        outside = {"outside": "page"} if read.get("outside") == "page" else {}
        parts = [_read(part | outside) for part in read["parts"]]
        return {"kind": "parts", "parts": parts, "joiner": " " if read.get("join") is None else read["join"]}
    if read.get("css") is None and read.get("json"):
        return {"kind": "linked_data", "path": read["json"]}
    place = {key: read[key] for key in _PLACE_KEYS if read.get(key) is not None}
    if read.get("attr") == "srcdoc":  # such a frame now stands in the page as its content
        place["css"] = _LAST_FRAME.sub("saved-frame", place["css"])
    column = [read["column"]] if read.get("column") else []
    # Format 1 read hidden elements, and some of its rules were taught on one. Shown ones now come first.
    return {"kind": "elements", **place, "column": column, "hidden": True}


def _take(read: Data) -> Data:
    take, attribute = read.get("take", "text"), read.get("attr")
    if read.get("json") and read.get("css"):
        return {"kind": "json", "path": read["json"], "attribute": attribute, "after": read.get("json_after")}
    if take == "background":
        return {"kind": take, "name": attribute or "style"}
    if take in ("srcset_first", "srcset_largest"):
        return {"kind": "srcset", "name": attribute or "srcset", "largest": take == "srcset_largest"}
    if attribute:
        return {"kind": "attribute", "name": attribute}
    if take == "text":
        return {"kind": take, "without": read.get("without")}
    return {"kind": take}


def _steps(read: Data) -> list[Data]:
    steps = _cut_steps(read.get("cut") or {})
    if read.get("split"):
        steps.append({"kind": "split", "at": read["split"]})
    if read.get("distinct"):
        steps.append({"kind": "distinct"})
    if read.get("join") is not None and not read.get("parts"):
        steps.append({"kind": "join", "joiner": read["join"]})
    return steps


def _cut_steps(cut: Data) -> list[Data]:
    steps: list[Data] = []
    if cut.get("line") is not None:
        steps.append({"kind": "line", "nth": cut["line"]})
    if cut.get("after") or cut.get("before"):
        steps.append({"kind": "between", **{key: cut[key] for key in ("after", "before", "last") if key in cut}})
    found, nth = cut.get("find"), cut.get("nth", 0)
    if cut.get("like"):
        steps.append({"kind": "like", "mask": cut["like"], "nth": nth})
    elif found == "word":
        steps.append({"kind": "word", "nth": nth})
    elif found:
        part = "whole" if found == "money" else "each"
        steps.append({"kind": "find", "type": "url" if found == "link" else found, "nth": nth, "part": part})
        if found in _BARE:
            steps.append({"kind": "bare", "of": _BARE[found]})
    return steps
