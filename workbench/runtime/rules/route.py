"""How a source's pages are reached."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from .reads import Read


class Route(BaseModel):
    """Only addresses that the user gave for fetching are ever here."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    urls: tuple[str, ...] = ()
    render: bool = False
    items: Read | None = None  # with this, `urls` are list pages and these are their links to the records
    next_page: Read | None = None
    limit: Annotated[int, Field(ge=1, le=10_000)] = 200
