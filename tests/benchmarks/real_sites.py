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
from workbench.exports.portability import made_portable
from workbench.exports.scripts import python_script
from workbench.learning.examples import Study
from workbench.llm.proposer import known_places
from workbench.llm.pruning import budget_for, pruned
from workbench.runtime.documents.text import squeezed
from workbench.scraping import script as script_module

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
    """The records and the verdict of each page, after teaching two pages or two rows."""
    same = []
    for site in sites:
        lessons = [exam.first_rows(saved, 2) for saved in site.pages[:2]]
        rules = product.teach(site.layout, site.fields, lessons, [exam.unlabelled(p) for p in site.pages[2:10]]).rules
        script = Path(folder, "scraper.py")
        script.write_text(python_script(made_portable(rules, list(map(page_of, lessons)))), encoding="utf-8")
        extract = runpy.run_path(str(script))["extract"]
        for saved in site.pages:
            ours = script_module.extract(rules, saved.html, saved.url, saved.captured_at, texts=False)
            theirs = extract(saved.html, saved.url, captured_at=saved.captured_at)
            same.append(theirs[0] == ours[0] and bool(theirs[1]) == bool(ours[1]))
    return {"pages": len(same), "same": sum(same)}


if __name__ == "__main__":
    sites = cases.sites(DATA)
    listings = [*cases.listings(DATA), *(programme.site for programme in cases.programmes(DATA))]
    print(json.dumps({"pruning": pruning(sites)}))
    with TemporaryDirectory() as scratch:
        print(json.dumps({"export_sites": export(sites, scratch), "export_listings": export(listings, scratch)}))
