"""The commands that apply rules, and that report on runs."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import asdict, replace
from itertools import chain, islice
from pathlib import Path

from workbench.app.runs.extracting import Extraction
from workbench.app.runs.queue import raw_text, review_queue
from workbench.app.runs.running import run_source
from workbench.app.runs.shipping import output_for, run_table
from workbench.app.runs.status import STATUS_HEADINGS, Status, export_metrics, overview, run_sentence
from workbench.cli.context import BAD_INPUT, DONE, HELD_BACK, Context
from workbench.cli.terminal import out
from workbench.exports.records import Table, check_output, json_line, write_file, write_lines
from workbench.exports.rules_file import read_rules
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.store.runs import Run
from workbench.store.sources import Source

_REASONS = 50  # `queue` has the rest


def _write(table: Table, path: Path | None) -> None:
    if path:
        write_file(table, path)
    else:
        write_lines(table, sys.stdout)


def _tell_held(context: Context, held: list[tuple[str, Problem]]) -> None:
    for origin, problem in held[:_REASONS]:
        context.terminal.say(
            f"Held back {origin}: {problem}", "warning", page=origin, field=problem.field, kind=problem.kind
        )
    if len(held) > _REASONS:
        context.terminal.say("There are more problems than these.", "warning")


def run(context: Context, arguments: Namespace) -> int:
    if bool(arguments.name) == arguments.all:
        raise WorkbenchError("Name one source, or give --all without a name or pages.")
    store, output = context.store, arguments.output
    if output:
        check_output(output)
    try:
        if not arguments.all:
            return _run_one(context, arguments, store.sources.named(arguments.name), output)
        codes = [DONE]
        for source in store.sources.all():
            try:
                if source.approved:
                    codes.append(_run_one(context, arguments, source, output and output_for(output, source)))
                else:
                    context.terminal.say(f"Skipped {source.name}, which has no approved rules.", "warning")
            except WorkbenchError as error:
                context.terminal.say(f"{source.name}: {error}", "error", source=source.name)
                codes.append(HELD_BACK)
        return max(codes)
    finally:
        if arguments.metrics:
            export_metrics(store, arguments.metrics)


def _run_one(context: Context, arguments: Namespace, source: Source, output: Path | None) -> int:
    store, say = context.store, context.terminal.say
    done = run_source(store, source, context.job, arguments.pages, repair=arguments.repair, render=arguments.render)
    summary = done.summary
    if summary.status != "quarantined":
        table = run_table(store, source, done, context.job, typed=not arguments.texts)
        mixed = arguments.all and not output
        _write(replace(table, rows=(row | {"_source": source.name} for row in table.rows)) if mixed else table, output)
    for error in summary.errors:
        say(error, "error", source=source.name)
    pages = store.runs.pages(done.id, held_only=True)
    _tell_held(context, list(islice(((page.origin, p) for page in pages for p in page.open_problems), _REASONS + 1)))
    for reason in summary.reasons if summary.status != "healthy" else ():
        say(reason, "warning", source=source.name)
    level = "error" if summary.status == "quarantined" else "info"
    say(
        f"{source.name}, run {done.id}: {run_sentence(summary)}",
        level,
        source=source.name,
        run=done.id,
        **summary.model_dump(exclude={"reasons", "errors"}),
    )
    if summary.status == "quarantined":
        return HELD_BACK
    return BAD_INPUT if summary.bad_files else HELD_BACK if summary.held or summary.errors else DONE


def extract(context: Context, arguments: Namespace) -> int:
    rules = read_rules(arguments.rules)
    if arguments.output:
        check_output(arguments.output)
    extraction = Extraction(rules, arguments.pages, context.job, not arguments.texts, arguments.render)
    rows = extraction.rows()
    if first := list(islice(rows, 1)):  # with nothing to ship, an earlier file stays
        _write(Table(rules.schema, chain(first, rows), typed=not arguments.texts), arguments.output)
    for error in extraction.errors:
        context.terminal.say(error, "error")
    _tell_held(context, extraction.held)
    troubled = len({origin for origin, _ in extraction.held})
    context.terminal.say(f"Extracted {counted(extraction.shipped, 'record')}. Problems on {counted(troubled, 'page')}.")
    return BAD_INPUT if extraction.errors else HELD_BACK if extraction.held else DONE


def _run_facts(run: Run | None) -> dict[str, object] | None:
    if run is None:
        return None
    return {
        "id": run.id,
        "started_at": run.started_at.isoformat(),
        "confirmed": run.confirmed,
        **run.summary.model_dump(),
    }


def _facts(status: Status) -> dict[str, object]:
    return {
        "name": status.source.name,
        "state": status.state,
        "message": status.message,
        "version": status.source.version,
        "approved_version": status.source.approved,
        "last_run": _run_facts(status.last_run),
        "last_good_run": _run_facts(status.last_good_run),
        "row_change": status.row_change,
        "held": status.held,
        "known_good_at": status.known_good_at and status.known_good_at.isoformat(),
    }


def status(context: Context, arguments: Namespace) -> int:
    statuses = overview(context.store)
    if arguments.json:
        print(json_line([_facts(status) for status in statuses]))
        return DONE
    if not statuses:
        context.terminal.say("There are no sources yet. Make one with: workbench add NAME PAGE...")
        return DONE
    lines = [STATUS_HEADINGS, *(status.cells() for status in statuses)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        out("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
    return DONE


def queue(context: Context, arguments: Namespace) -> int:
    groups = review_queue(context.store)
    if arguments.json:
        print(
            json_line(
                [
                    {
                        "source": g.source.name,
                        "run": g.run.id,
                        "cause": g.cause,
                        "page": i.origin,
                        **asdict(i.problem),
                        "raw": raw_text(context.store, g, i),
                        "reply": i.reply,
                    }
                    for g in groups
                    for i in g.items
                ]
            )
        )
        return DONE
    for group in groups:
        out(f"{group.source.name}: {group.cause} ({len(group.items)})")
        for item in group.items:
            out(f"  {item.origin}: {item.problem}")
    if not groups:
        context.terminal.say("Nothing is held back.")
    return DONE
