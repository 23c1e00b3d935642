"""Programmes of venues, cinemas, galleries and broadcasters."""

from datetime import time

from tests.layouts.data import TITLES, Record, day, each, events, fill, groups, layout, month_grid, nest, showings

LAYOUTS = []


@layout(LAYOUTS, "title date time venue price link", "Events")
def wordpress_calendar_list(rng):
    rows = events(rng, 12, steps=(2, 4, 6))
    rows[4].price = rows[9].price = rows[7].venue = None
    for row in rows:
        row.cost = (
            fill(
                '<div class="tribe-events-c-small-cta"><a href="{link}#tickets">Get Tickets</a> <span class="tribe-events-c-small-cta__price">${price:.2f}</span></div>',
                row,
            )
            if row.price
            else ""
        )
        row.place = (
            fill(
                '<address class="tribe-events-calendar-list__event-venue"><span class="tribe-events-calendar-list__event-venue-title tribe-common-b2--bold">{venue}</span> <span class="tribe-events-calendar-list__event-venue-address">{minutes} Mill Street, {town}</span></address>',
                row,
            )
            if row.venue
            else ""
        )
        row.flag = (
            '<em class="tribe-events-calendar-list__event-datetime-featured-text">Featured</em> '
            if row is rows[1]
            else ""
        )
    item = '<div class="tribe-common-g-row tribe-events-calendar-list__event-row"><div class="tribe-events-calendar-list__event-date-tag"><time datetime="{date}"><span>{date:%a}</span> <span>{date:%e}</span></time></div><div class="tribe-common-g-col"><article class="tribe-events-calendar-list__event post-{id}"><header><div>{flag:raw}<time datetime="{date}"><span class="tribe-event-date-start">{date:%B %e} @ {time:%l:%M %P}</span> - <span class="tribe-event-time">{until:%l:%M %P}</span></time></div><h3 class="tribe-common-h6"><a href="{link}" rel="bookmark">{title}</a></h3>{place:raw}</header><div class="tribe-common-b2"><p>{blurb}</p></div>{cost:raw}</article></div></div>'
    return '<div class="tribe-events-calendar-list">' + nest(
        rows,
        ("month", '<h2 class="tribe-events-calendar-list__month-separator"><time>{date:%B %Y}</time></h2>{inner}'),
        item,
    ) + '</div><nav><a href="?past">Previous Events</a> <a href="/list/">Today</a></nav>', rows


@layout(LAYOUTS, "title date time link", "Calendar")
def wordpress_calendar_month(rng):
    rows = events(rng, 14, steps=(0, 1, 2, 3))
    cell = '<td class="tribe-events-thismonth" data-day="{date}"><div id="tribe-events-daynum-{date:%e}"><a href="/events/{date}/">{date:%e}</a></div>{inner:raw}</td>'
    item = '<div class="type-tribe_events post-{id}"><div class="datetime"><time>{time:%l:%M %P}</time> - <time>{until:%l:%M %P}</time></div><h3 class="tribe-events-month-event-title"><a class="url" href="{link}">{title}</a></h3><div class="tooltip" style="display:none"><h4>{title}</h4><p>{blurb}</p></div></div>'
    head = each([Record(date=day(n)) for n in range(-1, 6)], "<th>{date:%a}</th>")
    return (
        f'<h2>Events for March 2026</h2><table class="tribe-events-calendar"><thead><tr>{head}</tr></thead><tbody>{month_grid(rows, cell, item, sunday_first=True)}</tbody></table>',
        rows,
    )


