"""Calendars of councils, libraries, conferences, clubs and other bodies."""

from datetime import time

from tests.layouts.data import TOWNS, Record, day, each, events, fill, layout, month_grid, nest

LAYOUTS = []

BODIES = [
    "City Council",
    "Planning Commission",
    "Board of Zoning Appeals",
    "Finance Committee",
    "Library Board",
    "Parks & Recreation Board",
    "Licensing Sub-Committee",
    "Audit Committee",
]
ROOMS = ["Council Chamber", "Committee Room 2", "Town Hall Annex", "Online"]
CLASSES = [
    "Baby Rhyme Time",
    "Knit & Natter",
    "Tax Help Drop-In",
    "Teen Coding Club",
    "English Conversation Circle",
    "Family History 101",
    "Chess for Beginners",
    "Lego Lab (Ages 6-10)",
    "Mystery Book Group",
    "Résumé Clinic",
    "Seed Swap",
    "Chair Yoga",
]
BRANCHES = ["Central Library", "Tarnfield Branch", "Wexcombe Branch", "Mobile Library"]
TALKS = [
    "Soil Carbon After the Flood",
    "What Archives Forget",
    "Counting Moths with Cameras",
    "A Grammar of Street Names",
    "Why Bridges Hum",
    "Small Models, Large Errors",
    "Trade Winds and Tariffs, 1820-1870",
    "Sleep in Seabirds",
    "Reading Old Ledgers",
    "Can Concrete Heal?",
    "Maps Without North",
    "The Price of Quiet",
    "Open Data in Small Towns",
    "Lichens as Clocks",
]


def sittings(rng, count, **changes):
    """Return meetings of council bodies, whose names repeat."""
    return events(
        rng,
        count,
        **{"titles": BODIES, "venues": ROOMS, "hours": (10, 14, 18, 19), "path": "/meetings/{id}", **changes},
    )


@layout(LAYOUTS, "title date time venue link", "Meeting Calendar")
def council_grid_control(rng):
    rows = sittings(rng, 15, path="MeetingDetail.aspx?ID={id}")[::-1]
    for n, row in enumerate(rows):
        row.agenda = (
            fill('<a href="View.ashx?M=A&amp;ID={id}">Agenda</a>', row)
            if n > 9
            else '<a class="NotAvailable">Not&nbsp;available</a>'
        )
    head = "".join(
        f'<th class="rgHeader"><a href="javascript:__doPostBack()">{name}</a></th>'
        for name in ("Name", "Meeting Date", "", "Meeting Time", "Meeting Location", "Meeting Details", "Agenda")
    )
    item = '<tr class="rgRow {parity}"><td><font>{title}</font></td><td class="rgSorted"><font>{date:%n/%e/%Y}</font></td><td><a href="View.ashx?M=IC&amp;ID={id}"><img alt="Export to iCalendar" src="cal.gif"></a></td><td><span>{time:%l:%M %p}</span></td><td><font>{venue}</font></td><td><a href="{link}">Meeting&nbsp;details</a></td><td>{agenda:raw}</td></tr>'
    return (
        f'<form id="aspnetForm"><table><tr><td>Search:</td><td><select><option>This Year</option><option>2025</option></select></td></tr></table><table class="rgMasterTable"><thead><tr><td colspan="7">15 records</td></tr><tr>{head}</tr></thead><tbody>{each(rows, item)}</tbody></table></form>',
        rows,
    )


@layout(LAYOUTS, "title date time link", "Browse meetings")
def committee_headings_over_dates(rng):
    rows = sorted(
        sittings(rng, 14, titles=BODIES[:4], steps=(5, 8), path="ieListDocuments.aspx?MId={id}"),
        key=lambda row: row.title,
    )
    return nest(
        rows,
        (
            "title",
            '<div class="mgPanel"><h2 class="mgSubTitleTxt">{title}</h2><ul class="mgBulletList">{inner}</ul></div>',
        ),
        '<li><a href="{link}" class="mgMeetingTableLnk">{date:%e %b %Y} {time:%l.%M %P}</a> - Agenda</li>',
    ), rows


