"""Fit the search's weights to labelled pages, and cross-validate them over sites.

uv run --with scipy python -m tests.benchmarks.fit_weights EXAM_FOLDER [--write]

Each choice of the search, of a row set or of a column, is a conditional logit. The weights start from
resources/search/features.toml and are held near it, so a feature that no page shows keeps its weight.
The candidates depend on the present weights: after a large change, fit twice.
"""

import argparse
import json
import pickle
import sys
import tomllib
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

import workbench as wb
from tests.layouts import LAYOUTS
from workbench.learning.examples import Study
from workbench.learning.sampling import evenly
from workbench.learning.search.assignment import Assignment, is_free
from workbench.learning.search.column_features import absent_features
from workbench.learning.search.concepts import concept_named
from workbench.learning.search.excerpts import excerpt_of
from workbench.learning.search.lists import ListSearch, varied
from workbench.learning.search.options import Search
from workbench.learning.search.samples import PAGES, sample_of_pages
from workbench.learning.search.wanted import Wanted, template_fields, wanted_of
from workbench.runtime.rules.schema import Field

RESOURCES = Path(__file__).parents[2] / "resources" / "search"
FOLDS = 5
# How far a weight is expected to lie from where it starts. What all fields share moves least.
SPREADS = {"column": 0.4, "looks": 0.8, "fit": 0.8}
FAMILY_SPREAD, LAYOUT_SPREAD = 0.6, 0.7
# A programme whose labels lack one of these mostly has none. That is weak evidence, since labels may be partial.
UNLABELLED = {"price": "money", "venue": "text", "end_date": "date"}
UNLABELLED_WEIGHT = 0.15
PINNED = {"fragile"}  # it is about other days, which the labels know nothing of
ABSENT = {layout.name: layout.absent for layout in LAYOUTS}


@dataclass
class Decision:
    site: str
    kind: str
    groups: tuple
    candidates: list  # of features
    right: list
    weight: float = 1.0


def page_of(saved):
    return wb.Page(saved.html, url=saved.url, captured_at=saved.captured_at)


def schema_of(site):
    fields = [{"name": field.name, "type": field.type, "many": field.many} for field in site.fields]
    return wb.Schema.model_validate({"layout": site.layout, "fields": fields})


def accuracy(field, column, truths):
    """The share of a column's cells that are right. `truths` has each record's page and values, or None."""
    from marking import mark

    marks = []
    for cell, value, (saved, truth) in zip(column.cells, column.values, truths, strict=True):
        if truth is not None and field.name in truth:
            is_typed = field.typed and field.type not in ("text", "url", "image")
            got = [value] if is_typed else cell.texts[: None if field.many else 1]
            try:
                marks.append(mark(field, got, truth[field.name], saved.url) == "right")
            except ArithmeticError:
                marks.append(False)
    return sum(marks) / (len(marks) or 1)


def column_decisions(site, fields, assignment, truths, least):
    """One decision for each field. A column that another field rightly has is no candidate."""
    is_page = assignment.sample.is_of_pages
    assignment.find_titles(fields)
    marked = {}
    for field, wanted in zip(site.fields, fields, strict=True):
        marked[wanted] = [(accuracy(field, column, truths), column) for column in assignment.columns_of(wanted)]
    best = {wanted: max(own, key=lambda pair: pair[0], default=(0, None)) for wanted, own in marked.items()}
    taken = {wanted: column.cells for wanted, (share, column) in best.items() if share >= least}
    for wanted, own in marked.items():
        others = [cells for other, cells in taken.items() if other is not wanted and wanted.family != "name"]
        own = [(share, column) for share, column in own if share == best[wanted][0] or is_free(column.cells, others)]
        is_absent = is_page and best[wanted][0] < least / 2
        if own and (wanted in taken or is_absent):
            right = [not is_absent and share == best[wanted][0] for share, _ in own]
            # A template's field should be found in the template too. Any other is looked for only if it is asked for.
            is_in_a_template = any(wanted.field.name in names for names in template_fields())
            absent = [] if wanted.is_asked_for and not is_in_a_template else [absent_features(wanted)]
            candidates = [*(column.features for _, column in own), *absent]
            kind = f"{wanted.family} {'on pages' if is_page else 'in rows'}"
            yield Decision(
                site.name, kind, wanted.weights(is_page).groups, candidates, right + [is_absent] * len(absent)
            )
    absent = ABSENT.get(site.name, UNLABELLED if site.group == "programme" else {})
    for name, kind in absent.items():
        if name not in {field.name for field in site.fields}:
            wanted = Wanted(Field(name=name, type=kind), concept_named(name, kind))
            columns = [column for column in assignment.columns_of(wanted) if is_free(column.cells, taken.values())]
            candidates = [*(column.features for column in columns), absent_features(wanted)]
            weight = 1.0 if site.name in ABSENT else UNLABELLED_WEIGHT
            right = [False] * len(columns) + [True]
            yield Decision(site.name, "absent", wanted.weights(False).groups, candidates, right, weight)