@layout(LAYOUTS, "title date time link", "What's On")
def squarespace_with_past_events(rng):
    every = events(rng, 14, path="/whats-on/{slug}")
    rows, past = every[:9], [row.but(date=day(-6 - 8 * n)) for n, row in enumerate(every[9:])]
    item = '<article class="eventlist-event eventlist-event--WHEN"><a href="{link}" class="eventlist-column-thumbnail"><img data-src="/i/{id}.jpg" alt=""></a><a href="{link}" class="eventlist-column-date"><div class="eventlist-datetag"><div class="eventlist-datetag-startdate--month">{date:%b}</div><div class="eventlist-datetag-startdate--day">{date:%e}</div></div></a><div class="eventlist-column-info"><h1 class="eventlist-title"><a href="{link}">{title}</a></h1><ul class="eventlist-meta"><li><time class="event-date" datetime="{date}">{date:%A, %B %e, %Y}</time></li><li><span class="event-time-12hr"><time>{time:%l:%M %p}</time> <time>{until:%l:%M %p}</time></span> <span class="event-time-24hr"><time>{time:%H:%M}</time> <time>{until:%H:%M}</time></span></li><li><a href="/gcal?id={id}">Google Calendar</a> <a href="{link}?format=ical">ICS</a></li></ul><div class="eventlist-excerpt"><p>{blurb}</p></div><a href="{link}" class="eventlist-button">View Event →</a></div></article>'
    return (
        f'<div class="eventlist eventlist--upcoming">{each(rows, item.replace("WHEN", "upcoming"))}</div><h2>Past events</h2><div class="eventlist eventlist--past">{each(past, item.replace("WHEN", "past"))}</div>',
        rows,
    )


@layout(LAYOUTS, "title date time venue link", "Upcoming Events")
def wix_event_cards(rng):
    rows = events(rng, 8, path="/event-details/{slug}")
    item = '<li class="qElViY" data-hook="events-card"><div class="LbqWhj"><div class="Zk2p1x"><wow-image><img src="/media/{id}~mv2.jpg" alt="{title}"></wow-image></div><div class="v2vbgt"><div class="FwdPeD"><a class="DjQEyU" data-hook="title" href="{link}">{title}</a></div><div class="T3xVb"><div class="Ke8eTf" data-hook="short-date">{date:%a, %b %d}</div><div class="Ke8eTf" data-hook="short-location">{venue}</div></div><div class="aHRnBg"><div class="Ke8eTf" data-hook="date">{date:%b %d, %Y}, {time:%l:%M %p} – {until:%l:%M %p}</div><div class="Ke8eTf">{blurb}</div></div><a class="sM9sVe" href="{link}"><span>RSVP</span></a></div></div></li>'
    return (
        f'<div id="comp-l8x2k1" class="wixui-section"><div data-mesh-id="inlineContent"><ul class="FLwmKq">{each(rows, item)}</ul><button>Load More</button></div></div>',
        rows,
    )


@layout(LAYOUTS, "title date price link", "Shows")
def webflow_conditional_badges(rng):
    rows = events(rng, 11)
    for n, row in enumerate(rows):
        row.hide = "" if n in (2, 7) else " w-condition-invisible"
    item = '<div role="listitem" class="collection-item w-dyn-item"><a href="{link}" class="link-block-4 w-inline-block"><div class="div-block-31"><div class="text-block-9">{date:%a}</div><div class="text-block-10">{date:%e}</div><div class="text-block-9">{date:%b}</div></div><div class="div-block-32"><div class="tag{hide}">Selling fast</div><div class="text-block-12">{title}</div><div class="text-block-13">with special guest {person}</div></div><div class="div-block-33"><div class="inline">£</div><div class="inline">{price:.2f}</div></div></a></div>'
    return f'<div class="w-dyn-list"><div role="list" class="w-dyn-items">{each(rows, item)}</div></div>', rows


@layout(LAYOUTS, "title date time venue link", "Spielplan", language="de")
def typo3_repertory(rng):
    rows = events(rng, 16, "de", steps=(0, 0, 1, 2), path="/spielplan/detail/{slug}/{id}")
    heading = '<div class="tx-spielplan-tag"><div class="datum"><span class="wt">{date:%2}</span><span class="zahl">{date:%d}</span></div><div class="termine">{inner}</div></div>'
    item = '<div class="termin"><div class="info">{time:%H.%M} – {until:%H.%M} Uhr<br>{venue}</div><div class="stueck"><h3><a href="{link}">{title}</a></h3><p>Schauspiel von {person}</p><p class="hinweis">Einführung um {doors:%H.%M} Uhr</p></div></div>'
    return '<div id="c412" class="frame frame-type-list">' + nest(
        rows, ("month", "<h2>{date:%B %Y}</h2>{inner}"), ("date", heading), item
    ) + "</div>", rows


