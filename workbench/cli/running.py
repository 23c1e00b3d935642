"""The commands that apply rules, and that report on runs."""

from __future__ import annotations

from argparse import Namespace
from functools import partial
from typing import TYPE_CHECKING

from workbench.app.alerts.settings import AlertChoice
from workbench.app.members.health import members_behind, members_health, some_of
from workbench.app.members.naming import member_named
from workbench.app.problems import facts_of
from workbench.app.review.approval import approved_version
from workbench.app.runs import recovery, row_questions
from workbench.app.runs.all_sources import run_all
from workbench.app.runs.beat import period_of
from workbench.app.runs.follow_up import FollowUp
from workbench.app.runs.queue import raw_text, review_queue
from workbench.app.runs.reports import RunReport
from workbench.app.runs.running import run_source
from workbench.app.runs.status import export_metrics
from workbench.app.runs.turns import share_one_heap
from workbench.app.sources.render_offers import offer_for_held_page
from workbench.cli.alerts import given_choice
from workbench.cli.context import BAD_INPUT, DONE, HELD_BACK, Context
from workbench.cli.outputs import RunOutput
from workbench.cli.questions import offer_to_render, tell_way_out
from workbench.cli.repeating import repeat
from workbench.cli.terminal import out
from workbench.runtime.address_keys import without_keys
from workbench.runtime.checks.problems import Problem
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.gathering import gathered
from workbench.runtime.shipping.lines import json_line
from workbench.runtime.shipping.messages import MOST_TOLD, gathered_messages, left_out_messages
from workbench.shell_words import shell_word

if TYPE_CHECKING:
    from workbench.app.members.health import Member, Source


def run(context: Context, arguments: Namespace) -> int:
    arguments.all |= arguments.due
    if bool(arguments.name) == arguments.all:
        raise WorkbenchError("Name one source, or give --all or --due without a name or pages.")
    if (arguments.member and arguments.all) or (arguments.late and arguments.pages):
        raise WorkbenchError("--member goes with one source's name, and --late with no pages.")
    once = partial(_run_once, context, arguments, given_choice(arguments))
    if arguments.every is None:
        return once()
    _checked_output(context, arguments)
    if arguments.name:
        approved_version(context.app.named(arguments.name).source)
    return repeat(context, period_of(arguments.every), once)


def _checked_output(context: Context, arguments: Namespace) -> RunOutput:
    """Return it anew for each run of a schedule, since sources and their files come and go."""
    typed = not arguments.texts
    is_partial = bool(arguments.late or arguments.member)
    output = RunOutput(
        context,
        arguments.output,
        typed,
        arguments.all,
        arguments.one_file,
        arguments.metrics,
        arguments.pages,
        is_partial,
    )
    output.check(arguments.name)
    return output


def _run_once(context: Context, arguments: Namespace, alerts: AlertChoice) -> int:
    output = _checked_output(context, arguments)
    store = context.app.store
    follow_up = FollowUp(store, alerts)
    try:
        if arguments.all:
            return _run_all(context, arguments, output, follow_up)
        source = context.app.named(arguments.name).source
        members = _chosen_members(context, source, arguments)
        if members == []:
            context.terminal.say(f"No member of {source.name} is behind, so nothing was fetched.")
            return DONE
        how = {"repair": arguments.repair, "render": arguments.render}
        with follow_up.around(source, context.job):
            report = run_source(store, source, context.job, arguments.pages, members=members, **how)
            _deliver(context, output, report)
        if not arguments.pages:
            _tell_unfetched(context, report)
        return max(exit_code(report), HELD_BACK if follow_up.is_undelivered else DONE)
    finally:
        for sentence in follow_up.delivered:
            context.terminal.say(sentence)
        for failure in follow_up.failures:
            context.terminal.say(failure, "error")
        if arguments.metrics:
            export_metrics(store, arguments.metrics)


def _chosen_members(context: Context, source: Source, arguments: Namespace) -> list[Member] | None:
    """Return the members that are to run, or None for all."""
    store = context.app.store
    approved_version(source)
    if arguments.member:
        return [member_named(store, source, name) for name in arguments.member]
    return members_behind(store, source) if arguments.late else None


def _run_all(context: Context, arguments: Namespace, output: RunOutput, follow_up: FollowUp) -> int:
    deliver = partial(_deliver, context, output)
    store, job = context.app.store, context.job
    share_one_heap()
    runs = run_all(
        store, job, deliver, repair=arguments.repair, render=arguments.render, due=arguments.due, late=arguments.late
    )
    output.finish(runs)
    if arguments.late and not (runs.reports or runs.errors):
        context.terminal.say("No member is behind, so nothing was fetched.")
    codes = [DONE, *map(exit_code, runs.reports)]
    for report in runs.reports:
        _tell_unfetched(context, report)
    for name in runs.skipped:
        context.terminal.say(f"Skipped {name}, which has no approved rules.", "warning")
    for name, error in runs.errors.items():
        context.terminal.say(f"{name}: {error}", "error", source=name)
        codes.append(HELD_BACK)
    follow_up.after_all(runs, job)
    if follow_up.is_undelivered:
        codes.append(HELD_BACK)
    return max(codes)


