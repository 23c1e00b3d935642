"""Split a pasted cURL command into its words, as the shell that it was copied for would. Nothing in it is run."""

from __future__ import annotations

import re

from workbench.runtime.errors import WorkbenchError

_START = re.compile(r"(?:\A[\s\ufeff]*(?:\$ )?|\n)(?=curl(?:\.exe)?\s+\S)")
_FOR_POWERSHELL = re.compile(r"[\s\ufeff]*(?:\$session\b|Invoke-(?:WebRequest|RestMethod)\b|(?:await )?fetch\()")
_FOR_CMD = re.compile(r'\^"|\^$|\Acurl\.exe|"%"|\S""\S', re.MULTILINE)
_QUOTED_FOR_BASH = re.compile(r"(?:\Acurl|\s--?[A-Za-z-]{1,20}) \$?'")
_IN_BASH = re.compile(
    r"""(?P<gap>(?:\s|\\\n|\\(?=[ ]+-))+)|'(?P<plain>[^']*)'|\$'(?P<coded>(?:[^'\\]|\\.)*)'
    |"(?P<quoted>(?:[^"\\]|\\.)*)"|\\(?P<escaped>.)|(?P<bare>[^\s'"\\$]+|\$)""",
    re.VERBOSE | re.DOTALL,
)
_IN_CMD = re.compile(r'(?P<gap>\s+)|"(?P<doubled>(?:[^"\\]|\\.|"")*)"|(?P<bare>[^\s"]+)', re.DOTALL)
_CODE = re.compile(r"\\(?:x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|([0-7]{1,3})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


def is_command(text: str) -> bool:
    """Return whether a text is a request as a browser copies it. Such a text holds secrets, and is never shown."""
    return bool(_START.match(text) or _FOR_POWERSHELL.match(text))


def commands_in(text: str) -> list[str]:
    """Return each command in a text, and each address that has a line of its own among them."""
    text = re.sub(r"\r\n?", "\n", text)
    if _FOR_POWERSHELL.match(text):
        return [text]
    first, *commands = _START.split(text)
    found = first.split()
    for command in commands:
        lines = command.strip().split("\n")
        addresses: list[str] = []
        while len(lines) > 1 and re.fullmatch(r"https?://[^\s'\"]+|", lines[-1].strip()):
            addresses[:0] = lines.pop().split()
        found += ["\n".join(lines), *addresses]
    return found


def has_commands(text: str) -> bool:
    return bool(_START.search(text) or _FOR_POWERSHELL.match(text))


def words_of(command: str) -> list[str]:
    """Return the words after "curl"."""
    if _FOR_POWERSHELL.match(command):
        raise WorkbenchError("That is a request for PowerShell or a script. In the browser, choose Copy as cURL.")
    command = re.sub(r"\s[;&]$", "", command.strip())
    is_for_windows = _FOR_CMD.search(command) and not _QUOTED_FOR_BASH.search(command)
    if re.search(r" `$", command, re.MULTILINE) and is_for_windows:
        command = re.sub(r"`(.)", lambda escape: '\\"' if escape[1] == '"' else escape[1], command, flags=re.DOTALL)
    elif is_for_windows:
        command = re.sub(r"\^\n(\n?)|\^(.)", r"\1\2", re.sub(r" \^\n", " ", command))
    words, at = [""], 0
    while at < len(command):
        part = (_IN_CMD if is_for_windows else _IN_BASH).match(command, at)
        if part is None:
            raise WorkbenchError("The cURL command ends inside a quotation. Copy it again, whole.")
        if part.lastgroup == "gap":
            words.append("")
        else:
            words[-1] += _meaning(str(part.lastgroup), part[str(part.lastgroup)])
        at = part.end()
    return words[1:]


def _meaning(kind: str, text: str) -> str:
    if kind == "coded":
        text = _CODE.sub(_decoded, text)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if kind == "quoted":
        return re.sub(r'\\([\\"$`])', r"\1", text)
    if kind == "doubled":
        return re.sub(r'\\([\\"])|"(")', r"\1\2", text)
    return text


def _decoded(code: re.Match[str]) -> str:
    if code[4]:
        return _CONTROLS.get(code[4], code[4])
    return chr(int(code[3], 8) if code[3] else int(code[1] or code[2], 16))