@layout(LAYOUTS, "title date time link", "Now Showing")
def cinema_film_days_times(rng):
    rows = showings(rng, 4, 4)
    film = '<section class="film"><img src="/posters/{id}.jpg" alt=""><div class="film__body"><h2>{title}</h2><p class="film__meta">{year} · {minutes} mins · Dir. {person}</p><p>{blurb}</p><div class="performances">{inner}</div></div></section>'
    return nest(
        rows,
        ("title", film),
        ("date", '<div class="day"><h4>{date:%A %e%o %B}</h4><ul>{inner}</ul></div>'),
        '<li><a class="btn" href="{link}"><span>{time:%H:%M}</span></a></li>',
    ), rows


@layout(LAYOUTS, "title date time link", "Showtimes")
def cinema_day_tabs(rng):
    rows = showings(rng, 4, 3, by_day=True)
    tabs = nest(
        rows, ("date", '<li><a role="tab" id="tab-{date:%a}" href="#pane-{date:%a}">{date:%a %b %e}</a></li>'), ""
    )
    pane = '<div class="tab-pane" role="tabpanel" id="pane-{date:%a}" aria-labelledby="tab-{date:%a}">{inner}</div>'
    film = '<div class="media"><div class="media-body"><h3>{title}</h3><span class="badge">PG-13</span> <span>{minutes} min</span><div class="times">{inner}</div></div></div>'
    return f'<ul class="nav nav-tabs">{tabs}</ul><div class="tab-content">' + nest(
        rows, ("date", pane), ("title", film), '<a href="{link}" class="showtime">{time:%l:%M%P}</a>'
    ) + "</div>", rows


@layout(LAYOUTS, "title date time link", "Wochenprogramm", language="de")
def cinema_weekly_grid(rng):
    rows = showings(rng, 4, 7, "de", most=1)
    week = [Record(language="de", date=day(n)) for n in range(7)]
    lines = ""
    for run in groups(rows, "title"):
        cells = "".join(
            "<td>"
            + (each([row for row in run if row.date == column.date], '<a href="{link}">{time:%H:%M}</a>') or "–")
            + "</td>"
            for column in week
        )
        lines += fill(
            '<tr><td class="film"><strong>{title}</strong><br><small>FSK 12, {minutes} Min.</small></td>{cells:raw}</tr>',
            run[0],
            cells=cells,
        )
    return (
        f'<table class="programm"><tr><th>Film</th>{each(week, "<th>{date:%2}<br>{date:%d.%m.}</th>")}</tr>{lines}</table>',
        rows,
    )


@layout(LAYOUTS, "title date time", "Cartelera", language="es")
def cinema_times_in_one_text(rng):
    rows = showings(rng, 4, 3, "es", most=3)
    film = '<div class="peli"><h3>{title}</h3><p class="ficha">España, {year}. {minutes} min. Dirección: {person}</p>{inner}</div>'
    return nest(
        rows,
        ("title", film),
        ("date", '<p class="pases"><b>{date:%A %e de %B}:</b> {inner}</p>'),
        "{time:%H:%M}",
        between=", ",
    ), rows


@layout(LAYOUTS, "title date time link", "Horaires", language="fr")
def cinema_table_per_film(rng):
    rows = showings(rng, 3, 5, "fr")
    body, ordered = "", []
    days = [Record(language="fr", date=day(n)) for n in range(5)]
    for run in groups(rows, "title"):
        cells = "".join(
            "<td>"
            + each(
                [row for row in run if row.date == column.date],
                '<div class="seance"><a href="{link}">{time:%Hh%M}</a> <sup>VO</sup></div>',
            )
            + "</td>"
            for column in days
        )
        body += fill(
            '<div class="fiche-film"><h2>{title}</h2><p>De {person} | Durée : 1h42</p><table><thead><tr>{head:raw}</tr></thead><tbody><tr>{cells:raw}</tr></tbody></table></div>',
            run[0],
            head=each(days, "<th>{date:%a}. {date:%d/%m}</th>"),
            cells=cells,
        )
        ordered += run
    return body, ordered


