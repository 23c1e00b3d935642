"""From store format 1 to 2. Rules are only marked as rules format 1: a Ruleset upgrades them as it reads them."""

from __future__ import annotations

import json
from datetime import datetime, timedelta
from sqlite3 import Connection
from typing import Any

from workbench.logins import login_of, without_login, without_logins
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.store.format_2_problems import upgrade_problems

Json = dict[str, Any]

_TABLES = """
ALTER TABLE sources ADD fetches INTEGER NOT NULL DEFAULT 0;
CREATE TABLE tags (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    tag TEXT NOT NULL,
    PRIMARY KEY (source, tag)
);
CREATE TABLE logins (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    url TEXT NOT NULL,
    login TEXT NOT NULL,
    PRIMARY KEY (source, url)
);
CREATE TABLE calendars (source INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE, written TEXT NOT NULL);
ALTER TABLE readings RENAME TO old_readings;
CREATE TABLE readings (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    version INTEGER NOT NULL,
    engine TEXT NOT NULL,
    reading TEXT NOT NULL,
    PRIMARY KEY (page, version, engine)
);
INSERT INTO readings SELECT page, version, '', reading FROM old_readings;
DROP TABLE old_readings;
ALTER TABLE run_pages ADD engine TEXT NOT NULL DEFAULT '';
ALTER TABLE run_pages ADD withheld INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run_pages ADD whole INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run_pages ADD merged TEXT;
ALTER TABLE pages ADD linked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD usual_under INTEGER;
UPDATE runs SET usual_under = json_extract(summary, '$.version')
    WHERE json_extract(summary, '$.status') != 'quarantined'
    AND (confirmed OR (json_extract(summary, '$.held') = 0 AND json_array_length(summary, '$.errors') = 0));
CREATE INDEX runs_of_sources ON runs (source);
CREATE INDEX staged_runs ON runs (source) WHERE summary IS NULL;
CREATE INDEX usual_runs ON runs (source, id, usual_under) WHERE usual_under NOT NULL;
CREATE TABLE vouched (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    version INTEGER NOT NULL,
    PRIMARY KEY (source, version)
);
INSERT OR IGNORE INTO vouched SELECT source, usual_under FROM runs WHERE confirmed AND usual_under NOT NULL;
ALTER TABLE accepted RENAME oddity TO key
"""
_ADDRESS_COLUMNS = (
    "pages.name",
    "pages.url",
    "resources.address",
    "validators.url",
    "run_pages.origin",
    "runs.summary",
    "sources.quarantine",
    "corrections.message",
    "calls.prompt",
    "calls.reply",
)
_VALUE_COLUMNS = ("readings.reading", "answers.answers", "drafts.answers", "run_pages.held", "accepted.key")
_ONE_COMMIT = timedelta(seconds=0.2)  # a commit wrote its version and then its answers, and a command takes longer


def upgrade(db: Connection) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)
    for source, plan, approved in db.execute("SELECT id, plan, approved FROM sources").fetchall():
        _move_route(db, source, json.loads(plan))
        newest = db.execute("SELECT rules FROM versions WHERE source = ? ORDER BY number DESC", [source]).fetchone()
        schema = Ruleset.model_validate_json(newest[0]).schema
        if approved:
            _mark_approved_values(db, source, schema)
        _fill_drafts(db, source, schema)
    db.execute("ALTER TABLE sources DROP plan")
    _remove_logins(db)
    upgrade_problems(db)


def _move_route(db: Connection, source: int, route: Json) -> None:
    """Every version gets the route, since each of them ran on it. The consent and the logins stay with the source."""
    db.execute("UPDATE sources SET fetches = ? WHERE id = ?", [route.pop("enabled", False), source])
    urls = route.get("urls", [])
    for url in filter(login_of, urls):
        db.execute("INSERT OR REPLACE INTO logins VALUES (?, ?, ?)", [source, without_login(url), login_of(url)])
    route["urls"] = list(dict.fromkeys(map(without_login, urls)))
    values = {"source": source, "route": json.dumps(route)}
    db.execute(
        "UPDATE versions SET rules = json_set(rules, '$.format', 1, '$.route', json(:route)) WHERE source = :source",
        values,
    )
    db.execute(
        """UPDATE sources SET quarantine =
        json_set(quarantine, '$.proposal.format', 1, '$.proposal.route', json(:route))
        WHERE id = :source AND json_type(quarantine, '$.proposal') = 'object'""",
        values,
    )


