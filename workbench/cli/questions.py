"""What a command asks or offers about a site, each with the command that answers it."""

from __future__ import annotations

from collections.abc import Iterable

from workbench.app.review.formats import questions_behind
from workbench.cli.context import Context
from workbench.runtime.checks.problems import Problem
from workbench.runtime.values.formats import QUESTIONS, Question
from workbench.shell_words import shell_word

_FREE_ANSWERS = {Question.MISSING_YEAR: ["YEAR"], Question.TIME_ZONE: ["AREA/CITY"]}


def ask(context: Context, name: str, questions: Iterable[Question]) -> None:
    for question in questions:
        text, choices = QUESTIONS[question]
        answers = "|".join([*choices, *_FREE_ANSWERS.get(question, ())])
        command = f"workbench formats {shell_word(name)} {question}={answers}"
        if question is Question.TIME_ZONE:
            command += " (or for all sources: workbench settings time_zone=AREA/CITY)"
        context.terminal.say(f"{text} Answer with: {command}", "warning")


def tell_way_out(context: Context, name: str, held: Iterable[Problem]) -> None:
    """Tell of the questions that would settle what a run held back, and of rules that wait for approval."""
    named = context.app.named(name)
    ask(context, name, questions_behind(named.rules, held))
    if note := named.unapproved_note.strip():
        context.terminal.say(f"{note} To use it: workbench approve {shell_word(name)}", "warning", source=name)


def offer_to_render(context: Context, name: str, why: str) -> None:
    if why:
        context.terminal.say(
            f"{why} To fetch it with a browser: workbench route {shell_word(name)} --render", "warning"
        )