@layout(LAYOUTS, "title date time price link", "Calendar")
def club_doors_and_support(rng):
    rows = events(rng, 13, hours=(19, 20, 21), path="/e/{id}")
    rows[3].price = rows[8].price = None
    for n, row in enumerate(rows):
        row.top = '<p class="topline-info">Harbour Nights presents</p>' if n % 4 == 0 else ""
        row.support = fill('<h2 class="supports description">{person}, The {town} Strays</h2>', row) if n % 3 else ""
        row.buy = (
            fill('<h3 class="price-range">${price:.2f}</h3><a class="tickets" href="{link}">Tickets</a>', row)
            if row.price
            else '<h3 class="sold-out">Sold Out</h3>'
        )
    item = '<div class="list-view-item"><div class="list-view-details vevent">{top:raw}<h1 class="headliners summary"><a href="{link}">{title}</a></h1>{support:raw}<h2 class="dates">{date:%a %n/%d}</h2><h2 class="times">Doors: {doors:%l:%M %P} / Show: {time:%l:%M %P}</h2><h2 class="age-restriction">21+</h2></div><div class="ticket-price">{buy:raw}</div></div>'
    return f'<div class="list-view">{each(rows, item)}</div>', rows


@layout(LAYOUTS, "title date time link", "Gigs")
def headliner_above_line_up(rng):
    rows = events(rng, 7, steps=(5, 7))
    for row in rows:
        row.acts = "".join(
            f"<li>{name}</li>"
            for name in rng.sample(
                ["DJ Moth", "Sister Static", "The Unders", "Pale Ada", "Gravel Choir", "Okapi"], rng.randint(2, 5)
            )
        )
    return each(
        rows,
        '<div class="gig"><p class="when">{date:%a %e %b %Y} // {time:%l.%M%P}</p><h2><a href="{link}">{title}</a></h2><h5>Line-up</h5><ul class="lineup">{acts:raw}</ul></div>',
    ), rows


@layout(LAYOUTS, "title date end_date venue link", "Exhibitions")
def gallery_date_ranges(rng):
    rows = events(rng, 9, steps=(4, 9), path="/exhibitions/{slug}")
    for row in rows:
        row.span = fill(
            "{date:%e}–{end_date:%e %B %Y}"
            if row.date.month == row.end_date.month
            else "{date:%e %B} – {end_date:%e %B %Y}",
            row,
        )
    item = '<div class="Grid_cell__x81Qa"><a class="Card_root__9fK2d" href="{link}"><figure><img src="/{id}.webp" alt=""><figcaption>Photo: {person}, {year}</figcaption></figure><span class="Card_label__Jd02m">Exhibition</span><h3 class="Text_h4__aa71Z">{title}</h3><p class="Text_body__0pLw3">{venue}</p><p class="Text_body__0pLw3">{span}</p></a></div>'
    return "".join(f'<div class="Grid_row__m3Tt0">{each(rows[n : n + 3], item)}</div>' for n in (0, 3, 6)), rows


@layout(LAYOUTS, "title date time price")
def font_tags_and_breaks(rng):
    rows = events(rng, 12, steps=(7,), first=4)
    item = '<font color="#990000"><b>{date:%A %e%o %B}</b></font> at {time:%l.%M%P}<br><font size="4"><b>{title}</b></font><br>{blurb}<br><i>Admission &pound;{price:.2f}</i><br><br>'
    return (
        f'<html><head><title>Folk Club</title></head><body bgcolor="#FFFFCC"><table width="760"><tr><td colspan="2"><img src="banner.gif"></td></tr><tr><td width="140" valign="top"><a href="index.htm">Home</a><br><a href="history.htm">History</a><br><a href="links.htm">Links</a></td><td><font face="Arial"><center><font size="5">Programme for 2026</font></center><hr>{each(rows, item)}<hr>Page last updated 14th February 2026</font></td></tr></table></body></html>',
        rows,
    )


@layout(LAYOUTS, "title date time venue", "Termine 2026", language="de")
def typed_paragraphs(rng):
    rows = events(rng, 10, "de", steps=(5, 9, 12))
    ways = [
        "<p><strong>{date:%2}, {date:%d.%m.%Y}, {time:%H:%M} Uhr</strong><br>{title}<br>Ort: {venue}</p>",
        "<p><strong>{date:%2}, {date:%d.%m.%Y}, </strong><strong>{time:%H:%M} Uhr<br></strong>{title}<br>Ort: {venue}</p><p>&nbsp;</p>",
        '<p><b>{date:%2}, {date:%d.%m.%Y}, {time:%H:%M} Uhr</b><br><span style="font-size:inherit">{title}</span><br>Ort: {venue}</p>',
    ]
    return '<div class="entry-content"><p>Wir freuen uns auf Ihren Besuch!</p>' + "".join(
        fill(ways[(0, 0, 1, 0, 2)[n % 5]], row) for n, row in enumerate(rows)
    ) + "<p><em>Änderungen vorbehalten. Stand: 20.02.2026</em></p></div>", rows


