"""Lists of other trades, with fields named as an analyst would name them."""

from decimal import Decimal

from tests.layouts.data import PEOPLE, TOWNS, day, each, events, fill, layout, nest

LAYOUTS = []

FIRMS = [
    "Marlby Castings Ltd",
    "Northwire Logistics, Inc.",
    "Sallow & Finch LLP",
    "Tarn Valley Foods",
    "Brightkiln Ceramics",
    "Durnsea Marine LLC",
    "Orchard Row Care",
    "Hollin Paper Co.",
    "3 Rivers Haulage",
    "Wexcombe Dairy",
    "Pale Fox Software",
    "Kestrel Tooling",
]
AGENCIES = [
    "Department of Transport",
    "Coastal Water Authority",
    "Office of Rural Health",
    "Alderwick Borough Council",
    "Forestry Service",
]
WORKS = [
    "Resurfacing of Quarry Road",
    "Supply of school meals",
    "Bridge inspection services",
    "Replacement of library roof",
    "Winter grit, 2026-2028",
    "Payroll software licences",
    "Flood wall repairs, phase 2",
    "Cleaning of civic buildings",
    "Fleet tyres",
    "Street lighting upgrade",
    "Tree survey",
    "Harbour dredging",
]
JOBS = [
    "Senior Accountant",
    "Warehouse Operative",
    "Data Analyst",
    "Night Nurse",
    "Site Manager",
    "Payroll Clerk",
    "Maintenance Electrician",
    "Head of Policy",
    "Driver (Class 2)",
    "Laboratory Technician",
]
PRODUCTS = [
    "Oat & Honey Bars, 6 pack",
    "Folding Step Stool",
    "Smoked Trout Pâté 120 g",
    "Children's Rain Boots",
    "USB-C Travel Charger",
    "Ground Cumin",
    "Model K2 Space Heater",
    "Wooden Stacking Rings",
    "Frozen Spinach 1 kg",
    "Bicycle Helmet",
]
HEADLINES = [
    "Harbour reopens after repairs",
    "New chair named for water board",
    "Bus fares frozen until 2027",
    "Statement on Tuesday's outage",
    "£4m awarded to rural clinics",
    "Consultation opens on parking",
    "Quarterly figures show steady growth",
    "Flood drill planned for 14 April",
    "Minister visits Tarnfield works",
    "Apprentice scheme doubles in size",
]


def entries(rng, count, titles, language="en", path="/view/{id}"):
    """Return entries, newest first, that hold what the lists of most trades draw on."""
    rows = events(rng, count, language, titles=titles, hours=(9, 10, 11, 14), path=path)
    for n, row in enumerate(rows):
        row.posted, row.closes = day(-1 - 3 * n - rng.randrange(3)), day(rng.randrange(10, 80))
        row.firm, row.agency = rng.choice(FIRMS), rng.choice(AGENCIES)
        row.amount, row.count = Decimal(rng.randrange(12, 900) * 500), rng.randrange(12, 480)
        row.address = f"{rng.randrange(2, 240)} {rng.choice(('Mill Street', 'Quarry Road', 'Heron Way', 'Ferry Lane', 'Kiln Close'))}"
    return rows


def named(rows, **names):
    """Return the rows with each new name holding the value of an old one."""
    return [row.but(**{new: getattr(row, old) for new, old in names.items()}) for row in rows]


def table(rows, head, cells, cell="th"):
    """Return a table from headings and cell templates, each parted by `|`."""
    heads = "".join(f"<{cell}>{name}</{cell}>" for name in head.split("|"))
    line = "".join(f"<td>{template}</td>" for template in cells.split("|"))
    return f"<table><tr>{heads}</tr>{each(rows, f'<tr>{line}</tr>')}</table>"


def cases(rng, count):
    """Return court cases."""
    rows = entries(rng, count, FIRMS)
    return [
        row.but(
            case_number=f"2025-CV-{row.id}",
            case_name=f"{row.person.split()[1]} v. {row.title}",
            judge=rng.choice(("Hon. A. Pellow", "Hon. R. Imbert", "Hon. S. Achebe")),
        )
        for row in rows
    ]


