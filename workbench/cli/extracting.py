"""The command that applies a rules file, with no store."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from itertools import chain, islice

from workbench.app.runs.extracting import read_inputs
from workbench.cli.context import Context
from workbench.cli.tables import write_table
from workbench.exports.files import check_not_among
from workbench.exports.records import Table, check_output
from workbench.exports.rules_file import read_rules
from workbench.runtime.shipping.rows import as_shipped
from workbench.runtime.shipping.verdict import Verdict
from workbench.scraping.inputs import sort_inputs


def extract(context: Context, arguments: Namespace) -> int:
    rules = read_rules(arguments.rules)
    if arguments.output:
        check_output(arguments.output)
        check_not_among(arguments.output, [arguments.rules, *sort_inputs(arguments.pages, [])[0]])
    verdict = Verdict(rules, typed=not arguments.texts, given=arguments.pages)
    rows = verdict.rows(read_inputs(rules, arguments.pages, context.job, verdict.errors, arguments.render))
    if first := list(islice(rows, 1)):  # with nothing to ship, an earlier file stays
        table = Table(as_shipped(rules.schema), chain(first, rows), typed=not arguments.texts)
        write_table(context, replace(table, time_zone=rules.formats.time_zone), arguments.output)
    context.terminal.tell(verdict.messages())
    return verdict.exit_code