@layout(LAYOUTS, "title date time venue link", "Sitzungskalender", language="de")
def council_calendar_with_empty_days(rng):
    rows = events(
        rng,
        12,
        "de",
        steps=(0, 1, 2, 3),
        titles=[
            "Stadtrat",
            "Bauausschuss",
            "Ortsbeirat Nord",
            "Jugendhilfeausschuss",
            "Haupt- und Finanzausschuss",
            "Seniorenbeirat",
        ],
        hours=(16, 17, 18),
        path="si0057.asp?__ksinr={id}",
    )
    lines = ""
    for when in map(day, range(-1, (rows[-1].date - day(0)).days + 2)):
        label = fill(
            '<td class="smc_td smc_tag">{date:%2}</td><td class="smc_td smc_nr">{date:%d}</td>',
            Record(language="de", date=when),
        )
        cells = [
            fill('<td>{time:%H:%M}-{until:%H:%M} Uhr</td><td><a href="{link}">{title}</a></td><td>{venue}</td>', row)
            for row in rows
            if row.date == when
        ]
        for n, cell in enumerate(cells or ["<td></td>" * 3]):
            lines += f"<tr>{'<td></td><td></td>' if n else label}{cell}</tr>"
    return (
        f'<h3>März 2026</h3><table class="smc_page_si0040"><tr><th colspan="2">Tag</th><th>Zeit</th><th>Sitzung</th><th>Raum</th></tr>{lines}</table>',
        rows,
    )


@layout(LAYOUTS, "title date time", "Agendas and Minutes", unsure="link")
def upcoming_above_longer_archive(rng):
    rows = sittings(rng, 6)
    past = [row.but(date=day(-4 - 6 * n)) for n, row in enumerate(sittings(rng, 20))]
    when = '<td class="listItem">{title}</td><td class="listItem"><span style="display:none">17{id}400</span>{date:%b}&nbsp;{date:%e},&nbsp;{date:%Y} - {time:%I:%M}&nbsp;{time:%p}</td>'
    coming = each(
        rows,
        '<tr class="{parity}">'
        + when
        + '<td class="listItem"><a href="/AgendaViewer.php?event_id={id}">Agenda</a></td></tr>',
    )
    archive = each(
        past,
        '<tr class="{parity}">'
        + when
        + '<td class="listItem">01h 12m</td><td class="listItem"><a href="/MediaPlayer.php?clip_id={id}">Video</a></td></tr>',
    )
    return (
        f'<h3>Upcoming Events</h3><table class="listingTable"><tr><th>Name</th><th>Date</th><th>Agenda</th></tr>{coming}</table><h3>Past Events</h3><table class="listingTable"><tr><th>Name</th><th>Date</th><th>Duration</th><th>Video</th></tr>{archive}</table>',
        rows,
    )


@layout(LAYOUTS, "title date time venue link", "Calendar")
def town_calendars_with_microdata(rng):
    rows = sittings(rng, 6, path="/Calendar.aspx?EID={id}") + events(
        rng, 5, titles=CLASSES, venues=BRANCHES, hours=(10, 15), path="/Calendar.aspx?EID={id}"
    )
    for n, row in enumerate(rows):
        row.calendar = "Boards and Commissions" if n < 6 else "Community"
    item = '<li><h3><a id="eventTitle_{id}" href="{link}"><span>{title}</span></a></h3><div class="subHeader"><div class="date">{date:%B}&nbsp;{date:%e},&nbsp;{date:%Y},&nbsp;{time:%l:%M %p}&thinsp;-&thinsp;{until:%l:%M %p}</div><div class="eventLocation">@ <div class="name">{venue}</div></div></div><div class="hidden" itemscope itemtype="http://schema.org/Event"><span itemprop="name">{title}</span><span itemprop="startDate">{date}T{time}</span></div><a href="{link}">More Details</a></li>'
    return nest(
        rows, ("calendar", '<div class="calendar"><h2 class="title">{calendar}</h2><ol>{inner}</ol></div>'), item
    ), rows


