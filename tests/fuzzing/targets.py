"""The parsers to fuzz. Each makes a case from a seeded generator, and runs it as the product would."""

import io
import json
import re
import tempfile
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

import workbench as wb
from tests import fund_files, printing, sites
from tests.app.sources.test_curl import COPIES
from tests.calendar_files import calendar, event, meetings, own_zone
from tests.fuzzing.mutations import ODD_TEXTS, mutated, mutated_data
from tests.runtime.documents.test_xml_data import SHAPES
from tests.runtime.values.test_spellings import SPELLINGS
from workbench.app.jobs import Job
from workbench.app.sources.handover import export_source, import_source
from workbench.app.sources.pasted_requests import as_given, starting_at_given
from workbench.app.sources.starting import pasted_inputs
from workbench.app.sources.templates import template
from workbench.cli.main import execute, parse
from workbench.exports.rules_file import read_rules, rules_data, rules_text
from workbench.fetching.sending import Sending
from workbench.runtime.documents.embedded import Embedded
from workbench.runtime.documents.engines import fastest_engine, portable_engine
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.json_paths import values_at
from workbench.runtime.documents.json_tables import unfold_json
from workbench.runtime.documents.loading import readable
from workbench.runtime.routes.dated import with_days
from workbench.runtime.rules.route import Route
from workbench.runtime.values.formats import Formats, Unreadable
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import NO_CONTEXT, Setting
from workbench.store.store import Store

ROOT = Path(__file__).parents[2]
LANGUAGES = [None, None, "en", "en-GB", "de", "de-CH", "fr", "ja", "th", "ar", "zh-TW", "xx-", "hi"]


class Values:
    def __init__(self):
        self.texts = re.findall(r"\| ([^|\n]+) \|", "".join(SPELLINGS.values()))

    def case(self, random):
        texts = [mutated(random, random.choice(self.texts), self.texts) for _ in range(random.choice([1, 1, 3]))]
        texts = [text[:20_000] for text in texts]  # finding takes time in proportion to the length
        formats = Formats(
            decimal_mark=random.choice([None, ".", ","]),
            date_order=random.choice([None, "day_first", "month_first"]),
            missing_year=random.choice([None, "upcoming", "past", 1, 2027, 9999]),
            time_zone=random.choice([None, "local", "Pacific/Apia"]),
        )
        captured = random.choice([None, datetime(2028, 2, 29, tzinfo=UTC)])
        return texts, Setting(formats, "https://site.example/", captured, random.choice(LANGUAGES))

    def run(self, case):
        texts, setting = case
        for kind in TYPES.values():
            for found in kind.find(texts[0], setting):
                assert 0 <= found.start < found.end <= len(texts[0])
            for parsed in kind.parse_column([(text, NO_CONTEXT) for text in texts], setting):
                if not isinstance(parsed, Unreadable) and parsed.value is not None:
                    json.dumps([kind.write(parsed.value), kind.show(parsed.value)])
            kind.identity(texts[0], setting)
            kind.settled(texts[0], texts[-1], setting)


class Tables:
    SPANS = ("0", "1", "2", "3", "1000", "65534", "99999999", "-1", "", "²", "٣", "2.5")
    TAGS = ("<tr>", "<td>", "<th>", "</tr>", "<table>", "</table>", "<thead>", "<tfoot>", "<caption>", "<template>")
    ROLES = ("<div role=row>", "<p role=cell>", "<div role=table>", "<b role=columnheader>", "</div>", "<tr hidden>")

    def __init__(self):
        self.pages = [sites.table(), (ROOT / "resources/demo/holdings/1-table.html").read_text()]
        self.rules = wb.suggest(template("holdings"), [wb.Page(self.pages[0])])

    def case(self, random):
        spans = [f"<td colspan='{random.choice(self.SPANS)}' rowspan='{random.choice(self.SPANS)}'>" for _ in range(6)]
        spans.append("<tr>" + spans[0])
        html = random.choice(self.pages)
        for _ in range(random.randint(1, 5)):
            at = random.choice([tag.start() for tag in re.finditer("<t", html)])
            markup = random.choice([*spans, *self.TAGS, *self.ROLES]) * random.choice([1] * 40 + [30, 600])
            html = html[:at] + markup + html[at:]
        return mutated(random, html, self.pages), random.choice([fastest_engine()] * 5 + [portable_engine()])

    def run(self, case):
        page = wb.Page(case[0])
        wb.extract(self.rules, page, case[1])
        document = page.parse(case[1])
        for cell in document.select("td, th, [role]")[-50:]:
            document.aid(Grids).headers_of(cell)
            document.aid(Grids).headers_of(cell, turned=True)


