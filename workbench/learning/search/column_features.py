"""The features that only a whole column can show. `resources/search/features.toml` says what each is for."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice, pairwise
from statistics import fmean, median

from workbench.learning.search.forms import FORMS
from workbench.learning.search.wanted import Wanted
from workbench.learning.search.weights import Features
from workbench.learning.search.words import stems
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import AsAbove, Read
from workbench.runtime.values.dates import in_an_unknown_zone
from workbench.runtime.values.formats import Ambiguous
from workbench.runtime.values.value_type import Parsed, Value

_DATES_OF_PAGE = 2
_LIST_LEVELS = 4  # from an item up to its list
_RANKS = 3  # rows
_MOSTLY = 0.6
_LARGE = 10_000
_SMALL = 100
_FAR_OVER_WHOLE = 2000  # even in basis points, the middle one of a few weights is less
_FAR_YEARS = 3
_NIGHT = range(1, 7)  # hours


def absent_features(wanted: Wanted) -> Features:
    """Return the features of leaving a field empty."""
    may_have_gaps = not wanted.concept.sparse and (wanted.is_core or wanted.family == "time")
    return {"absent": 1.0, "absent_though_main": wanted.is_core, "any_gap": may_have_gaps}


def column_features(
    wanted: Wanted, reads: Sequence[Read], cells: Sequence[Cell], values: Sequence[str], cost: float
) -> Features:
    concept, read = wanted.concept, reads[0]
    filled = list(filter(None, values))
    distinct = len(set(filled))
    gaps = fmean(not cell.hits and not cell.placeholder for cell in cells)
    several = fmean(len(set(cell.texts)) > 1 for cell in cells if cell.hits)
    features: Features = {
        "gaps": 0.0 if concept.sparse else gaps,
        "gaps_in_main": gaps * wanted.is_core,
        "any_gap": gaps > 0 and not concept.sparse,
        "filled_though_rare": (1 - gaps) * concept.sparse,
        "more_items" if wanted.field.many else "several": several,
        "fragile": cost,
        "fallbacks": len(reads) - 1,
        "as_above": isinstance(read.place, AsAbove),
        "by_header": isinstance(read.place, Elements) and read.place.outside == "header" and distinct > 1,
    }
    if wanted.family == "items":
        features |= _of_later_items(wanted, [cell for cell in cells if len(cell.hits) > 1])
    if len(filled) > 1:
        features["varied"] = (distinct - 1) / (len(filled) - 1)
        features["log_distinct"] = math.log(distinct) / math.log(len(filled))
        features["recurring"] = 1 < distinct < len(filled)
        features["constant"] = distinct == 1 and concept.varies
        features["same_first_word"] = wanted.family == "name" and distinct > _RANKS and _start_alike(cells)
        features["constant_code"] = distinct == 1 and concept.looks == "code"
    if isinstance(read.place, Elements) and read.place.outside:
        features["one_for_all"] = len({cell.document.key(cell.node) for cell in cells if cell.hits}) == 1
    features["said_of_the_list"] = concept.of_page and cells[0].scope.is_page
    if concept.of_page and not cells[0].scope.is_page:
        features["varies_in_one_list"] = distinct > _DATES_OF_PAGE
        features["same_in_one_list"] = distinct == 1 and read.place.is_own and gaps == 0
    return {name: value for name, value in features.items() if value}


def _start_alike(cells: Sequence[Cell]) -> bool:
    """Tell whether most texts start with one word, as those of buttons and of numbered rounds do."""
    firsts = Counter(text.partition(" ")[0] for text in {cell.hits[0].text for cell in cells if cell.hits})
    return firsts.most_common(1)[0][1] > _MOSTLY * firsts.total()


def _of_later_items(wanted: Wanted, lists: Sequence[Cell]) -> Features:
    """Return what the items after the first say. Only the first is weighed as a value."""
    form = FORMS.get(wanted.concept.looks)
    odd, apart = [0.0], [0.0]
    for cell in lists:
        document, first = cell.document, cell.node
        holder = list(islice(document.lineage(first), _LIST_LEVELS))[-1]
        odd.append(fmean(form is not None and not form.fullmatch(hit.text) for hit in cell.hits))
        apart.append(fmean(not document.holds(holder, hit.nodes[0]) for hit in cell.hits))
    return {"items_lack_form": max(odd), "items_apart": fmean(apart[1:] or apart)}


def past_features(cells: Sequence[Cell], past: Sequence[str]) -> Features:
    """Return how much a column is like the texts that its field had before a redesign."""
    texts = [cell.hits[0].text for cell in cells if cell.hits]
    if not any(past) or not texts:
        return {}
    words = {word for text in past for word in stems(text).split() if not word.isdigit()}
    own = [word for text in texts for word in stems(text).split() if not word.isdigit()]
    known = set(map(text_key, past))
    return {
        "same_as_before": fmean(text_key(text) in known for text in texts),
        "words_as_before": fmean(word in words for word in own) if own else 0.0,
        "length_unlike_before": abs(math.log(median(map(len, texts)) / median(map(len, filter(None, past))))),
    }


def values_of(wanted: Wanted, cells: Sequence[Cell]) -> tuple[list[str], Features]:
    """Return for each cell a text that is equal where values are, and the features of the values as typed."""
    if not wanted.field.is_typed or wanted.type.is_link:
        return ["|".join(sorted(text_key(text).casefold() for text in _taken(cell))) for cell in cells], {}
    filled = [cell for cell in cells if cell.hits]
    outcomes = []
    lacks_zone = False
    for group in [[cell] for cell in filled] if cells[0].scope.is_page else [filled]:
        setting = group[0].setting
        texts = [(cell.hits[0].text, cell.context()) for cell in group]
        if setting.formats.time_zone is None and wanted.type.is_temporal:
            lacks_zone = lacks_zone or bool(in_an_unknown_zone(texts, setting))
            setting = replace(setting, formats=setting.formats.model_copy(update={"time_zone": "local"}))
        outcomes += wanted.type.parse_column(texts, setting)
    typed = [outcome.value for outcome in outcomes if isinstance(outcome, Parsed) and outcome.value is not None]
    features: Features = {
        "unreadable": fmean(not isinstance(outcome, Parsed | Ambiguous) for outcome in outcomes),
        "lacks_zone": lacks_zone,
        "ambiguous": fmean(isinstance(outcome, Ambiguous) for outcome in outcomes),
    }
    if typed and wanted.family == "amount":
        features |= _of_amounts(wanted, [amount for amount in map(wanted.type.amount, typed) if amount is not None])
    elif typed:
        features |= _of_moments(typed, filled[0].setting.captured_at, cells[0].scope.is_page)
        features["past_though_ahead"] = features.get("past", 0.0) * (wanted.concept.looks == "ahead")
    keys = iter(_key(wanted, outcome, cell) for outcome, cell in zip(outcomes, filled, strict=True))
    return [next(keys) if cell.hits else "" for cell in cells], {name: one for name, one in features.items() if one}


def _taken(cell: Cell) -> list[str]:
    return cell.texts if cell.field.many else cell.texts[:1]


def _key(wanted: Wanted, outcome: object, cell: Cell) -> str:
    if not isinstance(outcome, Parsed) or outcome.value is None:
        return text_key(cell.hits[0].text)
    if isinstance(outcome.value, time | datetime):
        return outcome.value.replace(tzinfo=None).isoformat(timespec="minutes")
    amount = wanted.type.amount(outcome.value)
    return str(outcome.value) if amount is None else f"{amount.normalize():f}"


def _of_moments(values: Sequence[Value], captured_at: datetime | None, is_page: bool) -> Features:
    days = [value.toordinal() for value in values if isinstance(value, date)]
    clocks = [value for value in values if isinstance(value, time | datetime)]
    features: Features = {}
    if days and captured_at:
        features["far_off"] = fmean(abs(day - captured_at.toordinal()) > 365 * _FAR_YEARS for day in days)
        features["past"] = 0.0 if is_page else fmean(day < captured_at.toordinal() for day in days)
    steps = [later - earlier for earlier, later in pairwise(days) if later != earlier]
    if len(steps) > 1 and not is_page:
        features["out_of_order"] = 2 * min(fmean(step > 0 for step in steps), fmean(step < 0 for step in steps))
    if clocks:
        features["odd_minutes"] = fmean(clock.minute % 5 > 0 for clock in clocks)
        features["at_night"] = fmean(clock.hour in _NIGHT for clock in clocks)
    return features


def _of_amounts(wanted: Wanted, amounts: list[Decimal]) -> Features:
    if len(amounts) < 2:
        return {}
    looks = wanted.concept.looks
    is_constant = len(amounts) > _RANKS and len(set(amounts)) == 1
    is_falling = amounts == sorted(amounts, reverse=True)
    is_mixed = 4 * sum(amount < 0 for amount in amounts) >= len(amounts)
    are_ranks = len(amounts) > _RANKS and amounts[0] == 1 and all(a < b and b % 1 == 0 for a, b in pairwise(amounts))
    return {
        "row_numbers": are_ranks and bool(wanted.concept.name),
        "falling": looks in ("share", "large") and is_falling,
        "no_shares": looks == "share" and (is_mixed or sum(amounts) > 110),
        "far_over_whole": looks == "share" and median(amounts) > _FAR_OVER_WHOLE,
        "same_amount": is_constant and (looks in ("large", "count") or (looks == "share" and not amounts[0])),
        "small": looks == "large" and max(amounts) < _SMALL,
        "large": (1 if median(amounts) >= _LARGE else -1) * (looks == "large"),
    }