def aligned(fit, saved):
    """The true values of each sampled row, if the row set has as many records as the page."""
    for rows in (list(fit.kept), fit.rows):
        if len(rows) == len(saved.truth):
            truth = dict(zip(rows, saved.truth, strict=True))
            return lambda assignment: [(saved, truth.get(row)) for row in assignment.sample.records]
    return None


def quality(site, fit, saved):
    """How right a row set is with its best columns."""
    truths = aligned(fit, saved)
    if truths is None:
        return 0.0
    shares = []
    for field, wanted in zip(site.fields, fit.fields, strict=True):
        columns = fit.assignment.columns_of(wanted)
        shares.append(max((accuracy(field, column, truths(fit.assignment)) for column in columns), default=0.0))
    return sum(shares) / len(shares) - 0.05 * (len(fit.kept) != len(saved.truth))


def listing_decisions(site):
    [saved] = site.pages
    lists = ListSearch(wb.Ruleset(schema=schema_of(site)), [Study.of(page_of(saved))], Search())
    row_sets, count = lists.row_sets(), len(saved.truth)
    fitting = [one for one in row_sets if count <= len(one.listing.rows) <= 1.5 * count + 3]
    fits = list(filter(None, map(lists.fit, dict.fromkeys([*varied(row_sets)[:5], *fitting[:3]]))))
    fits = lists.followed(fits)
    qualities = [quality(site, fit, saved) for fit in fits]
    if max(qualities, default=0) < 0.6:
        return [Decision(site.name, "no right rows", (), [], [])]
    right = [fit for fit, own in zip(fits, qualities, strict=True) if own > max(qualities) - 0.03]
    sets = {fit.row_set for fit in right}
    row_sets = list(dict.fromkeys([*row_sets, *sets]))
    best = max(right, key=lambda fit: fit.score)
    assignment = best.widened()
    return [
        Decision(site.name, "looks", ("looks",), [one.features for one in row_sets], [one in sets for one in row_sets]),
        Decision(site.name, "fit", ("fit",), [fit.features for fit in fits], [fit in right for fit in fits]),
        *column_decisions(site, best.fields, assignment, aligned(best, saved)(assignment), least=0.8),
    ]


def detail_decisions(site):
    pages = evenly(site.pages[:10], PAGES)
    sample = sample_of_pages([excerpt_of(Study.of(page_of(saved))) for saved in pages])
    truths = [(saved, saved.truth[0]) for saved in pages]
    return list(column_decisions(site, wanted_of(schema_of(site).fields), Assignment(sample, Search()), truths, 0.5))


def made_up_site(layout):
    import cases

    truth = [{name: [value] if value else [] for name, value in row.items()} for row in layout.rows]
    saved = cases.Saved(layout.name, layout.html.encode(), layout.url, truth, captured_at=layout.captured_at)
    fields = [cases.Field(name, kind, typed=True) for name, kind in layout.fields.items()]
    return cases.Site(layout.name, "made-up", fields, [saved], "listing")


def decisions_of(site):
    return listing_decisions(site) if site.layout == "listing" else detail_decisions(site)


def spread_of(group):
    if group.startswith("column"):
        return SPREADS["column"]
    return SPREADS.get(group, LAYOUT_SPREAD if " " in group else FAMILY_SPREAD)