class EmbeddedJson:
    WRAPPERS = (
        '<script type="application/ld+json">%s</script>',
        '<script type="application/json">%s</script>',
        "<script>window.state = %s;</script>",
        "<div data-props='%s'></div>",
    )
    QUOTING = ("<script>self.f.push([1,%s])</script>", "<script>a = JSON.parse(%s)</script>")
    PATHS = ("name", "offers.price", "*.*", "@graph.0.location.name", "itemListElement.name|text", "-1.a", "rows.9")

    def __init__(self):
        event = {"@type": "MusicEvent", "name": "Jazz &amp; <b>Soul</b>", "startDate": "2027-03-05T20:00"}
        event |= {"offers": [{"price": 12.5, "priceCurrency": "GBP"}], "location": {"@id": "#hall"}}
        hall = {"@id": "#hall", "@type": ["Place"], "name": "Old Mill"}
        steps = {"@type": "ItemList", "itemListElement": [{"name": "a", "itemListElement": [{"text": "b"}]}]}
        self.data = [event, {"@graph": [event, hall, steps]}, {"rows": sites.holdings(), "Show:12": event}]

    def case(self, random):
        text = json.dumps(mutated_data(random, random.choice(self.data), self.data))
        if random.random() < 0.4:
            text = mutated(random, text, [text])
        if random.random() < 0.03:
            levels = random.choice([50, 300, 900])
            text = '{"@graph":[' * levels + text + "]}" * levels
        html = random.choice(self.WRAPPERS) % text
        if random.random() < 0.2:
            html = random.choice(self.QUOTING) % json.dumps(text)
        return html, random.random() < 0.1

    def run(self, case):
        page = wb.Page("<h1>Jazz</h1>" + case[0])
        document = page.parse()
        embedded = document.aid(Embedded)
        for block in [*embedded.things, *embedded.blocks(), *embedded.quoted]:
            for path in self.PATHS:
                "".join(values_at(block[1], path, embedded.resolved)).encode()
        unfold_json(document)
        if case[1]:
            for name in ("event", "programme"):
                wb.extract(wb.suggest(template(name), [page]), page)


class RulesFile:
    def __init__(self):
        self.path = Path(tempfile.mkdtemp()) / "rules.json"
        self.sources = []
        for path in sorted((ROOT / "resources/demo").glob("*/*.html")):
            page = wb.load(path)
            rules = wb.suggest(template("holdings" if "holdings" in path.parts else "event"), [page])
            self.sources.append((rules_data(rules), page))
        page = wb.Page(sites.table())
        rules = wb.correct(template("holdings"), [wb.Example(page, sites.holdings())]).rules
        self.sources.append((rules_data(rules), page))
        page = wb.Page(sites.classic(*sites.EVENTS[0]))
        rules = wb.correct(sites.EVENT_SCHEMA, [wb.Example(page, [sites.values(sites.EVENTS[0])])]).rules
        self.sources.append((rules_data(rules), page))
        self.donors = [data for data, _ in self.sources]
        for block in re.findall(r"```json\n(.*?)```", (ROOT / "docs/rules.md").read_text(), re.DOTALL):
            self.donors.append(json.loads(block))
        self.sources += [(data, page) for data in self.donors[len(self.sources) :] if "format" in data]

    def case(self, random):
        data, page = random.choice(self.sources)
        data = mutated_data(random, data, self.donors)
        if random.random() < 0.05:
            data["format"] = 1
        text = json.dumps(data)
        if random.random() < 0.1:
            text = mutated(random, text, [text])
        return text, page

    def run(self, case):
        self.path.write_text(case[0], encoding="utf-8")
        rules = read_rules(self.path)
        rules_text(rules).encode()
        for problem in wb.extract(rules, case[1]).problems:
            problem.sentence.encode()


