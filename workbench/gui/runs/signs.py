"""Each condition's icon and colour. The icons differ in shape, so that no state is shown by colour alone."""

from __future__ import annotations

from workbench.app.runs.source_lines import Condition

SIGNS = {
    Condition.QUARANTINED: ("alert-octagon", "bad"),
    Condition.FAILED: ("close-circle", "bad"),
    Condition.HELD: ("alert", "doubt"),
    Condition.REPAIRED: ("wrench", "doubt"),
    Condition.STALE: ("clock-alert-outline", "doubt"),
    Condition.LATE: ("clock-outline", "doubt"),
    Condition.IN_REVIEW: ("pencil-outline", "accent"),
    Condition.CORRECTING: ("progress-clock", "accent"),
    Condition.NOT_RUN: ("circle-outline", "muted"),
    Condition.HEALTHY: ("check", "good"),
}