@layout(LAYOUTS, "title date time venue link", "Events")
def drupal_view_with_facets(rng):
    rows = events(rng, 10, titles=TALKS, hours=(12, 16, 17))
    for row in rows:
        row.posted = day(-rng.randrange(3, 40))
    facets = each(
        rows[:5],
        '<li class="facet-item"><a href="?f[0]=speaker:{id}"><span>{person}</span> <span>({minutes})</span></a></li>',
    )
    item = '<div class="views-row"><div class="views-field views-field-created"><span class="views-label">Posted: </span><span class="field-content">{posted:%e %B %Y}</span></div><div class="views-field views-field-title"><span class="field-content"><a href="{link}" hreflang="en">{title}</a></span></div><div class="views-field views-field-field-when"><div class="field-content"><time datetime="{date}T{time}Z">{date:%a, %d/%m/%Y} - {time:%H:%M}</time></div></div><div class="views-field views-field-field-speaker"><div class="field-content">{person}</div></div><div class="views-field views-field-field-location"><div class="field-content">{venue}</div></div></div>'
    return (
        f'<div class="block-facets"><ul>{facets}</ul></div><div class="view view-events"><div class="view-content">{each(rows, item)}</div></div>',
        rows,
    )


@layout(LAYOUTS, "title date time venue link", "Agenda", language="fr")
def joomla_inline_rows(rng):
    rows = events(rng, 12, "fr", path="/index.php/agenda/icalrepeat.detail/{id}/-/{slug}")
    item = '<li class="ev_td_li" style="border-color:#ccc">{date:%A %d %B %Y} {time:%H:%M} - {until:%H:%M}<br><a class="ev_link_row" href="{link}" title="{title}">{title}</a>&nbsp;::&nbsp;Culture<br>Lieu : {venue}</li>'
    return '<div id="jevents_body"><table class="ev_table">' + nest(
        rows,
        (
            "month",
            '<tr><td class="ev_td_left">{date:%B}</td><td class="ev_td_right"><ul class="ev_ul">{inner}</ul></td></tr>',
        ),
        item,
    ) + "</table></div>", rows


@layout(LAYOUTS, "title date time venue link", "Library events")
def library_labelled_details(rng):
    rows = events(rng, 14, titles=CLASSES, venues=BRANCHES, steps=(0, 1), hours=(10, 13, 16), path="/event/{id}")
    rows[5].time = None
    for n, row in enumerate(rows):
        row.hours = fill("{time:%l:%M%P} - {until:%l:%M%P}", row) if row.time else "All Day Event"
        row.extra = "" if n % 3 else fill("<dt>Presenter:</dt><dd>{person}</dd>", row)
    return each(
        rows,
        '<div class="media s-lc-c-evt"><div class="media-body"><h3 class="media-heading"><a href="{link}">{title}</a></h3><div class="s-lc-c-evt-des">{blurb}</div><dl class="dl-horizontal"><dt>Date:</dt><dd>{date:%A, %B %e, %Y}</dd><dt>Time:</dt><dd>{hours}</dd>{extra:raw}<dt>Location:</dt><dd>{venue}</dd><dt>Audience:</dt><dd><a href="?audience=2">Everyone</a></dd></dl></div></div>',
    ), rows


