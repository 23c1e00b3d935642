"""The checks that a rule may carry. A new one is a class, and its name here."""

from __future__ import annotations

from typing import Annotated, get_args

from ..rules.parts import BY_KIND, WRITE_KIND
from .check import Samples
from .identifiers import CheckDigit
from .meanings import Alone, Scale, Words
from .pieces import Closed, NoBadge, OnePrice, Pieces
from .places import Frame, InRecord, Label, Lines, Neighbours, Surroundings, WholeList
from .texts import Characters, Form, Length, Separators, Unit

Learned = (
    Characters
    | Length
    | Separators
    | Form
    | Unit
    | Label
    | Surroundings
    | Neighbours
    | Lines
    | Pieces
    | Closed
    | OnePrice
    | NoBadge
    | InRecord
    | WholeList
    | Frame
    | Words
    | Alone
    | Scale
    | CheckDigit
)
AnyCheck = Annotated[Learned, BY_KIND, WRITE_KIND]


def learned_checks(samples: Samples) -> tuple[Learned, ...]:
    """Each check that the samples give reason for."""
    if not samples.confirmed:
        return ()
    checks = (kind.learn(samples) for kind in get_args(Learned))
    return tuple(check for check in checks if check)
