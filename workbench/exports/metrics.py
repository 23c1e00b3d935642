"""A Prometheus text file, for the node exporter's textfile collector."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from workbench.exports.files import write_text

COUNTERS = {
    "workbench_run_successes": "Runs that shipped.",
    "workbench_run_failures": "Runs that ended in quarantine, or whose output could not be written.",
    "workbench_model_tokens": "Tokens sent to and received from the model.",
}
GAUGES = {
    "workbench_last_run_seconds": "How long the last run took.",
    "workbench_last_run_records": "Records that the last run shipped.",
    "workbench_last_run_held": "Records that the last run held back.",
    "workbench_last_success_timestamp_seconds": "When the last run that shipped began.",
}


def write_metrics(path: Path, figures: Mapping[str, Mapping[str, float]]) -> None:
    """`figures` holds, by source name, a value for each counter and gauge."""
    from prometheus_client import CollectorRegistry, Counter, Gauge, generate_latest  # slow to import

    registry = CollectorRegistry()
    for name, about in (COUNTERS | GAUGES).items():
        metric = (Counter if name in COUNTERS else Gauge)(name, about, ["source"], registry=registry)
        for source, values in figures.items():
            metric.labels(source).inc(values[name])
    lines = generate_latest(registry).decode().splitlines(keepends=True)
    write_text(path, "".join(line for line in lines if "_created" not in line.partition("{")[0]))