def _deliver(context: Context, output: RunOutput, report: RunReport) -> None:
    output.deliver(report)
    tell_run(context, report)


def _tell_unfetched(context: Context, report: RunReport) -> None:
    name = report.source.name
    if context.app.named(name).rules.route.urls and not report.source.fetches:
        way_out = f"To fetch its addresses: workbench route {shell_word(name)} --agree"
        context.terminal.say(f"Fetching is off for {name}, so its saved pages were read. {way_out}", "warning")


def tell_run(context: Context, report: RunReport) -> None:
    say = context.terminal.say
    name = report.source.name
    summary = report.summary
    for error in summary.errors:
        say(error, "error", source=name)
    for note in (*report.notes, *summary.news):
        say(note, "warning", source=name)
    held = gathered(report.held(), report.schema.is_listing, MOST_TOLD + 1)
    context.terminal.tell([*gathered_messages(held), *left_out_messages(report.left_out())])
    if summary.status not in ("healthy", "held"):
        told = (*(same.sentence for same in held), *summary.errors)
        for reason in summary.reasons:
            if not reason.endswith(told):  # a member's has its name before it
                say(reason, "warning", source=name)
    if note := report.whole_note:
        say(note, source=name)
    source = context.app.named(name).source
    proposal = recovery.open_proposal(context.app.store, source)
    is_repair_proposed = proposal is not None and proposal.run == report.id
    if question := row_questions.open_question(context.app.store, source, report.run):
        command = f"workbench approve {shell_word(name)} --run {report.id}"
        say(f"{question.sentence} Say so once with: {command} --wanted, or --not-wanted", source=name)
        if is_repair_proposed:
            say(recovery.where_to_look(source), source=name)
    elif report.can_be_released and not is_repair_proposed and len(report.snapshots()) == 1:
        say(f"If this is right, ship it with: workbench approve {shell_word(name)} --run {report.id}", source=name)
    elif summary.stops and not summary.quarantined and None in (summary.trail or {}).values():
        command = f"workbench approve {shell_word(name)} --run {report.id}"
        say(f"If the list does end there now, say so with: {command}", source=name)
    elif is_repair_proposed:
        say(recovery.where_to_look(source), source=name)
    _tell_members(context, source, report)
    if summary.quarantined:
        offer_to_render(context, name, offer_for_held_page(context.app.store, source))
    if held:
        tell_way_out(context, name, [same.problem for same in held])
    if summary.status == "healed":
        command = f"workbench approve {shell_word(name)} --run {report.id}"
        say(f"The rules were repaired. If this run's records are right, say so with: {command}", source=name)
    level = "info" if summary.succeeded else "error"
    facts = {key: value for key, value in report.figures().items() if key not in ("reasons", "errors", "news")}
    say(f"{name}, run {report.id}: {report.sentence}", level, source=name, run=report.id, **facts)


def _tell_members(context: Context, source: Source, report: RunReport) -> None:
    """Name the members that held records back in a run of several, and those that are late after it."""
    say = partial(context.terminal.say, source=source.name)
    snapshots = report.snapshots()
    held = [one for one in snapshots if one.summary.quarantined or one.summary.held] if snapshots[1:] else []
    releasable = [one for one in held if one.can_be_released]
    if releasable or (held and not report.summary.quarantined):
        text = f"Held back, in whole or in part: {some_of([one.label for one in held], MOST_TOLD)}."
        command = f"workbench approve {shell_word(source.name)} --run {report.id}"
        if releasable and releasable[0].store.member and releasable[0].store.member.name:
            text += f" Ship one that is right with, for example: {command} --member {shell_word(releasable[0].member)}"
        elif releasable:
            text += f" If they are right, ship them with: {command}"
        say(text, "warning")
    late = [one for one in members_health(context.app.store, source) if one.health == "late"]
    for one in late[:MOST_TOLD]:
        say(f"{one.name} is late. {one.message}", "warning", member=one.name)


def exit_code(report: RunReport) -> int:
    summary = report.summary
    if summary.quarantined:
        return HELD_BACK
    if summary.bad_files:
        return BAD_INPUT
    if summary.held or summary.errors:
        return HELD_BACK
    return DONE


def queue(context: Context, arguments: Namespace) -> int:
    groups = review_queue(context.app.store)
    if arguments.json:
        items = []
        for group in groups:
            for item in group.items:
                facts = {"source": group.source.name, "run": group.run.id, "cause": group.cause, "page": item.origin}
                facts["member"] = group.member.name or group.source.name
                raw = raw_text(context.app.store, group, item)
                items.append({**facts, **facts_of(item.problem), "raw": raw, "reply": item.reply})
        print(without_keys(json_line(items)))
        return DONE
    problems: dict[str, list[Problem]] = {}
    for group in groups:
        out(f"{group.name}: {group.cause} ({len(group.items)})")
        for same in gathered(((item.origin, item.problem) for item in group.items), group.is_listing):
            out(without_keys(f"  {same.origin}: {same.sentence}"))
        problems.setdefault(group.source.name, []).extend(item.problem for item in group.items)
    for name, held in problems.items():
        tell_way_out(context, name, held)
    if not groups:
        context.terminal.say("Nothing is held back.")
    return DONE