@layout(LAYOUTS, "case_number case_name hearing_date:date time judge", "Civil docket", unsure="venue")
def docket_table(rng):
    rows = named(cases(rng, 14), hearing_date="date")
    return table(
        rows,
        "Docket No.|Caption|Filed|Set For|Time|Before|Event",
        "{case_number}|{case_name}|{posted:%m/%d/%Y}|{date:%m/%d/%Y}|{time:%l:%M %p}|{judge}|Status conference",
    ), rows


@layout(LAYOUTS, "case_number case_name judge time", "Daily cause list", unsure="venue")
def cause_list_under_judges(rng):
    rows = sorted(cases(rng, 12), key=lambda row: (row.judge, row.time))
    return nest(
        rows,
        ("judge", '<h3>{judge}</h3><div class="list">{inner}</div>'),
        "<p>{time:%l:%M %P} &nbsp; <b>{case_number}</b> &nbsp; {case_name}</p>",
    ), rows


@layout(LAYOUTS, "case_name case_number decision_date:date link", "Recent opinions")
def opinions_as_citations(rng):
    rows = [row.but(decision_date=row.posted, link=f"/opinions/{row.id}.pdf") for row in cases(rng, 11)]
    return "<ul>" + each(
        rows,
        '<li><a href="{link}"><i>{case_name}</i></a>, No. {case_number} (decided {posted:%B %e, %Y}) [PDF, {count} KB]</li>',
    ) + "</ul>", rows


@layout(
    LAYOUTS,
    "title buyer closing_date:date published_date:date contract_value:money link",
    "Find a contract",
    unsure="price end_date time",
)
def tender_cards_with_labels(rng):
    rows = named(
        entries(rng, 10, WORKS), buyer="agency", closing_date="closes", published_date="posted", contract_value="amount"
    )
    rows[2].contract_value = rows[6].contract_value = None
    for row in rows:
        row.worth = (
            fill('<div class="search-result-entry"><strong>Contract value</strong> £{amount:,}</div>', row)
            if row.contract_value
            else ""
        )
    return each(
        rows,
        '<div class="search-result"><div class="search-result-header"><h2><a href="{link}">{title}</a></h2></div><div class="search-result-sub-header">{buyer}</div><div class="search-result-entry"><strong>Procurement stage</strong> Opportunity</div><div class="search-result-entry"><strong>Closing</strong> {closes:%e %B %Y}, 12pm</div>{worth:raw}<div class="search-result-entry"><strong>Publication date</strong> {posted:%e %B %Y}</div></div>',
    ), rows


@layout(LAYOUTS, "reference title closing_date:date link", "Bid opportunities", unsure="end_date")
def bids_with_unmarked_header(rng):
    rows = [
        row.but(reference=f"RFP 26-{row.id % 1000:03}", closing_date=row.closes)
        for row in entries(rng, 9, WORKS, path="/files/bid{id}.pdf")
    ]
    return table(
        rows,
        "<b>Bid #</b>|<b>Description</b>|<b>Issued</b>|<b>Responses Due</b>|<b>Status</b>",
        '{reference}|<a href="{link}">{title}</a>|{posted:%n/%e/%y}|{closes:%n/%e/%y}|Open',
        "td",
    ), rows


@layout(
    LAYOUTS,
    "title reference closing_date:date published_date:date link",
    "Ausschreibungen",
    language="de",
    unsure="end_date",
)
def german_tender_definitions(rng):
    works = [
        "Dachsanierung Grundschule",
        "Lieferung von Streusalz",
        "Kanalbau Mühlenweg",
        "Unterhaltsreinigung Rathaus",
        "Neubau Feuerwache, Los 3",
        "Schülerbeförderung",
        "Baumpflege 2026",
        "Elektroarbeiten Stadthalle",
    ]
    rows = [
        row.but(reference=f"VG-{row.id}/26", closing_date=row.closes, published_date=row.posted)
        for row in entries(rng, 8, works, "de")
    ]
    return each(
        rows,
        '<h3>{title}</h3><dl><dt>Vergabenummer</dt><dd>{reference}</dd><dt>Veröffentlicht am</dt><dd>{posted:%d.%m.%Y}</dd><dt>Angebotsfrist</dt><dd>{closes:%d.%m.%Y}</dd><dt>Verfahren</dt><dd>Öffentliche Ausschreibung</dd></dl><p><a href="{link}">Unterlagen</a></p>',
    ), rows


