"""Made-up iCalendar files."""


def event(title, start, *more, id=None):
    """`start` is what follows DTSTART, as in ";TZID=Europe/London:20370305T190000"."""
    return ["BEGIN:VEVENT", f"UID:{id or title}", f"SUMMARY:{title}", f"DTSTART{start}", *more, "END:VEVENT"]


def calendar(*parts):
    """A part is a line or a list of lines."""
    lines = [line for part in parts for line in ([part] if isinstance(part, str) else part)]
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *lines, "END:VCALENDAR", ""])


def own_zone(name, offset):
    rules = [
        "BEGIN:STANDARD",
        "DTSTART:16010101T000000",
        f"TZOFFSETFROM:{offset}",
        f"TZOFFSETTO:{offset}",
        "END:STANDARD",
    ]
    return ["BEGIN:VTIMEZONE", f"TZID:{name}", *rules, "END:VTIMEZONE"]


BOARDS = ["Parks Board", "Water Board", "Roads Committee", "Library Trustees", "Harbour Commission", "Budget Hearing"]


def meetings(*more):
    """One for each of BOARDS, from 2 March 2037. The third has the further lines."""
    starts = (f";TZID=America/Chicago:203703{day:02}T190000" for day in range(2, 20, 3))
    return calendar(
        *(event(name, start, *more * (name == BOARDS[2])) for name, start in zip(BOARDS, starts, strict=True))
    )