@layout(LAYOUTS, "title date venue link", "Agenda", language="nl")
def featured_first_and_unlinked(rng):
    rows = events(rng, 11, "nl", path="/agenda/{slug}")
    rows[6].link = None
    hero = fill(
        '<div class="hero"><img src="/{id}.jpg" alt=""><div class="hero__text"><span class="label">Uitgelicht</span><h2 class="title"><a href="{link}">{title}</a></h2><p>{blurb}</p><span class="date">{date:%2 %e %B %Y}</span> <span class="location">{venue}</span></div></div>',
        rows[0],
    )
    for row in rows:
        row.name = fill('<a href="{link}">{title}</a>' if row.link else "{title}", row)
    return hero + '<ul class="agenda">' + each(
        rows[1:],
        '<li class="agenda__item"><span class="date">{date:%2 %e %B %Y}</span><h3 class="title">{name:raw}</h3><span class="location">{venue}</span></li>',
    ) + "</ul>", rows


@layout(LAYOUTS, "title date time venue price link", "Tickets")
def utility_classes_twice(rng):
    rows = events(rng, 10, path="https://tickets.example/e/{slug}-{id}")
    wide = '<div class="hidden md:grid grid-cols-12 gap-4 border-b py-4"><div class="col-span-2 text-sm"><p>{date:%a, %b %e}</p><p>{time:%l:%M %p}</p></div><div class="col-span-5"><p class="font-bold">{title}</p></div><div class="col-span-3 text-sm"><p>{venue}</p></div><div class="col-span-2"><a class="rounded bg-black px-3 text-white" href="{link}">From ${price:.2f}</a></div></div>'
    narrow = '<div class="flex flex-col md:hidden p-3"><p class="font-bold">{title}</p><p class="text-xs">{date:%b %e} · {time:%l:%M %p} · {venue}</p><a class="underline" href="{link}">From ${price:.2f}</a></div>'
    return (
        f'<div class="flex gap-2"><button>All</button><button>This week</button><button>Under $20</button></div><div class="flex flex-col">{each(rows, wide + narrow)}</div>',
        rows,
    )


@layout(LAYOUTS, "title date time link", "Schedule")
def radio_day_parts(rng):
    rows = [
        row.but(date=day(0), time=time(6 + n, rng.choice((0, 0, 30))))
        for n, row in enumerate(events(rng, 17, path="/programmes/m{id}"))
    ]
    for row in rows:
        row.part = "Morning" if row.time.hour < 12 else "Afternoon" if row.time.hour < 18 else "Evening"
    days = each(
        [Record(date=day(n)) for n in range(-3, 5) if n],
        '<li><a href="/schedule/{date:%Y/%m/%d}">{date:%a %e %b}</a></li>',
    )
    item = '<li><div class="broadcast grid-wrapper"><div class="grid 1/4"><h3 class="broadcast__time"><span class="timezone--time">{time:%H:%M}</span></h3></div><div class="grid 3/4"><h4><a href="{link}"><span class="programme__title">{title}</span></a></h4><p class="programme__synopsis">{person} presents. {blurb} <abbr title="Repeat">(R)</abbr></p></div></div></li>'
    return f'<ul class="date-list">{days}</ul><h2>Monday 2 March 2026</h2><ol>' + nest(
        rows, ("part", "<li><h3>{part}</h3><ol>{inner}</ol></li>"), item
    ) + "</ol>", rows