class Model:
    def __init__(self, decisions, start):
        known = {name for group in start.values() for name in group}
        numbers = {(group, name): None for group in start for name in start[group]}
        entries = []
        candidates = [(one, features) for one in decisions for features in one.candidates]
        for row, (decision, features) in enumerate(candidates):
            if unknown := features.keys() - known:
                sys.exit(f"features.toml lacks {', '.join(unknown)}.")
            entries += [(row, (group, name), value) for group in decision.groups for name, value in features.items()]
        self.keys = list(numbers | {key: None for _, key, _ in entries})
        numbers = {key: number for number, key in enumerate(self.keys)}
        rows, keys, values = zip(*entries, strict=True)
        shape = (len(candidates), len(self.keys))
        self.features = csr_matrix((numpy.array(values, float), (rows, [numbers[key] for key in keys])), shape)
        self.sizes = [len(one.candidates) for one in decisions]
        self.firsts = numpy.cumsum([0, *self.sizes[:-1]])
        self.right = numpy.array([flag for one in decisions for flag in one.right])
        self.start = numpy.array([start.get(group, {}).get(name, 0.0) for group, name in self.keys])
        largest = abs(self.features).max(axis=0).toarray().ravel()  # a feature with a wide range needs a small weight
        self.spread = numpy.array([spread_of(group) for group, _ in self.keys]) / numpy.maximum(largest / 2, 1)
        self.spread *= [name not in PINNED for _, name in self.keys]

    def fitted(self, importance):
        """The weights, given how much each decision counts."""

        def loss(steps):
            odds = numpy.exp(self.features @ (self.start + steps * self.spread))
            total, right = numpy.add.reduceat(odds, self.firsts), numpy.add.reduceat(odds * self.right, self.firsts)
            slope = odds / numpy.repeat(total, self.sizes) - odds * self.right / numpy.repeat(right, self.sizes)
            gradient = self.spread * (self.features.T @ (slope * numpy.repeat(importance, self.sizes)))
            return importance @ numpy.log(total / right) + steps @ steps / 2, gradient + steps

        return self.start + self.spread * minimize(loss, 0 * self.start, jac=True, method="L-BFGS-B").x

    def chooses_rightly(self, weights):
        scores = numpy.split(self.features @ weights, self.firsts[1:])
        return numpy.array([self.right[first + own.argmax()] for first, own in zip(self.firsts, scores, strict=True)])


def report(decisions, model):
    importance = numpy.array([one.weight for one in decisions])
    folds = numpy.array([zlib.crc32(one.site.encode()) % FOLDS for one in decisions])
    unseen = numpy.zeros(len(decisions), bool)
    for fold in range(FOLDS):
        unseen |= model.chooses_rightly(model.fitted(importance * (folds != fold))) & (folds == fold)
    weights = model.fitted(importance)
    columns = {"start": model.chooses_rightly(model.start), "unseen": unseen, "seen": model.chooses_rightly(weights)}
    kinds = numpy.array([one.kind for one in decisions])
    for kind in [*sorted(set(kinds)), "all"]:
        own = kinds == kind if kind != "all" else kinds != "absent"
        print(
            f"{kind:16} {own.sum():4}", *(f"{name} {right[own].sum():4}" for name, right in columns.items()), sep="  "
        )
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("exam", type=Path, help="the folder with cases.py, marking.py and data/")
    parser.add_argument("--write", action="store_true", help="replace resources/search/weights.json")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the decisions between runs")
    args = parser.parse_args()
    sys.path.insert(0, str(args.exam))
    import cases

    data = args.exam / "data"
    sites = {
        "listings": [*(one.site for one in cases.programmes(data)), *cases.listings(data)],
        "layouts": list(map(made_up_site, LAYOUTS)),
        "pages": cases.sites(data),
    }
    decisions = []
    for name, own in sites.items():
        kept = args.keep and args.keep / f"{name}.pickle"
        if kept and kept.exists():
            found = pickle.loads(kept.read_bytes())
        else:
            with ProcessPoolExecutor() as pool:
                found = [decision for some in pool.map(decisions_of, own) for decision in some]
        if kept:
            kept.write_bytes(pickle.dumps(found))
        decisions += found
    print("No row set is right on:", *(one.site for one in decisions if not one.candidates))
    decisions = [one for one in decisions if one.candidates]
    model = Model(decisions, tomllib.loads((RESOURCES / "features.toml").read_text(encoding="utf-8")))
    weights = report(decisions, model)
    if args.write:
        table = {}
        for (group, name), weight in sorted(zip(model.keys, weights, strict=True)):
            if abs(weight) >= 0.02:
                table.setdefault(group, {})[name] = round(weight, 2)
        (RESOURCES / "weights.json").write_text(json.dumps(table, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
