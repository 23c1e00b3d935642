"""Make sources from nothing but what was pasted or dropped."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.app.jobs import Job
from workbench.app.sources import catalog
from workbench.app.sources.catalog import Added
from workbench.fetching.addresses import host_of
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.store.store import Store


@dataclass
class Started:
    made: list[Added] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def start_sources(store: Store, inputs: Sequence[str], schema: Schema | None, render: bool, job: Job) -> Started:
    """One source for the files, and one for each site. If none could be made, that is an error."""
    started = Started()
    for group in _by_site(inputs):
        try:
            added = catalog.new_source(store, None, schema, group, job, render)
        except Cancelled:
            raise
        except WorkbenchError as error:
            started.errors.append(str(error))
        else:
            started.made.append(added)
            started.errors += [*added.errors, *added.warnings]
    if not started.made:
        raise WorkbenchError("\n".join(started.errors) or "Paste the address of a page, or choose files.")
    return started


def _by_site(inputs: Sequence[str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for given in inputs:
        site = ""
        if "://" in given:
            site = host_of(given).removeprefix("www.")
        groups.setdefault(site, []).append(given)
    return list(groups.values())
