"""What a person does in a browser before a page shows its records. Steps are data, and never hold code."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from .parts import BY_KIND, WRITE_KIND, Part

MOST_STEPS = 50

Words = Annotated[str, Field(max_length=300)]
Role = Literal["button", "box", "list", "field"]  # a button is anything that is pressed, and a box is ticked


@dataclass(frozen=True)
class Target(Part):
    """A control, named by what a person reads on it. Selectors only tell apart controls that read the same."""

    text: Words = ""  # its own words, or its label
    role: Role = "button"
    under: Words = ""  # the heading or row that it belongs to, if the page had others with the same words
    selectors: Annotated[tuple[Words, ...], Field(max_length=8)] = ()
    in_dialog: bool = False  # its step is left out on a day when the page shows no dialog

    @property
    def name(self) -> str:
        name = f"“{self.text}”"
        if not self.text:
            name = f"the {self.role} {next(iter(self.selectors), 'with no name')}"
        if self.under:
            name += f" under “{self.under}”"
        return name


@dataclass(frozen=True)
class Click(Part):
    target: Target
    repeat: bool = False  # until the list stops growing
    ticked: bool | None = None  # the state to leave a box in
    confirms: Words = ""  # the page's question that the analyst answered with OK
    downloads: bool = False  # it gives the file that is read
    kind: Literal["click"] = "click"

    @property
    def sentence(self) -> str:
        verb = {None: "Click", True: "Tick", False: "Untick"}[self.ticked]
        sentence = f"{verb} {self.target.name}"
        if self.repeat:
            sentence += " until the list stops growing"
        if self.confirms:
            sentence += f", and answer OK to “{self.confirms}”"
        if self.downloads:
            sentence += ", and read the file that it gives"
        return sentence


@dataclass(frozen=True)
class Choose(Part):
    target: Target
    option: Words
    kind: Literal["choose"] = "choose"

    @property
    def sentence(self) -> str:
        return f"Choose “{self.option}” in {self.target.name}"


@dataclass(frozen=True)
class Type(Part):
    """Never a password: a source that needs one is signed in to."""

    target: Target
    text: Words
    enter: bool = False
    kind: Literal["type"] = "type"

    @property
    def sentence(self) -> str:
        sentence = f"Type “{self.text}” in {self.target.name}"
        if self.enter:
            sentence += ", and press Enter"
        return sentence


@dataclass(frozen=True)
class Wait(Part):
    seconds: Annotated[float, Field(gt=0, le=60)] = 30  # with a text, the longest wait
    text: Words = ""
    kind: Literal["wait"] = "wait"

    @property
    def sentence(self) -> str:
        if self.text:
            return f"Wait for “{self.text}”"
        return f"Wait {self.seconds:g} s"


@dataclass(frozen=True)
class Scroll(Part):
    """To the end of the list. With `times`, the list is taken as it then is, and nothing more is loaded."""

    times: Annotated[int, Field(ge=0, le=200)] | None = None
    kind: Literal["scroll"] = "scroll"

    @property
    def sentence(self) -> str:
        if self.times is None:
            return "Scroll until the list stops growing"
        if self.times == 0:
            return "Load no more of the list"
        if self.times == 1:
            return "Scroll to the end once, and load no more"
        return f"Scroll to the end {self.times} times, and load no more"


BrowserStep = Click | Choose | Type | Wait | Scroll
AnyBrowserStep = Annotated[BrowserStep, BY_KIND, WRITE_KIND]
BrowserSteps = Annotated[tuple[AnyBrowserStep, ...], Field(max_length=MOST_STEPS)]
