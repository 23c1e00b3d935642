import gzip
import hashlib
import json
import random

import pytest

import workbench as wb
from tests.benchmarks.large import holdings, page
from workbench.runtime.checks.problems import Kind, problem
from workbench.runtime.documents.loading import readable
from workbench.runtime.shipping.readings import Reading
from workbench.store.packed_readings import packed_reading, unpacked_reading
from workbench.store.pages import Original, Packed

VALUES = [None, "", 'Firm\n"é"', ["a", "b"], [], {}, {"amount": "1", "upper": None}, {"upper": "2", "amount": "1"}]


@pytest.mark.parametrize("seed", range(30))
def test_any_reading_comes_back_with_its_keys_in_their_order(seed):
    rng = random.Random(seed)
    kinds = {name: rng.sample(VALUES, rng.randint(1, 2)) for name in rng.sample("abcd", rng.randint(0, 4))}
    records = [{name: rng.choice(values) for name, values in kinds.items()} for _ in range(rng.randint(0, 4))]
    texts = [{"name": str(row)} | ({"_a by b": ["x"]} if rng.random() < 0.2 else {}) for row in range(len(records))]
    reading = Reading(texts=texts, records=records, problems=[problem(Kind.EMPTY).at("weight", 0)], variant=1)
    back = unpacked_reading(packed_reading(reading))
    assert back == reading
    assert json.dumps(list(back.records)) == json.dumps(records)


def reading_of(rows):
    texts = [dict(zip(("ticker", "name", "weight", "value"), row, strict=True)) for row in rows]
    amounts = [{"amount": row[3][1:].replace(",", ""), "upper": None, "currency": "$"} for row in rows]
    records = [own | {"weight": own["weight"][:-1], "value": one} for own, one in zip(texts, amounts, strict=True)]
    return Reading(texts=texts, records=records, problems=[])


def add_day(store, day, rows):
    id = store.pages.add(1, Packed.of(wb.Page(page(rows).encode(), name=f"fund-{day:02}.html")), saved=False)
    store.pages.set_reading(id, 1, reading_of(rows))
    return id


def size(store):
    return store._db.value(
        "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_page_size, pragma_freelist_count"
    )


def test_a_day_takes_under_30_bytes_a_row_and_outlasts_the_days_before_it(fund, store):
    first = add_day(store, 1, holdings(2000, 1))
    before = size(store)
    days = {add_day(store, day, holdings(2000, day)): holdings(2000, day) for day in (2, 3, 4)}
    assert size(store) - before < 3 * 2000 * 30
    assert store.pages.reading(first, 1) == reading_of(holdings(2000, 1))
    store.pages.remove(first)
    for id, rows in days.items():
        assert (store.pages.load(id).content, store.pages.reading(id, 1)) == (page(rows).encode(), reading_of(rows))
        store.pages.remove(id)
    assert store._db.value("SELECT count(*) FROM bases") == 0


def test_a_list_that_has_drifted_gets_a_new_base_and_damage_spreads_to_no_new_day(fund, store):
    rows = holdings(600, 1)
    for day, start in enumerate([0, 0, 150, 151, 152]):
        add_day(store, day, rows[start + day : start + 300])
    assert store._db.value("SELECT count(DISTINCT base) FROM blobs") == 2
    store._db.run("UPDATE bases SET content = x'00'")
    assert store.pages.load(add_day(store, 9, rows[160:460])).content == page(rows[160:460]).encode()


def test_a_page_leads_to_its_file_and_keeps_its_hash_when_it_is_pruned(fund, cli, store, tmp_path):
    lines = ["Ticker,Name,Weight,Value", *(",".join(row[:3]) + ",5" for row in holdings(5, 1))]
    files = {"fund.csv": "\r\n".join(lines).encode(), "fund.html": page(holdings(5, 2)).encode()}
    ids = {}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        ids[store.pages.add(1, Packed.of(wb.load(tmp_path / name)), saved=False)] = content
    zipped = gzip.compress(files["fund.csv"])
    fetched = readable(wb.Page(zipped, "https://fund.test/all.csv.gz"), "all.csv.gz")
    ids[store.pages.add(1, Packed.of(fetched), saved=False)] = zipped
    store.pages.sweep()
    for id, content in ids.items():
        assert store.pages.original(id) == Original(hashlib.sha256(content).hexdigest(), content)
    assert cli("check").code == 0
    cli("retention", "0")
    for id, content in ids.items():
        assert store.pages.original(id) == Original(hashlib.sha256(content).hexdigest(), None)