@layout(
    LAYOUTS,
    "employer city notice_date:date layoff_date:date jobs_affected:number",
    "WARN notices",
    unsure="venue end_date",
)
def layoff_table_with_total(rng):
    rows = named(
        entries(rng, 12, FIRMS),
        employer="title",
        city="town",
        notice_date="posted",
        layoff_date="closes",
        jobs_affected="count",
    )
    body = table(
        rows,
        "Date Received|Company Name|Location|NAICS|# of Workers|Effective Date|Type",
        "{posted:%m/%d/%Y}|{employer}|{city}|{id}|{count}|{closes:%m/%d/%Y}|Closure",
    )
    return body.replace(
        "</table>",
        f"<tr><td></td><td><b>Total</b></td><td></td><td></td><td><b>{sum(row.count for row in rows):,}</b></td><td></td><td></td></tr></table>",
    ), rows


@layout(LAYOUTS, "employer notice_date:date jobs_affected:number city", "Lay-off notices", unsure="venue")
def layoff_paragraphs(rng):
    rows = named(entries(rng, 9, FIRMS), employer="title", city="town", notice_date="posted", jobs_affected="count")
    return each(
        rows,
        "<p><strong>Company:</strong> {employer}<br><strong>City:</strong> {city}<br><strong>Date of notice:</strong> {posted:%B %e, %Y}<br><strong>Number affected:</strong> {count}<br><strong>Contact:</strong> {person}</p><hr>",
    ), rows


@layout(LAYOUTS, "job_title employer location salary:money link", "Jobs", unsure="venue price")
def job_cards_with_class_names(rng):
    rows = [
        row.but(salary=Decimal(rng.randrange(48, 140) * 500))
        for row in named(entries(rng, 12, JOBS), job_title="title", employer="firm", location="town")
    ]
    rows[3].salary = rows[8].salary = None
    for row in rows:
        row.pay = fill("£{salary:,} per annum", row) if row.salary else "Competitive"
    item = '<li class="lister__item"><h3 class="lister__header"><a href="{link}"><span>{title}</span></a></h3><ul class="lister__meta"><li class="lister__meta-item--location">{town}</li><li class="lister__meta-item--salary">{pay}</li><li class="lister__meta-item--recruiter">{firm}</li></ul><a href="/save/{id}">Save</a></li>'
    return (
        f'<ul id="listing">{each(rows[:4], item)}<li class="lister__item lister__item--promo"><p>Get new jobs by email</p><a href="/alerts">Sign up</a></li>{each(rows[4:], item)}</ul>',
        rows,
    )


