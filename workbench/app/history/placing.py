"""Where a source's events take place: its time zone, and the venue that its pages do not name."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from workbench.app.store_settings import TIME_ZONE
from workbench.exports.calendars import zone_named
from workbench.exports.events import EventFields
from workbench.exports.tables import Row
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.rows import as_shipped
from workbench.store.sources import Source
from workbench.store.store import Store

START = "_start"


def zone_name_of(store: Store, source: Source, rules: Ruleset) -> str | None:
    """Return the zone of what these rules read, which is the source's present one where it has any."""
    present = store.sources.rules(source.id, source.approved or source.version)
    return present.formats.time_zone or rules.formats.time_zone or store.setting(TIME_ZONE) or None


@dataclass(frozen=True)
class Placing:
    events: EventFields | None  # None if the records are no events, or nothing is known of their place
    zone: ZoneInfo | None
    venue: str

    @staticmethod
    def of(store: Store, source: Source, rules: Ruleset, names_branches: bool = False) -> Placing:
        """With the store of one of several members, the venue is that branch.

        With `names_branches` it is so even where the source has no venue, since a calendar has no other place for it.
        """
        zone = zone_named(zone_name_of(store, source, rules))
        venue = store.sources.venue(source.id)
        if (venue or names_branches) and store.scope and store.scope.member.name:
            branch = store.scope.member.name
            venue = branch if venue.casefold() in branch.casefold() else f"{venue}, {branch}"
        events = EventFields.of(as_shipped(rules.schema)) if zone or venue else None
        return Placing(events, zone, venue)

    @property
    def gives_starts(self) -> bool:
        return bool(self.events and self.zone)

    def with_venue(self, row: Row) -> Row:
        """Return an event with the source's venue, if it has a field for that and names none."""
        if self.venue and self.events and self.events.venue and not row.get(self.events.venue):
            return row | {self.events.venue: self.venue}
        return row

    def placed(self, row: Row) -> Row:
        """Return an event with its venue, and with its start as one time that has its offset."""
        if self.events and self.zone:
            row = row | {START: written_moment(self.events.start_of(row, self.zone), self.zone)}
        return self.with_venue(row)


def written_moment(moment: date | None, zone: ZoneInfo | None) -> str | None:
    """Return an ISO time with its offset. A whole day starts at midnight, and a time in UTC is given in the zone."""
    if moment is None:
        return None
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time(), zone).isoformat()
    if zone and moment.tzinfo and not moment.utcoffset():
        return moment.astimezone(zone).isoformat()
    return moment.isoformat()