@layout(LAYOUTS, "title date time venue link", "Conference schedule")
def conference_flat_slots(rng):
    rows = [
        row.but(date=day(45 + n // 6), time=time(9 + 2 * (n % 6 // 2), 30))
        for n, row in enumerate(events(rng, 12, titles=TALKS, path="/event/{id}/{slug}"))
    ]
    for n, row in enumerate(rows):
        row.venue = ("Ballroom A", "Room 204", "Lecture Theatre 1")[n % 3]
    slot = '<h3>{time:%l:%M%P} <span class="tz">BST</span></h3><div class="sched-container"><div class="sched-container-inner">{inner}</div></div>'
    return nest(
        rows,
        (
            "date",
            '<div class="sched-container-header"><div class="sched-current-date"><b>{date:%A}</b>, {date:%B %e}</div></div>{inner}',
        ),
        ("time", slot),
        '<span class="event ev_{minutes}"><a class="name" href="{link}">{title} <span class="vs">{venue}</span></a></span>',
    ), rows


@layout(LAYOUTS, "title date time venue", "Programme")
def workshop_table_with_rowspans(rng):
    rows = [
        row.but(date=day(70 + n // 4), time=time(9 + 2 * (n % 4)))
        for n, row in enumerate(events(rng, 12, titles=TALKS))
    ]
    for n, row in enumerate(rows):
        row.first = "" if n % 4 else fill('<td rowspan="4"><strong>{date:%A}<br>{date:%e %B %Y}</strong></td>', row)
    return (
        "<table><tbody><tr><td><b>Day</b></td><td><b>Time</b></td><td><b>Speaker</b></td><td><b>Talk</b></td><td><b>Where</b></td></tr>"
        + each(rows, "<tr>{first:raw}<td>{time:%H:%M}</td><td>{person}</td><td>{title}</td><td>{venue}</td></tr>")
        + "</tbody></table>",
        rows,
    )


@layout(LAYOUTS, "title date time venue link", "Fixtures")
def football_fixtures(rng):
    clubs = [
        f"{town} {kind}"
        for town, kind in zip(
            TOWNS[1:], ("Rovers", "Town", "Athletic", "United", "Albion", "City", "Wanderers"), strict=True
        )
    ]
    names = [f"Alderwick FC v {club}" for club in clubs] + [f"{club} v Alderwick FC" for club in clubs]
    rows = events(
        rng,
        12,
        titles=names,
        steps=(7,),
        first=5,
        hours=(15,),
        venues=["Marsh Lane", "The Recreation Ground", "Quarry Park"],
        path="/match/{id}",
    )
    rows[-1].time = rows[-3].time = None
    for row in rows:
        row.kick_off = fill("{time:%H:%M}", row) or "TBC"
    table = "".join(
        f"<tr><td>{n + 1}</td><td>{club}</td><td>28</td><td>{61 - 4 * n}</td></tr>" for n, club in enumerate(clubs)
    )
    item = '<div class="fixture"><div class="fixture__comp">Coastal League</div><div class="fixture__date">{date:%a %e %b}</div><div class="fixture__ko">{kick_off}</div><div class="fixture__teams">{title}</div><div class="fixture__ground">{venue}</div><a href="{link}">Match centre</a></div>'
    return (
        nest(rows, ("month", "<section><h2>{date:%B %Y}</h2>{inner}</section>"), item)
        + f'<div class="mini-table"><h3>League table</h3><table><tr><th>Pos</th><th>Team</th><th>P</th><th>Pts</th></tr>{table}</table></div>',
        rows,
    )


@layout(LAYOUTS, "title date time", "Parish calendar")
def plain_month_grid(rng):
    rows = events(
        rng,
        16,
        titles=["Choir Practice", "Food Bank", "Evensong", "Youth Group", "Lent Lunch", "Bell Ringing"],
        steps=(0, 1, 2, 2),
        hours=(12, 17, 19),
    )
    head = each([Record(date=day(n)) for n in range(7)], "<td align=center><b>{date:%A}</b></td>")
    return (
        f'<table border="1"><tr><td colspan="7" align="center"><a href="?m=2">&lt;&lt;</a> <b>March 2026</b> <a href="?m=4">&gt;&gt;</a></td></tr><tr>{head}</tr>'
        + month_grid(
            rows, '<td valign="top"><b>{date:%e}</b>{inner:raw}</td>', "<br><small>{time:%l:%M%P} {title}</small>"
        )
        + "</table>",
        rows,
    )


@layout(LAYOUTS, "title date time link", "Calendar")
def scripted_calendar_list_view(rng):
    rows = events(rng, 13, titles=CLASSES, steps=(0, 0, 1, 2), hours=(9, 11, 14, 18))
    heading = '<tr class="fc-list-day" data-date="{date}"><th colspan="3"><div class="fc-list-day-cushion"><a class="fc-list-day-text">{date:%A}</a><a class="fc-list-day-side-text">{date:%B %e, %Y}</a></div></th></tr>{inner}'
    return '<div class="fc"><table class="fc-list-table"><tbody>' + nest(
        rows,
        ("date", heading),
        '<tr class="fc-event fc-list-event"><td class="fc-list-event-time">{time:%l:%M%P} - {until:%l:%M%P}</td><td class="fc-list-event-graphic"><span class="fc-list-event-dot"></span></td><td class="fc-list-event-title"><a href="{link}">{title}</a></td></tr>',
    ) + "</tbody></table></div>", rows


@layout(LAYOUTS, "title date time venue", "Dates for your diary")
def bullets_with_dashes(rng):
    rows = events(rng, 9, titles=CLASSES, steps=(6, 10, 15))
    return (
        '<p>Members should bring:</p><ul class="wp-block-list"><li>A membership card</li><li>A mug</li><li>Indoor shoes</li></ul><h2>Coming up in 2026</h2><ul class="wp-block-list">'
        + each(rows, "<li>{date:%a %e%o %B}, {time:%l.%M%P} – {title} – {venue}</li>")
        + "</ul>",
        rows,
    )


@layout(LAYOUTS, "title date time venue")
def preformatted_seminars(rng):
    rows = events(rng, 11, titles=TALKS, venues=["Room 3.14", "Aula Minor", "Hall B"], steps=(7,), hours=(14, 16))
    lines = each(rows, "{date:%Y-%m-%d}  {time:%H:%M}  {venue:<12}  {title}")
    return (
        f'<html><head><title>Seminars</title></head><body><h1>Departmental seminars</h1><pre>\nDate        Time   Room          Title\n----------  -----  ------------  -----\n{lines}\n</pre><hr><address><a href="../">Back to the department</a></address></body></html>',
        rows,
    )


@layout(LAYOUTS, "title date end_date venue price link", "Training courses")
def courses_with_deadlines(rng):
    rows = events(
        rng,
        9,
        titles=[
            "First Aid at Work",
            "Dry Stone Walling",
            "Bookkeeping Level 2",
            "Hedge Laying",
            "Food Hygiene",
            "Chainsaw Maintenance",
            "Beekeeping Basics",
        ],
        first=20,
        path="/courses/{id}",
    )
    for row in rows:
        row.deadline, row.price = day((row.date - day(0)).days - 10), row.price * 10
    return (
        '<table class="table"><thead><tr><th>Code</th><th>Course</th><th>Book by</th><th>Starts</th><th>Ends</th><th>Centre</th><th>Places</th><th>Fee</th></tr></thead><tbody>'
        + each(
            rows,
            '<tr><td>C{id}</td><td><a href="{link}">{title}</a></td><td>{deadline:%d/%m/%Y}</td><td>{date:%d/%m/%Y}</td><td>{end_date:%d/%m/%Y}</td><td>{venue}</td><td>{minutes}</td><td>£{price:.2f}</td></tr>',
        )
        + "</tbody></table>",
        rows,
    )


@layout(LAYOUTS, "title date time venue price", "Agenda cultural", language="es")
def accordion_heads_and_panels(rng):
    rows = events(rng, 8, "es")
    return '<div class="ui-accordion">' + each(
        rows,
        '<h3 class="ui-accordion-header"><a href="#p{id}">{title}</a></h3><div id="p{id}" class="ui-accordion-content" style="display:none"><p>{blurb}</p><p><strong>Fecha:</strong> {date:%e de %B de %Y}<br><strong>Hora:</strong> {time:%H:%M} h<br><strong>Lugar:</strong> {venue}<br><strong>Precio:</strong> {price:comma} €</p></div>',
    ) + "</div>", rows


@layout(LAYOUTS, "title date end_date venue link", "Veranstaltungskalender", language="de")
def single_days_among_ranges(rng):
    rows = events(rng, 12, "de", path="/veranstaltungen/{slug}-{id}.html")
    for n, row in enumerate(rows):
        row.end_date = row.end_date if n % 3 == 1 else None
        row.span = fill("{date:%d.%m.} bis {end_date:%d.%m.%Y}" if row.end_date else "{date:%d.%m.%Y}", row)
    return '<div class="mod_eventlist block">' + each(
        rows,
        '<div class="event layout_teaser upcoming {parity}"><p class="info">{span} | {venue}</p><h2>{title}</h2><div class="ce_text"><p>{blurb}</p></div><p class="more"><a href="{link}">Weiterlesen … <span class="invisible">{title}</span></a></p></div>',
    ) + "</div>", rows


@layout(LAYOUTS, "title date time venue link", "Our events")
def relative_days_in_cards(rng):
    rows = events(rng, 10, titles=TALKS, first=0, steps=(1,), path="/e/{slug}-tickets-{id}")
    for row in rows:
        row.when = {day(0): "Today", day(1): "Tomorrow"}.get(row.date) or fill("{date:%a, %b %e}", row)
    return '<ul class="SearchResults-module__list___2Zk">' + each(
        rows,
        '<li><section class="event-card-details"><div class="Stack_root__1ksk7"><a href="{link}" class="event-card-link"><h3 class="Typography_root__487rx">{title}</h3></a><p class="Typography_root__487rx">{when} • {time:%l:%M %p}</p><p class="Typography_root__487rx">{venue}</p><div><span>{minutes} followers</span></div></div><button aria-label="Save this event"></button></section></li>',
    ) + "</ul>", rows


@layout(LAYOUTS, "title date time venue link", "Vergaderingen", language="nl")
def custom_elements_by_month(rng):
    rows = events(
        rng,
        14,
        "nl",
        titles=["Gemeenteraad", "Commissie Ruimte", "Commissie Samenleving", "Auditcommissie", "Informatieavond"],
        venues=["Raadzaal", "Commissiekamer", "Burgerzaal"],
        steps=(2, 5, 7),
        path="/Agenda/Index/{id}",
    )
    item = '<app-meeting _ngcontent-c14=""><!----><a href="{link}" class="ng-star-inserted"><mat-card><div class="d"><b>{date:%e}</b><small>{date:%A}</small></div><mat-card-title>{title}</mat-card-title><mat-card-subtitle><mat-icon>schedule</mat-icon>{time:%H:%M} uur <mat-icon>place</mat-icon>{venue}</mat-card-subtitle></mat-card></a></app-meeting>'
    return nest(rows, ("month", "<app-month><h2>{date:%B %Y}</h2><div>{inner}</div></app-month>"), item), rows


@layout(LAYOUTS, "title date time venue", "Public lectures")
def editor_headings_and_loose_paragraphs(rng):
    rows = events(rng, 7, titles=TALKS, steps=(14, 21))
    for n, row in enumerate(rows):
        row.more = (
            "",
            "<p>This talk was postponed from 12 January 2026.</p>",
            '<figure class="wp-block-image"><img src="/talk.jpg" alt=""></figure><p>Tea is served afterwards.</p>',
        )[n % 3]
    return '<div class="entry-content"><p>Our spring series is open to all.</p>' + each(
        rows,
        '<h3 class="wp-block-heading">{title}</h3><p><em>{person}, University of {town}</em></p><p><strong>{date:%A %e %B %Y}, {time:%l:%M%P}</strong>, {venue}</p><p>{blurb}</p>{more:raw}',
    ) + '<h3 class="wp-block-heading">Suggest a speaker</h3><p>Write to the secretary.</p></div>', rows


@layout(LAYOUTS, "title date time venue link", "Hearings")
def two_table_rows_for_each(rng):
    rows = events(
        rng,
        9,
        titles=[
            "Oversight of Rural Broadband Grants",
            "The State of Inland Ports",
            "Budget Request for Fiscal Year 2027",
            "Markup of H.R. 4412",
            "Drought and the Grid",
            "Member Day",
            "Nominations",
            "Wildfire Readiness",
            "Fixing the Permit Backlog",
        ],
        venues=["210 North Building", "2167 West Building", "Hearing Room 5"],
        hours=(10, 14),
        path="/hearings/{slug}",
    )
    return '<table class="recordList">' + each(
        rows,
        '<tr class="head"><td colspan="3"><a href="{link}">{title}</a></td></tr><tr class="sub"><td>{date:%m/%d/%y}</td><td>{time:%I:%M%p}</td><td>{venue}</td></tr><tr><td colspan="3"><hr></td></tr>',
    ) + "</table>", rows


@layout(LAYOUTS, "title date time", "2026 Meeting Schedule")
def year_in_heading_only(rng):
    rows = sittings(
        rng, 13, titles=["Regular Meeting", "Work Session", "Budget Hearing"], first=-49, steps=(21, 28), hours=(18,)
    )
    item = '<tr style="height:15pt"><td class="xl65"><p class="MsoNormal"><span>{date:%B}</span><span> {date:%e}</span><sup>{date:%o}</sup></p></td><td class="xl65"><p class="MsoNormal"><span>{title}</span></p></td><td class="xl65"><p class="MsoNormal"><span>{time:%l:%M} p.m.</span></p></td></tr>'
    return (
        f'<p>Adopted by the Board on December 9, 2025.</p><table class="MsoTableGrid">{each(rows, item)}</table>',
        rows,
    )


@layout(LAYOUTS, "title date time venue price link", "Class timetable")
def week_columns_under_separate_heads(rng):
    rows = events(
        rng,
        15,
        titles=["Spin 45", "Aqua Fit", "Pilates", "Body Circuit", "Walking Netball", "Tai Chi"],
        venues=["Studio 1", "Studio 2", "Sports Hall"],
        path="/book?class={id}",
    )
    rows = [row.but(date=day(n // 3), time=time(7 + 5 * (n % 3), row.time.minute)) for n, row in enumerate(rows)]
    heads = nest(rows, ("date", '<div class="tt-head">{date:%a %e %b}</div>'), "")
    columns = nest(
        rows,
        ("date", '<div class="tt-col">{inner}</div>'),
        '<a class="tt-slot" href="{link}"><span>{time:%H:%M}</span><strong>{title}</strong><span>{venue}</span><span>£{price:.2f}</span></a>',
    )
    return f'<div class="tt"><div class="tt-heads">{heads}</div><div class="tt-body">{columns}</div></div>', rows


@layout(LAYOUTS, "title date time venue", "Gottesdienste", language="de")
def services_under_places(rng):
    rows = events(
        rng,
        15,
        "de",
        titles=["Familiengottesdienst", "Abendandacht", "Gottesdienst mit Abendmahl", "Taizé-Gebet"],
        venues=["St. Marien", "Kapelle am Wehr", "Christuskirche"],
        hours=(9, 10, 18),
    )
    rows.sort(key=lambda row: row.venue)
    place = '<div class="et_ort"><h2>{venue}</h2><div class="et_liste">{inner}</div></div>'
    return nest(
        rows,
        ("venue", place),
        '<div class="et_zeile"><div class="et_links">{date:%2}, {date:%e.%n.} {time:%H:%M} Uhr</div><div class="et_rechts"><span class="et_titel">{title}</span><br>mit {person}</div></div>',
    ), rows
