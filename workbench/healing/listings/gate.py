"""The one gate for a listing's repair, whoever proposed it: each field, then the rows, then every check."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

from workbench.healing.listings.field_proof import FieldProof
from workbench.healing.listings.row_proof import RowProof
from workbench.healing.listings.today import Today
from workbench.healing.proof import Proof
from workbench.runtime.checks.problems import Basis, Kind, Problem
from workbench.runtime.checks.snapshots.usual import Usual

_ODD_ROWS = 0.1  # so many new records may look unlike the others. The run holds them back, as on any day.
RELATIONS = (Kind.UNRELATED, Kind.OUT_OF_PROPORTION)
_ODD = (Kind.UNUSUAL, Kind.LENGTH)


@dataclass(frozen=True)
class Judged:
    today: Today
    proof: Proof
    misread: list[int]  # old records from which the learner could learn more


def judge(today: Today) -> Judged:
    past = today.past
    later = _is_later(today)
    proofs = [FieldProof(today, field, later) for field in past.fields]
    unproved = {}
    for proof in proofs:
        is_read = any(record[proof.field.name] is not None for record in today.records)
        if (today.rows or not is_read) and (doubt := proof.doubt()):
            unproved[proof.field.name] = doubt
    rows = RowProof(today)
    faults = list(filter(None, [rows.doubt()]))
    problems, doubted = _problems(today)
    if not (unproved or faults or problems):
        problems = [
            found for found in Usual.learn(past.rules.schema, past.history).problems(today.records) if found.row is None
        ]
    if unproved:  # a relation with an unproved field says nothing against the other one
        problems = [found for found in problems if found.kind not in RELATIONS]
    for found in problems:
        if found.field:
            unproved.setdefault(found.field, found.reason[:1].lower() + found.reason[1:])
        elif not faults:
            faults.append(found.reason[:1].lower() + found.reason[1:])
    proved = [field.name for field in past.fields if field.name not in unproved and today.rows]
    read = sum(any(record[field.name] is not None for record in today.records) for field in past.fields)
    misread = [*rows.misread, *(record for proof in proofs for record in proof.misread), *doubted]
    return Judged(today, Proof(today.rules, proved, unproved, faults, read), misread)


def _is_later(today: Today) -> bool:
    for field in today.past.page_fields:
        old, new = today.past.values(field)[0], next((record[field.name] for record in today.records), None)
        if type(old) is date and type(new) is date and new > old:
            return True
    return False


def _problems(today: Today) -> tuple[list[Problem], list[int]]:
    """Those that count against the repair, and the survivors about which a learned check has doubts."""
    records = {row: record for record, row in today.rows.items()}
    problems: list[Problem] = []
    odd: list[Problem] = []
    doubted = []
    start = 0
    for traced in today.traces:
        for found in traced.result.problems:
            record = None if found.row is None else records.get(start + found.row)
            if record is not None and found.kind.basis is Basis.LEARNED:
                doubted.append(record)
            if record is None and found.kind in _ODD:
                odd.append(found)
            else:
                problems.append(found)
        start += len(traced.entries)
    if len(odd) > _ODD_ROWS * len(today.entries):
        problems += odd
    return problems, doubted
