"""Pruning and the python export on the exam's real pages: python -m tests.benchmarks.real_sites EXAM"""

import html
import json
import runpy
import statistics
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import workbench as wb
from workbench.exports.scripts import python_script
from workbench.learning.examples import Study
from workbench.llm.proposer import known_places
from workbench.llm.pruning import budget_for, pruned
from workbench.runtime.documents.text import squeezed

sys.path.insert(0, sys.argv[1])
cases, exam, product = map(import_module, ("cases", "exam", "product"))
DATA = Path(sys.argv[1], "data")


def page_of(saved):
    return wb.Page(saved.html, saved.url)


def schema_of(site):
    fields = [{"name": field.name, "type": field.type, "many": field.many} for field in site.fields]
    return wb.Schema.model_validate({"layout": site.layout, "fields": fields})


def pruning(sites):
    """A text value survives if its first 40 characters do. For a list, its first item counts."""
    sizes, kept = [], {"with_anchors": [], "without_anchors": []}
    for site in sites:
        for saved in site.pages[:3]:
            texts = {f.name: found[0] for f in site.fields if f.type == "text" and (found := saved.truth[0][f.name])}
            study = Study.of(wb.Example(page_of(saved), [texts]))
            anchors = known_places(wb.Ruleset(schema=schema_of(site)), study)
            for name, places in zip(kept, (anchors, []), strict=True):
                prompt = pruned(study.document, budget_for(len(saved.html)), places)
                document = wb.Page(prompt).parse()
                searched = squeezed(html.unescape(prompt) + document.source(document.root))
                kept[name] += [squeezed(text)[:40] in searched for text in texts.values()]
                sizes.append(len(prompt) / len(saved.html))
    return {"median_share_of_page": round(statistics.median(sizes), 3)} | {
        n: round(100 * statistics.mean(k), 1) for n, k in kept.items()
    }


def export(sites, folder):
    """Cells on all pages, after teaching two pages or two rows."""
    same = []
    for site in sites:
        lessons = [exam.first_rows(saved, 2) for saved in site.pages[:2]]
        rules = product.teach(site.layout, site.fields, lessons, [exam.unlabelled(p) for p in site.pages[2:10]]).rules
        script = Path(folder, "scraper.py")
        script.write_text(python_script(rules), encoding="utf-8")
        extract = runpy.run_path(str(script))["extract"]
        for page in map(page_of, site.pages):
            theirs = extract(page.text(), page.url)[0]
            for row, texts in enumerate(wb.extract(rules, page).texts):
                same += [row < len(theirs) and theirs[row][name] == text for name, text in texts.items()]
    return {"cells": len(same), "same": round(100 * statistics.mean(same), 2)}


if __name__ == "__main__":
    sites = cases.sites(DATA)
    listings = [*cases.listings(DATA), *(programme.site for programme in cases.programmes(DATA))]
    print(json.dumps({"pruning": pruning(sites)}))
    with TemporaryDirectory() as scratch:
        print(json.dumps({"export_sites": export(sites, scratch), "export_listings": export(listings, scratch)}))