class Files:
    ODD = (
        *ODD_TEXTS,
        "XFD1048576",
        "4294967295",
        "2000000000",
        '""',
        "\r\n\r\n",
        "sep=;\n",
        "]]>",
        "<!--",
        "&#0;",
        "{}",
        "[]",
    )

    def __init__(self):
        rows = fund_files.rows()
        tiers = b"Fund:,Weir\n\nSecurity,,Position,\nTicker,Name,Weight,Value\n,,%,USD\nEquities\nA,Alder,60,6\n\nB,Birch,40,4\n"
        self.texts = [fund_files.as_csv(rows), fund_files.as_csv(rows, separator=";", mark=","), tiers]
        self.texts += [fund_files.as_json(rows), fund_files.as_xml_workbook(rows)]
        self.parts = fund_files.unzipped(fund_files.as_xlsx(rows))
        self.binaries = [fund_files.XLS.read_bytes()] * 3 + [fund_files.as_xlsx(rows)]
        self.data = [
            json.loads(fund_files.as_json(rows[:3])),
            {"columns": ["a", {"name": "b"}], "data": [[1, 2], [3, [4]]]},
        ]
        self.data += [
            {"A1": {"a": 1, "b": [{"c": 2}]}, "B2": {"a": 2, "b": []}},
            {"a": {"0": 1, "1": 2}, "b": {"0": 3, "1": 4}},
        ]
        self.data += [{"a": [1, 2], "b": ["x", "y"]}, [["a", "b"], [1, 2]]]

    def case(self, random):
        way = random.randrange(4)
        if way == 0:
            return mutated(random, random.choice(self.texts), self.texts, self.ODD)
        if way == 1:
            return mutated(random, random.choice(self.binaries), self.binaries, self.ODD)
        if way == 2:
            return json.dumps(mutated_data(random, random.choice(self.data), self.data)).encode()
        name = random.choice([name for name in self.parts if name.startswith("xl/") and "theme" not in name])
        part = self.parts[name]
        start, end = random.choice([value.span() for value in re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', part)])
        value = random.choice([random.choice(self.ODD).encode(), mutated(random, part[start:end], [part], self.ODD)])
        part = random.choice([part[:start] + value + part[end:]] * 3 + [mutated(random, part, [part], self.ODD)])
        return fund_files.zipped(self.parts | {name: part})

    def run(self, case):
        readable(wb.Page(case, name=("fund", "fund.csv")[len(case) % 2]), "fund").parse()


class Xml:
    ODD = (*Files.ODD, "<a>", "</a>", "<![CDATA[", "&x;", ' name="a"', ' value=""', "<!DOCTYPE a [<!ENTITY x 'y'>]>")

    def __init__(self):
        self.texts = [text.encode() for text in SHAPES.values()]
        self.texts += [b"<SEC-DOCUMENT>\n<XML>\n" + self.texts[0] + b"\n</XML>\n"]
        self.texts += [
            b'<?xml version="1.0"?><es><e a="1"><p c="E">1</p><t>a<b>c</b></t><l><m n="1"/><m/></l></e><e/></es>'
        ]

    def case(self, random):
        """Most damage makes no XML at all, so half of the cases move whole elements instead."""
        text = random.choice(self.texts)
        if random.random() < 0.5:
            return mutated(random, text, self.texts, self.ODD)
        for _ in range(random.randint(1, 5)):
            elements = list(re.finditer(rb"(?=(<([\w:]+)[^<>]*(?:/>|>.*?</\2>)))", random.choice(self.texts)))
            at = random.choice([tag.end() for tag in re.finditer(b">", text)][:-1])
            text = text[:at] + random.choice(elements)[1] * random.choice([1, 1, 2]) + text[at:]
        return text

    def run(self, case):
        readable(wb.Page(case, captured_at=datetime(2037, 3, 1, tzinfo=UTC)), "file").parse()


class Calendars(Xml):
    ODD = (*ODD_TEXTS, "\r\n ", ";INTERVAL=0", ";BYSETPOS=-9", ";COUNT=-1", "HOURLY", "0001", ";RANGE=THISANDFUTURE")
    ODD += (";VALUE=DATE", ";VALUE=PERIOD", ";TZID=Europe", ";BYDAY=53MO", ";BYWEEKNO=54", "\r\nEND:VEVENT\r\n")

    def __init__(self):
        start = ";TZID=Custom:20370305T190000"
        weekly = event("A", start, "RRULE:FREQ=MONTHLY;BYDAY=1TH;UNTIL=20380101T000000Z", "EXDATE:20370402T180000Z")
        moved = event("A", ":20370508T100000Z", "RECURRENCE-ID:20370507T180000Z", "DURATION:PT1H", "SEQUENCE:2")
        days = event("B", ";VALUE=DATE:20370305", "DTEND;VALUE=DATE:20370307", "RDATE:20370401", "CATEGORIES:a,b")
        texts = [
            meetings("URL:https://a.example/", "DESCRIPTION:a\\, b"),
            calendar(own_zone("Custom", "+0100"), weekly, moved),
        ]
        texts.append(
            calendar("X-WR-TIMEZONE:Europe/London", days, event("C", ":20370305T190000Z", "RRULE:FREQ=WEEKLY;COUNT=9"))
        )
        self.texts = [text.encode() for text in texts]

    def case(self, random):
        return mutated(random, random.choice(self.texts), self.texts, self.ODD)


class Pdf(Xml):
    ODD = (*ODD_TEXTS, " 0 ", " -1 ", " 1e9 ", " 99999 ", " Tm ", " Tf ", " cm ", " re f ", " 3 Tr ", " 0 Tz ")
    TEXTS = (
        "Name",
        "Value",
        "Alder Bank",
        "1,200",
        "$",
        "%",
        "5 March 2027",
        "7:00 pm",
        "Fund:",
        "....",
        "•",
        "-",
        "a" * 40,
    )

    def __init__(self):
        layouts = [printing.Layout("grid", "MIDDLE"), printing.Layout(padding=0, is_landscape=True, size=14)]
        self.texts = [layout.fund(printing.holdings(14), pageCompression=0) for layout in layouts]

    def case(self, random):
        """Half of the cases are whole files with texts and lines in odd places, which try the search for tables."""
        if random.random() < 0.5:
            return mutated(random, random.choice(self.texts), self.texts, self.ODD)
        file = io.BytesIO()
        canvas = Canvas(file, invariant=True)
        places = random.sample(range(20, 560, 30), 6)
        for _ in range(random.randint(1, 3)):
            y = 800
            for _ in range(random.randint(0, 14)):
                y -= random.choice([5, 10, 10, 10, 14, 40])
                canvas.setFont(random.choice(["Helvetica"] * 4 + ["Helvetica-Bold"]), random.choice([8] * 6 + [0, 14]))
                for x in random.sample(places, random.randint(1, 6)):
                    canvas.drawString(x + random.choice([0, 0, 0, 8]), y, random.choice(self.TEXTS))
                if random.random() < 0.3:
                    canvas.rect(random.choice(places), y - 2, random.choice([30, 500]), random.choice([0, 4, 10]))
            canvas.showPage()
        canvas.save()
        return file.getvalue()


class Curl:
    ODD = (
        *ODD_TEXTS,
        " -H ",
        " -d ",
        "$'",
        "^",
        "`",
        "\\u",
        "{today",
        "..today+2}",
        "{secret:a}",
        "\ncurl ",
        "#request-2",
    )

    def __init__(self):
        self.texts = [
            *COPIES.values(),
            "curl -sG 'a.example/{today..today+2:%Y}?key=k3J9x0Qm2ZpL' -u a:b -d p={month_end}",
        ]

    def case(self, random):
        return mutated(random, random.choice(self.texts), self.texts, self.ODD)

    def run(self, case):
        route = starting_at_given(Route(), pasted_inputs(case))
        for request in route.requests:
            Sending.of(request, f"{request.url}?page=2", partial(with_days, today=date(2027, 3, 1)))
        Route.model_validate_json(starting_at_given(route, as_given(route)).model_dump_json())


class SourceFile:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp())
        self.files = []
        store = Store(self.folder / "first.db")
        for name, schema, html, records in [
            ("shows", sites.EVENT_SCHEMA, sites.classic(*sites.EVENTS[0]), sites.values(sites.EVENTS[0])),
            ("fund", template("holdings"), sites.table(), sites.holdings()),
        ]:
            page, fields, answers, file = (self.folder / f"{name}.{end}" for end in ("html", "json", "jsonl", "source"))
            page.write_text(html)
            fields.write_text(schema.model_dump_json())
            answers.write_text(json.dumps({"page": page.name, "values": records}))
            for words in (["add", name, page, "--schema", fields], ["correct", name, answers], ["approve", name]):
                assert execute(parse([*map(str, words), "--store", str(self.folder / "first.db")])) == 0
            export_source(store, store.sources.named(name), file, Job())
            self.files.append(file.read_bytes())
        self.indexes = [json.loads(fund_files.unzipped(file)["source.json"]) for file in self.files]
        self.store = Store(self.folder / "second.db")

    def case(self, random):
        number = random.randrange(len(self.files))
        if random.random() < 0.15:
            return mutated(random, self.files[number], self.files)
        index = dict(self.indexes[number])
        part = random.choice(["pages", "pages", "versions", None])
        if part:
            index[part] = mutated_data(random, index[part], [other[part] for other in self.indexes])
        else:
            index = mutated_data(random, index, self.indexes)
        return fund_files.zipped(fund_files.unzipped(self.files[number]) | {"source.json": json.dumps(index)})

    def run(self, case):
        (self.folder / "case.source").write_bytes(case)
        with suppress(InterruptedError), self.store.transaction():
            import_source(self.store, self.folder / "case.source", Job())
            raise InterruptedError  # the next case starts from an empty store too


TARGETS = {
    "source": SourceFile,
    "files": Files,
    "xml": Xml,
    "calendars": Calendars,
    "pdf": Pdf,
    "curl": Curl,
    "values": Values,
    "grids": Tables,
    "embedded": EmbeddedJson,
    "rules": RulesFile,
}
