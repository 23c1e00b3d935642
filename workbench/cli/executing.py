"""Carry out a command, and turn what stops it into a sentence and an exit code."""

from __future__ import annotations

import errno
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pkgutil import resolve_name
from typing import cast

from pydantic import ValidationError

from workbench.cli.context import BAD_INPUT, INTERRUPTED, Context
from workbench.cli.terminal import Terminal, abandon_output, open_log
from workbench.runtime.errors import WorkbenchError, causes

Command = Callable[[Context, Namespace], int]

_PIPE_CLOSED = 141
_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


def command_of(arguments: Namespace) -> Command:
    """`arguments.action` names a function in this package. Only its module is imported, so a command starts fast."""
    module, function = arguments.action.split(".")
    return cast(Command, resolve_name(f"workbench.cli.{module}:{function}"))


def execute(arguments: Namespace) -> int:
    if getattr(arguments, "log", None) is None:
        return _execute(arguments, Terminal(getattr(arguments, "log_json", False)))
    try:
        log = open_log(arguments.log)
    except WorkbenchError as error:
        Terminal().say(str(error), "error")
        return BAD_INPUT
    with log, redirect_stderr(log), redirect_stdout(log):
        return _execute(arguments, Terminal(json_logs=True), is_unattended=True)


def _execute(arguments: Namespace, terminal: Terminal, is_unattended: bool = False) -> int:
    context = Context(getattr(arguments, "store", None), terminal, getattr(arguments, "creates", False), is_unattended)
    try:
        code = command_of(arguments)(context, arguments)
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        terminal.say("Interrupted. What was not finished was not kept.", "error")
        return INTERRUPTED
    except BrokenPipeError:  # as in `workbench run ... | head`
        abandon_output()
        return _PIPE_CLOSED
    except Exception as error:
        sentence = _explained(error, context)
        if sentence is None:
            raise
        terminal.say(sentence, "error")
        return BAD_INPUT
    finally:
        context.close()
        try:
            sys.stdout.flush()
        except OSError:  # the command has said so already
            abandon_output()


def after_help(code: int) -> int:
    """argparse has printed the help, the version or an error, and has not looked whether that was written."""
    try:
        sys.stdout.flush()
    except OSError as error:
        abandon_output()
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        Terminal().say(_output_failed(error), "error")
        return BAD_INPUT
    return code


def _output_failed(error: OSError) -> str:
    return f"Standard output cannot be written: {error.strerror}."


def _explained(error: Exception, context: Context) -> str | None:
    """None for a fault of ours. Damage to a store can show as any error, so an unexpected one has it checked."""
    if isinstance(error, WorkbenchError):
        return str(error)
    if isinstance(error, OSError) and error.errno in _WRITE_FAILURES and error.filename is None:
        return _output_failed(error)  # a file is written through `replacing`
    if not context.has_store:
        return None
    if isinstance(error, ValidationError):  # everything else is validated where it comes in
        return f"The store {context.app.path} is damaged: {causes(error)}. Restore it from a backup."
    from workbench.app.checking import store_faults

    for fault in store_faults(context.app.store, context.job):
        return f"The store {context.app.path} is damaged. {fault} Restore it from a backup."
    return None
