"""Verify a store."""

from __future__ import annotations

from itertools import islice

from workbench.app.jobs import Job
from workbench.store.store import Store
from workbench.store.verifying import faults

MOST_FAULTS = 20


def store_faults(store: Store, job: Job) -> list[str]:
    """The first of them, each as a sentence. A sound store has none."""
    return list(islice(faults(store.path, job.step), MOST_FAULTS))
