"""The command line: its arguments, and its errors as exit codes."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator, Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name
from typing import NoReturn

from workbench.cli.executing import execute as execute

_PAGE = "a file, a folder or a URL"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """The message may quote an argument, and any part of an address for alerts may be a secret."""
        super().error(re.sub(r"(?<=://).*", "…", message, flags=re.DOTALL))


class _Choices:
    """A list in a module that is slow to import, and is imported only if the option is given or explained."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __iter__(self) -> Iterator[str]:
        yield from resolve_name(f"workbench.app.sources.{self._name}")


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is no date. Give one such as 2025-12-31") from None


def parser() -> argparse.ArgumentParser:
    shared = _Parser(add_help=False, argument_default=argparse.SUPPRESS)
    shared.add_argument("--store", type=Path, metavar="FILE", help="instead of WORKBENCH_STORE or the default store")
    shared.add_argument("--log-json", action="store_true", help="write messages as JSON Lines")
    top = _Parser("workbench", parents=[shared], description="With no command, open the window.")
    top.add_argument("--version", action="version", version=version("correction-workbench"))
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, about: str, action: str, named: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about, parents=[shared])
        sub.set_defaults(action=action)
        if named:
            sub.add_argument("name", metavar="NAME", help="the source")
        return sub

    add = command("add", "make a source, or add pages to one", "adding.add")
    add.add_argument("pages", nargs="*", metavar="PAGE", help=_PAGE)
    add.add_argument(
        "--list", type=int, metavar="N", help="read the page's Nth best list, of those that the fields fit"
    )
    add.add_argument("--members", action="store_true", help="the page is an index: each like link leads to a member")
    command("fetch", "fetch the route again for review: next pages, and the first ten linked pages", "routes.fetch")
    route = command("route", "show or change how a source's pages are reached", "routes.route")
    route.add_argument("--next", metavar="LINK", help="plain, none, the link's words, or an address with {page} in it")
    route.add_argument("--file", metavar="LINK", help="read a download instead: plain, calendar, none, or its words")
    linked = route.add_mutually_exclusive_group()
    linked.add_argument("--follow", nargs="?", const="", metavar="FIELD", help="also read each row's linked page")
    linked.add_argument("--no-follow", action="store_true", help="read no linked pages")
    route.add_argument("--agree", action=argparse.BooleanOptionalAction, help="let runs fetch the route's addresses")
    route.add_argument(
        "--render", action=argparse.BooleanOptionalAction, help="fetch with a browser, which runs scripts"
    )
    record = command("record", "record clicks and choices in a live browser, for each run to repeat", "browser.record")
    given = record.add_mutually_exclusive_group()
    given.add_argument("--steps", type=Path, metavar="FILE", help="take the steps from a JSON file, with no window")
    given.add_argument("--clear", action="store_true", help="remove the steps")
    sign_in = command("sign-in", "sign in to the site in a live browser, and keep the session", "browser.sign_in")
    sign_in.add_argument("--forget", action="store_true", help="delete the kept session")
    for sub in (record, sign_in):
        sub.add_argument("url", nargs="?", metavar="URL", help="for a new source")
    for sub in (add, record, sign_in):
        fields = sub.add_mutually_exclusive_group()
        fields.add_argument(
            "--template",
            choices=_Choices("templates:TEMPLATES"),
            metavar="T",
            help="the fields of a new source: %(choices)s (default: from its pages)",
        )
        fields.add_argument("--schema", type=Path, metavar="FILE", help="a JSON file of your own fields")
    route.add_argument("--address", nargs="+", default=[], metavar="URL", help="in place of its addresses")
    for sub in (add, route):
        sub.add_argument("--curl", type=Path, metavar="FILE", help="a browser's Copy as cURL; - is standard input")
        sub.add_argument("--header", action="append", default=[], metavar='"NAME: VALUE"', help="send it to each URL")
        sub.add_argument("--post", metavar="BODY", help="post a form or JSON to each URL")
        sub.add_argument("--max-pages", type=int, metavar="N", help="the most pages of a list (at first 200)")
    show = command("show", "the state, the rules version, and the values on the saved pages", "showing.show")
    correct = command("correct", "learn rules from answers, and commit them if they pass", "correcting.correct")
    correct.add_argument("answers", type=Path, metavar="ANSWERS.jsonl")
    correct.add_argument("--accept-equivalent", action="store_true", help="take a page's text that says the same")
    correct.add_argument("--keep-both", action="store_true", help="keep two answers that name different things")
    correct.add_argument("--relax", action="store_true", help="drop the constraints that the answers break")
    forget = command("forget", "withdraw answers, and the rules that rested on them alone", "correcting.forget")
    forget.add_argument("pages", nargs="*", metavar="PAGE", help="a saved page's name or URL (default: all)")
    forget.add_argument("--field", metavar="F", help="only this field's answers")
    formats = command("formats", "say how a source writes numbers and dates", "correcting.formats")
    formats.add_argument("answers", nargs="*", metavar="QUESTION=ANSWER")
    approve = command("approve", "confirm the values on all saved pages, or those of a run", "approving.approve")
    approve.add_argument("--run", type=int, metavar="ID")
    wanted = approve.add_mutually_exclusive_group()
    wanted.add_argument("--wanted", action="store_const", const=True, help="read the rows that the run asks about")
    wanted.add_argument("--not-wanted", action="store_const", const=False, dest="wanted", help="leave those rows out")
    run = command("run", "run approved rules, and ship what passes", "running.run", named=False)
    run.add_argument("name", nargs="?", metavar="NAME", help="the source")
    run.add_argument("pages", nargs="*", metavar="PAGE", help=f"{_PAGE} (default: its URLs, or its last files)")
    run.add_argument("--all", action="store_true", help="every source that has approved rules")
    run.add_argument("--due", action="store_true", help="every source whose schedule says so")
    run.add_argument("--log", type=Path, metavar="FILE", help="add the messages to FILE.log, and print no records")
    run.add_argument("--repair", action="store_true", help="ask the model to repair feed entries that fail")
    run.add_argument("--metrics", type=Path, metavar="FILE", help="write a Prometheus text file")
    run.add_argument("--one-file", action="store_true", help="with --all: one file for events, or for like fields")
    run.add_argument("--every", metavar="PERIOD", help="keep running, every 30m, 6h or 1d")
    run.add_argument("--notify", action="append", default=[], metavar="APPRISE_URL", help="send alerts there too")
    run.add_argument("--notify-changes", action="store_true", help="also send an alert when records change")
    which = run.add_mutually_exclusive_group()
    which.add_argument("--member", action="append", metavar="M", help="only this member; it may be given again")
    which.add_argument("--late", action="store_true", help="only the members that are behind")
    backfill = command("backfill", "file earlier days under their own dates", "members.backfill")
    backfill.add_argument("pages", nargs="+", metavar="PAGE", help=_PAGE)
    backfill.add_argument("--captured", type=_day, metavar="DATE", help="the day of the pages that state none")
    members = command("members", "list a source's members, or rename or drop one", "members.members")
    members.add_argument("--rename", nargs=2, metavar=("M", "NEW"))
    members.add_argument("--drop", metavar="M", help="expect no more days of it; its earlier days are kept")
    records = command("records", "each member's newest records, or those of a day or a run", "history.records")
    when = records.add_mutually_exclusive_group()
    when.add_argument("--run", type=int, metavar="ID")
    when.add_argument("--as-of", type=_day, metavar="DATE", help="each member's newest up to that day")
    diff = command("diff", "the records that were added, changed or are gone between two runs", "history.diff")
    diff.add_argument("old", nargs="?", type=int, metavar="OLD", help="a run (default: the last but one)")
    diff.add_argument("new", nargs="?", type=int, metavar="NEW", help="a run (default: the last)")
    timeline = command("history", "one record, run by run", "history.history")
    timeline.add_argument("key", metavar="KEY", help="its key as diff prints it, or a part such as a ticker or title")
    timeline.add_argument("--last", type=int, metavar="N", help="only the newest N runs")
    origin = command("origin", "one record's run, rules, approval and original file", "origin.origin")
    origin.add_argument("key", metavar="KEY", help="as for history")
    origin.add_argument("--member", metavar="M", help="whose record it is")
    when = origin.add_mutually_exclusive_group()
    when.add_argument("--run", type=int, metavar="ID", help="a record's _run (default: the newest)")
    when.add_argument("--as-of", type=date.fromisoformat, metavar="DATE", help="the record of that day")
    origin.add_argument("-o", "--output", type=Path, metavar="FILE", help="save the original file, byte for byte")
    origin.add_argument("--json", action="store_true", help="print JSON")
    deliver = command("deliver", "keep a file or a database table up to date", "delivering.deliver", named=False)
    deliver.add_argument("name", nargs="?", metavar="NAME", help="the source or collection")
    deliver.add_argument("target", nargs="?", metavar="TARGET", help="a file, or a database's URL (default: list them)")
    deliver.add_argument("--table", metavar="T", help="instead of a table that is named for the source")
    deliver.add_argument("--remove", action="store_true", help="stop delivering there; what it holds stays")
    deliver.add_argument("--all", action="store_true", help="in place of NAME: all sources, to a workbook or calendar")
    schedule = command("schedule", "show or set when sources run by themselves", "scheduling.schedule", named=False)
    schedule.add_argument("name", nargs="?", metavar="NAME", help="the source, or a collection of them")
    schedule.add_argument("when", nargs="?", metavar="WHEN", help='such as "30 6 * * 1-5"; or never, or shared')
    schedule.add_argument("--all", action="store_true", help="in place of NAME: every source with none of its own")
    system = schedule.add_mutually_exclusive_group()
    system.add_argument("--install", action="store_true", help="have the system's own scheduler run what is due")
    system.add_argument("--uninstall", action="store_true", help="take that back")
    edit = command("edit", "mend one record's values, without teaching a rule", "editing.edit")
    edit.add_argument("key", nargs="?", metavar="KEY", help="as for history (default: list the edits)")
    edit.add_argument("values", nargs="*", metavar="FIELD=VALUE")
    edit.add_argument("--member", metavar="M", help="whose record it is, where several have that key")
    edit.add_argument("--undo", action="store_true", help="withdraw the record's edits, or those of the FIELDs given")
    collect = command("collect", "merge sources into one table and calendar", "collecting.collect", named=False)
    collect.add_argument("name", nargs="?", metavar="NAME", help="the collection (default: list them)")
    collect.add_argument("sources", nargs="*", metavar="SOURCE", help="earlier ones win (default: show it)")
    for option, word, about in (
        ("--same", "ID", "answer a question: these are one event"),
        ("--apart", "ID", "answer a question: these are two events"),
        ("--ask-again", "ID", "take back an answer"),
        ("--venue", "SOURCE=VENUE", "name the venue of a source whose pages do not"),
        ("--leave-out", "FIELD=VALUE", "leave out the records with this value; * stands for any text"),
        ("--take-in", "FIELD=VALUE", "leave those out no longer"),
    ):
        collect.add_argument(option, action="append", default=[], metavar=word, help=about)
    collect.add_argument("--count", metavar="FIELD,...", help="the fields that count as a change, or usual")
    collect.add_argument("--delete", action="store_true", help="forget the collection; its sources stay")
    alerting = command("alerts", "list, set or try the store's addresses for alerts", "alerts.alerts", named=False)
    alerting.add_argument("--add", action="append", default=[], metavar="APPRISE_URL")
    alerting.add_argument("--remove", action="append", default=[], type=int, metavar="N", help="by its listed number")
    alerting.add_argument("--changes", action=argparse.BooleanOptionalAction, help="report changed records too")
    alerting.add_argument("--test", action="store_true", help="send a message to each address")
    retention = command("retention", "show or set how long runs' pages are kept", "history.retention", named=False)
    retention.add_argument("days", nargs="?", metavar="DAYS", help="such as 90d, or forever")
    retention.add_argument("--records", action="store_true", help="delete older runs' records too, for good")
    settings = command("settings", "show or set the store's time_zone and analyst", "settings.settings", named=False)
    settings.add_argument("settings", nargs="*", metavar="NAME=VALUE")
    status = command("status", "every source, worst first", "status.status", named=False)
    command("check", "read the whole store, and say what is damaged", "checking.check", named=False)
    queue = command("queue", "what the last runs held back", "running.queue", named=False)
    export = command("export", "write the approved rules, or the whole source, to a file", "exporting.export")
    export.add_argument(
        "--to", choices=_Choices("exporting:TARGETS"), required=True, metavar="KIND", help="%(choices)s"
    )
    export.add_argument("-o", "--output", type=Path, required=True, metavar="PATH")
    load = command(
        "import", "make a source from a file, or merge one that comes back", "exporting.import_", named=False
    )
    load.add_argument("rules", type=Path, metavar="FILE", help="a rules file or a source file")
    how = load.add_mutually_exclusive_group()
    how.add_argument("--name", help="make a new source of this name, also if the file is of one that is here")
    how.add_argument("--keep", choices=("mine", "theirs"), help="the side to keep where a merge has conflicts")
    extract = command("extract", "apply a rules file to pages, with no store", "extracting.extract", named=False)
    extract.add_argument("rules", type=Path, metavar="RULES.json")
    extract.add_argument("pages", nargs="+", metavar="PAGE", help=_PAGE)
    for sub in (approve, backfill, records, diff, timeline):
        sub.add_argument("--member", metavar="M", help="only this member")
    for sub in (add, load, record, sign_in):
        sub.set_defaults(creates=True)
    for sub in (show, status, queue, diff, timeline, edit, collect):
        sub.add_argument("--json", action="store_true", help="print JSON")
    for sub in (run, records, extract):
        sub.add_argument("-o", "--output", type=Path, metavar="FILE", help="its suffix sets the format, such as .csv")
        sub.add_argument("--texts", action="store_true", help="values as they stand on the page, not typed")
    for sub in (add, run, extract):
        sub.add_argument("--render", action="store_true", help="run a URL's JavaScript before reading it")
    return top


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Pages, sources and values may also follow an option, which argparse does not allow for by itself."""
    top = parser()
    arguments, rest = top.parse_known_args(argv)
    options = [word.partition("=")[0] for word in rest if word.startswith("-")]  # a value may be a cookie
    lists = [getattr(arguments, name) for name in ("pages", "sources", "values") if hasattr(arguments, name)]
    if options or (rest and not lists):
        top.error(f"unrecognized arguments: {' '.join(options or rest)}")
    if rest and arguments.command == "edit" and arguments.key is None:
        arguments.key = rest.pop(0)
    if rest:
        lists[0].extend(rest)
    return arguments