def _mark_approved_values(db: Connection, source: int, schema: Schema) -> None:
    """Format 1 did not say which values an approval added.

    A value was given on purpose if it was clicked or marked absent, or if it came with the correction of its field.
    The others count as approved in bulk. They stay until they contradict a newer answer, and are then listed.
    """
    corrections = db.execute(
        "SELECT created_at, note FROM versions WHERE source = ? AND note LIKE 'Corrected %'", [source]
    ).fetchall()
    for page, text, at in db.execute(
        "SELECT page, answers, confirmed_at FROM answers WHERE source = ?", [source]
    ).fetchall():
        corrected = _corrected_at(datetime.fromisoformat(at), corrections, schema)
        answers = json.loads(text)
        answers["complete_in_bulk"] = answers.get("complete", False)
        for record in answers.get("records", []):
            filled = {id for id, value in record.get("values", {}).items() if value is not None}
            record["in_bulk"] = sorted(filled - corrected - record.get("anchors", {}).keys())
        db.execute("UPDATE answers SET answers = ? WHERE page = ?", [json.dumps(answers), page])


def _corrected_at(moment: datetime, corrections: list[tuple[str, str]], schema: Schema) -> set[str]:
    """The ids of the fields that a version made just before that moment says it corrected."""
    names = []
    for created_at, note in corrections:
        if timedelta(0) <= moment - datetime.fromisoformat(created_at) <= _ONE_COMMIT:
            names += note.removeprefix("Corrected ").split(", ")
    return {field.id for field in schema.fields if field.name in names or field.id in names}


def _fill_drafts(db: Connection, source: int, schema: Schema) -> None:
    """A detail page's draft held only its edits. Now every draft holds all of its page's answers."""
    sql = """SELECT page, drafts.answers, coalesce(answers.answers, '{}')
        FROM drafts JOIN pages ON id = page LEFT JOIN answers USING (page) WHERE pages.source = ?"""
    for page, draft_text, stored_text in db.execute(sql, [source]).fetchall():
        draft = json.loads(draft_text)
        stored = json.loads(stored_text)
        if schema.is_listing:
            _mark_unedited_values(draft, stored)
        elif draft.get("records") and stored.get("records"):
            draft["records"] = [_with_edits(stored["records"][0], draft["records"][0])]
        draft["complete_in_bulk"] = stored.get("complete_in_bulk", False)
        db.execute("UPDATE drafts SET answers = ? WHERE page = ?", [json.dumps(draft), page])


def _with_edits(stored: Json, edits: Json) -> Json:
    edited = edits.get("values", {})
    anchors = {id: anchor for id, anchor in stored.get("anchors", {}).items() if id not in edited}
    return {
        "values": stored.get("values", {}) | edited,
        "anchors": anchors | edits.get("anchors", {}),
        "in_bulk": [id for id in stored.get("in_bulk", []) if id not in edited],
    }


def _mark_unedited_values(draft: Json, stored: Json) -> None:
    """Each of a draft's rows stands where it did in the stored answers, or earlier by the rows rejected since."""
    reach = 1 + len(draft.get("rejected", []))
    for number, record in enumerate(draft.get("records", [])):
        unedited = set()
        for old in stored.get("records", [])[number : number + reach]:
            unedited |= {id for id in old.get("in_bulk", []) if record.get("values", {}).get(id) == old["values"][id]}
        record["in_bulk"] = sorted(unedited - record.get("anchors", {}).keys())


def _remove_logins(db: Connection) -> None:
    """A link that was read on a page has that page's login too."""
    # A page's digest covers its URL, so a check of the store must know where the two no longer agree.
    db.execute("INSERT OR IGNORE INTO settings SELECT 'had login ' || digest, '' FROM pages WHERE url LIKE '%://%@%'")
    logins = {login_of(url) for (url,) in db.execute("SELECT url FROM pages WHERE url LIKE '%@%'")}
    for login in filter(None, logins):
        for name in _VALUE_COLUMNS:
            table, column = name.split(".")
            sql = f"""UPDATE OR REPLACE {table} SET {column} = replace({column}, :login, '://')
                WHERE instr({column}, :login)"""
            db.execute(sql, {"login": f"://{login}@"})
    db.create_function("without_logins", 1, without_logins)
    for name in _ADDRESS_COLUMNS:
        table, column = name.split(".")
        db.execute(f"UPDATE OR REPLACE {table} SET {column} = without_logins({column}) WHERE {column} LIKE '%://%@%'")