@layout(LAYOUTS, "title date time", "Guida TV", language="it")
def television_day_columns(rng):
    rows = [
        row.but(date=day(n // 6), time=time(12 + 2 * (n % 6), rng.choice((5, 20, 40))))
        for n, row in enumerate(events(rng, 24, "it"))
    ]
    column = '<div class="col"><div class="col-head">{date:%A %e %B}</div><dl>{inner}</dl></div>'
    return '<div class="palinsesto">' + nest(
        rows, ("date", column), "<dt>{time:%H.%M}</dt><dd>{title} <em>(Film, {year})</em></dd>"
    ) + "</div>", rows


@layout(LAYOUTS, "title date time venue link", "Saison 2025-2026", language="fr")
def production_with_performances(rng):
    rows = [
        show.but(
            date=day(3 + 9 * n + k), time=time(rng.choice((15, 19, 20)), 30), link=f"/billetterie?seance={show.id}{k}"
        )
        for n, show in enumerate(events(rng, 6, "fr"))
        for k in range(rng.randint(1, 4))
    ]
    show = '<article class="spectacle"><header><p class="genre">Théâtre</p><h2>{title}</h2><p class="auteur">Mise en scène {person}</p><p class="lieu">{venue}</p></header><details><summary>Voir les dates</summary><ul>{inner}</ul></details></article>'
    return nest(rows, ("title", show), '<li>{date:%A %e %B} à {time:%Hh%M} <a href="{link}">Réserver</a></li>'), rows


@layout(LAYOUTS, "title date time venue price link", "Eventi", language="it")
def page_builder_widgets(rng):
    rows = events(rng, 9, "it", path="/evento/{slug}/")
    widget = '<div class="elementor-element elementor-element-%s elementor-widget"><div class="elementor-widget-container">%s</div></div>'
    icons = "".join(
        f'<li class="elementor-icon-list-item"><span class="elementor-icon-list-icon"><svg></svg></span><span class="elementor-icon-list-text">{text}</span></li>'
        for text in ("{date:%e %B %Y}", "ore {time:%H:%M}", "{venue}", "€ {price:comma}")
    )
    parts = (
        widget % ("3fa1c", '<div class="elementor-heading-title">Prosa</div>')
        + widget % ("77b0e", '<div class="elementor-heading-title">{title}</div>')
        + widget % ("c41d9", f"<ul>{icons}</ul>")
        + widget % ("0e2ab", '<a class="elementor-button" href="{link}"><span>Scopri di più</span></a>')
    )
    return '<div class="elementor-loop-container">' + each(
        rows, '<div class="e-loop-item e-loop-item-{id}"><div class="e-con-inner">' + parts + "</div></div>"
    ) + "</div>", rows


@layout(LAYOUTS, "title date time link", "Repertory")
def film_years_beside_titles(rng):
    rows = events(
        rng,
        15,
        steps=(0, 1),
        hours=(14, 17, 19, 21),
        titles=[*TITLES["en"][:12], "1974", "Half Past Nine", "Seven Days of May Rain"],
        path="../film.php?id={id}",
    )
    item = '<p class="scr">{time:%l:%M %P} <a href="{link}">{title}</a> ({person}, {year}, {minutes} min, 35mm)</p>'
    return '<div class="cal">' + nest(
        rows, ("date", '<p class="hd">{date:%A, %B %e}</p>{inner}'), item
    ) + "</div>", rows


@layout(LAYOUTS, "title date time venue", "Festival timetable")
def festival_stage_columns(rng):
    stages = ["Main Stage", "The Big Top", "Woodland Stage"]
    rows = [
        row.but(date=day(116 + n // 12), time=time(14 + 2 * (n % 12 // 3)), venue=stages[n % 3])
        for n, row in enumerate(events(rng, 24))
    ]
    table = (
        "<h2>{date:%A %e %B 2026}</h2><table><thead><tr><th></th>"
        + "".join(f"<th>{stage}</th>" for stage in stages)
        + "</tr></thead><tbody>{inner}</tbody></table>"
    )
    return nest(
        rows,
        ("date", table),
        ("time", "<tr><th>{time:%H:%M}</th>{inner}</tr>"),
        '<td><span class="act">{title}</span></td>',
    ), rows


@layout(LAYOUTS, "date venue link", "Tour")
def tour_widget_without_titles(rng):
    rows = events(rng, 14, path="https://tickets.example/t/{id}")
    rows[2].link = rows[10].link = None
    for row in rows:
        row.button = fill(
            '<a class="bit-button" href="{link}">Tickets</a>'
            if row.link
            else '<span class="bit-button bit-sold-out">Sold Out</span>',
            row,
        )
    return '<div class="bit-widget"><div class="bit-upcoming-events">' + each(
        rows,
        '<div class="bit-event"><div class="bit-details"><div class="bit-date">{date:%a, %b %e, %Y}</div><div class="bit-venue">{venue}</div></div><div class="bit-location">{town}, UK</div><div class="bit-event-buttons">{button:raw}</div></div>',
    ) + "</div></div>", rows