@layout(LAYOUTS, "job_title department location link", "Open positions", unsure="venue")
def jobs_under_departments(rng):
    rows = [
        row.but(department=("Finance", "Operations", "Research")[n // 4])
        for n, row in enumerate(named(entries(rng, 10, JOBS), job_title="title", location="town"))
    ]
    return nest(
        rows,
        ("department", '<section class="level-0"><h3>{department}</h3>{inner}</section>'),
        '<div class="opening"><a href="{link}">{title}</a><br><span class="location">{town}</span></div>',
    ), rows


@layout(LAYOUTS, "job_title city closing_date:date link", "Offres d'emploi", language="fr", unsure="venue end_date")
def french_jobs_with_hashed_classes(rng):
    jobs = [
        "Comptable (H/F)",
        "Agent d'accueil",
        "Chef de chantier",
        "Infirmier de nuit",
        "Jardinier",
        "Chargé de mission eau",
        "Bibliothécaire",
        "Électricien",
    ]
    rows = [
        row.but(
            job_title=row.title, closing_date=row.closes, city=rng.choice(("Lyon", "Nantes", "Dijon", "Saint-Malo"))
        )
        for row in entries(rng, 8, jobs, "fr")
    ]
    return each(
        rows,
        '<div class="sc-bXCLTC kQmzR"><a href="{link}"><h4 class="sc-fulCBj">{title}</h4></a><div class="sc-gvZAcH"><span>CDI</span><span>{city}</span></div><p class="sc-eldPxv">Publiée le {posted:%e %B %Y}</p><p class="sc-eldPxv">Candidater avant le {closes:%e %B %Y}</p></div>',
    ), rows


@layout(LAYOUTS, "recall_date:date product company reason link", "Recalls and safety alerts")
def recall_responsive_table(rng):
    rows = [
        row.but(reason=rng.choice(("Labelling error", "Possible contamination", "Fails safety standard")))
        for row in named(entries(rng, 10, PRODUCTS), recall_date="posted", product="title", company="firm")
    ]
    cells = {
        "Date": '<time datetime="{posted}T05:00:00Z">{posted:%m/%d/%Y}</time>',
        "Product Description": '<a href="{link}">{product}</a>',
        "Recall Reason": "{reason}",
        "Firm": "{company}",
    }
    return table(
        rows,
        "|".join(cells),
        "|".join(
            f'<b class="tablesaw-cell-label">{name}</b> <span class="tablesaw-cell-content">{cell}</span>'
            for name, cell in cells.items()
        ),
    ), rows


@layout(LAYOUTS, "product recall_date:date hazard units:number link", "Product recalls")
def recall_cards_with_label_blocks(rng):
    rows = [
        row.but(
            product=row.title,
            recall_date=row.posted,
            units=row.count * 100,
            hazard=rng.choice(
                ("Small parts can cause choking.", "May cause injury in normal use.", "The packaging can catch fire.")
            ),
        )
        for row in entries(rng, 8, PRODUCTS)
    ]
    return each(
        rows,
        '<div class="recall-list"><div class="date">{posted:%B %d, %Y}</div><div class="title"><a href="{link}">{product}</a></div><div class="info"><div class="label">Hazard:</div><div class="value">{hazard}</div></div><div class="info"><div class="label">Remedy:</div><div class="value">Stop using it and ask for a refund.</div></div><div class="info"><div class="label">Units:</div><div class="value">{units:,}</div></div></div>',
    ), rows


@layout(
    LAYOUTS, "permit_number permit_type address issue_date:date valuation:money", "Permits issued", unsure="venue price"
)
def permits_in_aria_grid(rng):
    rows = [
        row.but(permit_number=f"BLD26-{row.id}")
        for row in named(
            entries(rng, 16, ["Re-roof", "New Dwelling", "Demolition", "Solar", "Commercial Alteration"]),
            permit_type="title",
            issue_date="posted",
            valuation="amount",
        )
    ]
    head = "".join(
        f'<div role="columnheader"><span>{name}</span></div>'
        for name in ("Record", "Work Class", "Site", "Contractor", "Issued", "Job Value")
    )
    line = "".join(
        f'<div role="gridcell" class="ag-cell">{cell}</div>'
        for cell in ("{permit_number}", "{title}", "{address}", "{firm}", "{posted:%m/%d/%Y}", "${amount:,.2f}")
    )
    return f'<div role="grid"><div class="ag-header"><div role="row">{head}</div></div><div class="ag-body">' + each(
        rows, '<div role="row" class="ag-row ag-row-{parity}">' + line + "</div>"
    ) + "</div></div>", rows


@layout(LAYOUTS, "reference proposal address received_date:date status link", "Planning applications", unsure="venue")
def planning_results_with_bars(rng):
    works = [
        "Single storey rear extension",
        "Fell one ash tree",
        "Change of use from shop to cafe",
        "Erection of 4 dwellings with parking",
        "Replacement windows",
        "Loft conversion with dormer",
    ]
    rows = [
        row.but(
            reference=f"26/{row.id}/FUL",
            proposal=row.title,
            address=f"{row.address} {row.town}",
            received_date=row.posted,
            status=rng.choice(("Pending Consideration", "Registered", "Withdrawn")),
        )
        for row in entries(rng, 10, works)
    ]
    return '<ul id="searchresults">' + each(
        rows,
        '<li class="searchresult"><a href="{link}">{proposal}</a><p class="address">{address}</p><p class="metaInfo">Ref. No: {reference} <span class="divider">|</span> Received: {posted:%a %d %b %Y} <span class="divider">|</span> Status: {status}</p></li>',
    ) + "</ul>", rows


@layout(LAYOUTS, "lot_number:number title current_bid:money bids:number link", "Spring sale", unsure="price")
def auction_lots(rng):
    lots = [
        "Oak longcase clock, c. 1790",
        "Pair of brass candlesticks",
        "Ship's barometer",
        "12 silver teaspoons",
        "Walnut writing desk",
        "Tin toy locomotive",
        "Map of the coast, 1844",
        "Stoneware flagon",
        "Wool runner",
    ]
    rows = [
        row.but(lot_number=101 + n, current_bid=Decimal(row.count * 5), bids=rng.randrange(2, 30))
        for n, row in enumerate(entries(rng, 9, lots))
    ]
    return each(
        rows,
        '<div class="lot-single"><a href="{link}"><img src="/{id}.jpg" alt="{title}"></a><span class="lot-no">Lot {lot_number}</span><h3><a href="{link}">{title}</a></h3><ul><li><span>Estimate</span> <strong>£{minutes}0 - £2,000</strong></li><li><span>Current bid</span> <strong>£{current_bid:,}</strong></li><li>{bids} bids</li></ul></div>',
    ), rows


@layout(LAYOUTS, "case_number address sale_date:date opening_bid:money", "Sheriff's sales", unsure="venue price")
def sales_with_a_table_each(rng):
    rows = named(cases(rng, 7), sale_date="date", opening_bid="amount")
    return each(
        rows,
        '<div class="AUCTION_ITEM"><table class="ad_tab"><tr><th>Sale Date:</th><td>{date:%m/%d/%Y}</td></tr><tr><th>Case #:</th><td>{case_number}</td></tr><tr><th>Property Address:</th><td>{address}</td></tr><tr><th>Appraised Value:</th><td>${minutes}9,000.00</td></tr><tr><th>Minimum Bid:</th><td>${amount:,.2f}</td></tr></table></div>',
    ), rows


@layout(LAYOUTS, "title agency amount:money deadline:date link", "Funding opportunities", unsure="price end_date")
def grant_summary_lists(rng):
    funds = [
        "Village Halls Fund",
        "Clean Rivers Challenge",
        "Young Makers Award",
        "Rural Clinics Programme",
        "Heritage Roofs Scheme",
        "Community Orchards",
        "Safer Crossings Fund",
        "Net Zero Boats",
    ]
    rows = named(entries(rng, 8, funds), deadline="closes")
    pairs = {
        "Funding organisation": "{agency}",
        "Who can apply": "Non-profit, Public sector",
        "Maximum award": "£{amount:,}",
        "Opening date": "{posted:%e %B %Y}",
        "Closing date": "{closes:%e %B %Y}",
    }
    summary = "".join(
        f'<div class="summary-list__row"><dt>{name}</dt><dd>{value}</dd></div>' for name, value in pairs.items()
    )
    return '<ul class="grants_list">' + each(
        rows, '<li><h2><a href="{link}">{title}</a></h2><dl class="summary-list">' + summary + "</dl></li>"
    ) + "</ul>", rows


@layout(LAYOUTS, "recipient amount:money town", "Grants awarded in 2025", unsure="price venue")
def awards_as_plain_lines(rng):
    rows = named(entries(rng, 12, FIRMS), recipient="title")
    return "<p>The trustees made these awards:</p><p>" + each(
        rows, "{recipient} ({town}) – £{amount:,}", "<br>\n"
    ) + "</p><p>The next round opens in May.</p>", rows


@layout(LAYOUTS, "headline published_date:date category link", "Press releases")
def press_releases_with_lead(rng):
    rows = [
        row.but(
            headline=row.title,
            published_date=row.posted,
            category=rng.choice(("Statement", "Announcement", "Media advisory")),
        )
        for row in entries(rng, 10, HEADLINES, path="/press/{slug}")
    ]
    item = '<article class="teaser"><a class="teaser__tag" href="/press?type={category}">{category}</a><h3><a href="{link}">{headline}</a></h3><p class="byline">By {person} on <time>{posted:%b %e, %Y}</time></p></article>'
    return (
        f'<div class="lead">{fill(item, rows[0])}</div><div class="pair">{each(rows[1:3], item)}</div><div class="rest">{each(rows[3:], item)}</div>',
        rows,
    )


@layout(LAYOUTS, "address price bedrooms:number floor_area:number link", "Woningaanbod", language="nl", unsure="venue")
def dutch_property_cards(rng):
    rows = [
        row.but(
            address=f"{rng.choice(('Molenstraat', 'Reigerlaan', 'Veerweg'))} {row.count}",
            price=Decimal(rng.randrange(45, 160) * 5000),
            bedrooms=rng.randint(1, 5),
            floor_area=row.minutes,
        )
        for row in entries(rng, 12, None, "nl")
    ]
    for row in rows:
        row.asking = f"{row.price:,}".replace(",", ".")
    return each(
        rows,
        '<div class="object"><a href="{link}"><div class="object__photo"><img src="/{id}.jpg" alt=""><span>1/24</span></div><h2 class="object__street">{address}</h2></a><div class="object__price">€ {asking} k.k.</div><ul class="object__features"><li><i class="icon-area"></i>{floor_area} m²</li><li><i class="icon-bed"></i>{bedrooms} slaapkamers</li><li>Bouwjaar {year}</li></ul></div>',
    ), rows


@layout(LAYOUTS, "position:number team played:number won:number lost:number points:number", "League table")
def league_table_with_abbreviations(rng):
    rows = entries(rng, 8, [f"{town} FC" for town in TOWNS])
    for n, row in enumerate(rows):
        row.position, row.team, row.played, row.won, row.drawn = (
            n + 1,
            row.title,
            rng.randint(27, 29),
            19 - 2 * n,
            rng.randint(2, 7),
        )
        row.lost, row.points = row.played - row.won - row.drawn, 3 * row.won + row.drawn
    return table(
        rows,
        "#||Club|P|W|D|L|GF|Pts",
        '{position}|<img src="/crest/{id}.png" alt="">|{team}|{played}|{won}|{drawn}|{lost}|{minutes}|<b>{points}</b>',
    ), rows


@layout(
    LAYOUTS,
    "provider interest_rate:percent minimum_deposit:money term_months:number",
    "Fixed savings rates",
    unsure="price",
)
def savings_rates_with_labels_below(rng):
    rows = [
        row.but(
            provider=row.title,
            interest_rate=Decimal(f"4.{91 - 7 * n}"),
            minimum_deposit=Decimal(rng.choice((500, 1000, 5000))),
            term_months=rng.choice((6, 12, 24)),
        )
        for n, row in enumerate(entries(rng, 8, [f"{town} Building Society" for town in TOWNS]))
    ]
    figure = '<div class="flex flex-col"><span class="text-xl">%s</span><span class="text-xs">%s</span></div>'
    return each(
        rows,
        '<div class="rounded border p-4"><p class="font-bold">{provider}</p><div class="flex">'
        + figure % ("{interest_rate}%", "AER")
        + figure % ("{term_months} months", "Term")
        + figure % ("£{minimum_deposit:,}", "Min. opening balance")
        + "</div></div>",
    ), rows


@layout(
    LAYOUTS, "company award_date:date amount:money description", "Contratos adjudicados", language="es", unsure="price"
)
def spanish_awards_without_header(rng):
    works = [
        "Limpieza de edificios municipales",
        "Suministro de papel",
        "Reparación del puente viejo",
        "Poda del arbolado",
        "Alumbrado de fiestas",
        "Seguro de vehículos",
        "Obras en la piscina",
        "Mantenimiento de ascensores",
        "Comedor escolar",
    ]
    rows = [
        row.but(
            description=row.title,
            award_date=row.posted,
            company=rng.choice(
                ("Hermanos Olmo S.L.", "Servicios Garza S.A.", "Faro Norte S.L.U.", "Viales del Molino S.A.")
            ),
        )
        for row in entries(rng, 9, works, "es")
    ]
    return "<table>" + each(
        rows,
        "<tr><td>{posted:%d/%m/%Y}</td><td>{description}</td><td>{company}</td><td align=right>{amount:comma} €</td></tr>",
    ) + "</table>", rows


@layout(LAYOUTS, "business inspection_date:date score:number inspector", "Food inspections")
def inspections_with_two_header_rows(rng):
    rows = [
        row.but(
            business=row.title,
            inspection_date=row.posted,
            score=rng.randrange(68, 101),
            inspector=rng.choice(PEOPLE),
            previous=day(-200 - row.count),
            was=rng.randrange(68, 101),
        )
        for row in entries(rng, 9, [f"{town} Diner" for town in TOWNS] + ["Cafe 21"])
    ]
    head = '<thead><tr><th rowspan="2">Establishment</th><th colspan="3">Inspection</th><th colspan="2">Previous visit</th></tr><tr><th>Date</th><th>Score</th><th>Officer</th><th>Date</th><th>Score</th></tr></thead>'
    return f"<table>{head}<tbody>" + each(
        rows,
        '<tr><th scope="row">{business}</th><td>{posted:%d-%b-%Y}</td><td>{score}</td><td>{inspector}</td><td>{previous:%d-%b-%Y}</td><td>{was}</td></tr>',
    ) + "</tbody></table>", rows
