"""How often records are lost in silence when some of a real list's rows are moved, restyled, wrapped or cut.

    python -m tests.benchmarks.rearranged_rows FOLDER --rules CACHE

FOLDER has one folder a programme, with `page.html.gz`, perhaps `later.html.gz`, and `case.json`, which gives the `url`,
`saved_at`, the `fields` with their types, the true `rows`, and under `later` the same with `same_layout`.
The rules are learned from each page's first two rows, and kept in CACHE. Nothing is fetched.
"""

import argparse
import gzip
import json
import random
from collections import Counter
from datetime import datetime
from pathlib import Path

import workbench as wb
from tests.rearranging import WAYS, can_be_rearranged, rearranged, ships_wrong

ALARMS = ("rows", "past_rows", "ending", "cut_off")


def page_of(path, url, saved_at):
    return wb.Page(gzip.decompress(path.read_bytes()), url, datetime.fromisoformat(saved_at))


def learned(case, page, types):
    """Returns the rules for these fields, or for those of them that can be taught."""
    fields = [{"name": name, "type": type} for name, type in types.items()]
    rows = [{name: row[name] or None for name in types} for row in case["rows"][:2]]
    example = wb.Example(page, rows, complete=len(case["rows"]) <= 2)
    outcome = wb.correct(wb.Schema.model_validate({"layout": "listing", "fields": fields}), [example])
    failed = {mismatch.field for mismatch in outcome.mismatches}
    others = {name: type for name, type in types.items() if name not in failed}
    return outcome.rules or (learned(case, page, others) if 0 < len(others) < len(types) else None)


def rules_for(case, page, kept):
    """Returns the rules that two rows teach, or None if they teach none."""
    if not kept.exists():
        rules = learned(case, page, case["fields"])
        kept.write_text(rules.model_dump_json() if rules else "", encoding="utf-8")
    text = kept.read_text(encoding="utf-8")
    return wb.Ruleset.model_validate_json(text) if text else None


def alarm(rules, page, rows):
    """Returns the problem about the rest of a page on which the rules read as many records as there are."""
    result = wb.extract(rules, page)
    found = [problem for problem in result.problems if problem.kind in ALARMS]
    return found[0] if found and len(result.records) == len(rows) else None


def tried(folder, cache, trials, say):
    case = json.loads((folder / "case.json").read_bytes())
    page = page_of(folder / "page.html.gz", case["url"], case["saved_at"])
    rules = rules_for(case, page, cache / f"{folder.name}.json")
    if rules is None:
        return Counter()
    tally = Counter()
    pages = {"unchanged": (page, case["rows"])}
    if (later := case.get("later")) and later["same_layout"]:
        url = later.get("url", case["url"])
        pages["later"] = page_of(folder / "later.html.gz", url, later["saved_at"]), later["rows"]
    for name, (own, rows) in pages.items():
        tally[name] += 1
        if found := alarm(rules, own, rows):
            tally[f"{name} alarms"] += 1
            say(f"{folder.name}, {name}: {found}")
    if not can_be_rearranged(rules, page):
        return tally
    failed = []
    for way in WAYS:
        for seed in range(trials):
            changed = rearranged(rules, page, way, random.Random(f"{folder.name} {way} {seed}"))
            if ships_wrong(rules, page, changed, way):
                failed.append(way)
                say(f"{folder.name}: {way} {seed} ships wrong")
    return tally + Counter(failed) + Counter(lists=1, failing=bool(failed))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rules", type=Path, required=True, help="the folder in which learned rules are kept")
    parser.add_argument("--trials", type=int, default=3, help="of each way, on each list")
    parser.add_argument("-v", "--verbose", action="store_true", help="print every failure")
    options = parser.parse_args()
    options.rules.mkdir(parents=True, exist_ok=True)
    say = print if options.verbose else lambda text: None
    tally = Counter()
    for folder in sorted(options.folder.iterdir()):
        tally += tried(folder, options.rules, options.trials, say)
    each = tally["lists"] * options.trials
    print(f"Shipped wrong: {sum(tally[way] for way in WAYS)} of {each * len(WAYS)} trials,", end=" ")
    print(f"on {tally['failing']} of {tally['lists']} lists")
    for way in WAYS:
        print(f"  {way}: {tally[way]} of {each}")
    for name in ("unchanged", "later"):
        print(f"False alarms on {name} pages: {tally[f'{name} alarms']} of {tally[name]}")


if __name__ == "__main__":
    main()
