"""Give a ruleset what its confirmed pages show as wholes."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from workbench.learning.examples import Study
from workbench.learning.marking import mark
from workbench.learning.surroundings import with_surroundings
from workbench.runtime.checks.problems import Kind
from workbench.runtime.checks.snapshots.relations import relations_in
from workbench.runtime.checks.snapshots.snapshot import Snapshot
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.ruleset import Ruleset

_OTHERS = 3  # pages are looked at: the first ones and the last, which may end in another way


def with_regularities(
    rules: Ruleset,
    studies: Sequence[Study],
    others: Sequence[Study] = (),
    before: Ruleset | None = None,
    open_rows: Collection[Node] | None = None,
) -> Ruleset:
    """Return the rules with the sums, the ending and the surroundings of these pages.

    Each page counts alone, since `extract` sees one at a time. A sum over several pages is a run's to check.
    `others` are saved pages with no answers, and `before` the rules that a correction started from.
    Where the rows are newly chosen, `open_rows` are those about which the search was unsure.
    """
    rules = rules.model_copy(update={"ends_open": False})  # its relations stay for now, so its last reading serves
    snapshots = []
    ends_open = False
    for study in studies:
        result = mark(rules, study).traced.result
        ends_open = ends_open or any(problem.kind is Kind.CUT_OFF for problem in result.problems)
        if result.records:
            snapshots.append(Snapshot(rules.schema, result.records))
    rules = rules.model_copy(update={"ends_open": ends_open})
    rules = with_surroundings(rules, [*studies, *others[: _OTHERS - 1], *others[_OTHERS - 1 :][-1:]], before, open_rows)
    return rules.model_copy(update={"relations": relations_in(rules.schema, snapshots)})
