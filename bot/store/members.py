"""Finding a member in a campaign's rows, and erasing them. It works on the stored JSON, whatever its format."""

import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bot.engine.state import Member
from bot.store.database import Database, Row
from bot.store.sql import Sql, aside, batch

FORMER = Member(id="~", name="A former member")

# The seat comes last, so that an erasure that is cut short leaves the member there to be found again.
_TABLES = {
    Sql.REWRITE_ENTRY: "SELECT number, entry AS text FROM journal WHERE campaign = ?",
    Sql.REWRITE_OFFERS: "SELECT reply, body AS text FROM offers WHERE campaign = ?",
    Sql.REWRITE_CHARACTER: "SELECT id, body AS text FROM characters WHERE campaign = ?",
    Sql.REWRITE_SEAT: "SELECT id, seat AS text FROM campaigns WHERE id = ?",
}
# The facts and options that hold a member's name alone, and the wording around one in longer text.
_NAMES = ("member", "referee", "player", "asker")
_IN_TEXT = r'((?:player|member|referee):"?|player (?:[^;]* → )?){0}(?!\w)|(?<!\w){0}(?= now plays )'
_TEXTS = ("request", "what", "working")


@dataclass(frozen=True)
class Traces:
    """The names that a member has had in a campaign, and how many entries and replies' buttons hold their id."""

    names: frozenset[str]
    entries: int
    buttons: int


async def traces(database: Database, campaign: int, member: str) -> Traces:
    def find(connection: sqlite3.Connection) -> Traces:
        names: set[str] = set()
        counts = dict.fromkeys(_TABLES, 0)
        for statement, sql in _TABLES.items():
            for _, text in _holding(connection, sql, campaign, [json.dumps(member, ensure_ascii=False)]):
                found = set(_names(json.loads(text), member))
                names, counts[statement] = names | found, counts[statement] + bool(found)
        return Traces(frozenset(names), counts[Sql.REWRITE_ENTRY], counts[Sql.REWRITE_OFFERS])

    return await database.scan(find)


async def erase(database: Database, campaign: int, member: Member) -> None:
    """The caller holds the campaign's lock."""
    names = (await traces(database, campaign, member.id)).names
    scrubber = _Scrubber(member.id, names)
    wanted = [json.dumps(text, ensure_ascii=False)[1:-1] for text in (member.id, *names)]
    for statement, sql in _TABLES.items():

        def sizes(connection: sqlite3.Connection, sql: str = sql) -> list[Row]:
            return [(place, len(text)) for place, text in _holding(connection, sql, campaign, wanted)]

        found = iter(await database.scan(sizes))
        while places := [row[0] for row in batch(found, lambda row: row[1])]:
            chosen = (
                f"WITH rows (place, text) AS ({sql}) SELECT * FROM rows WHERE place IN (SELECT value FROM json_each(?))"
            )
            rows = await database.read_long(chosen, campaign, json.dumps(places))
            await database.write({statement: await aside(True, scrubber.rows, campaign, rows)})
    # An export that waits to be imported is not read through. It can be offered again.
    await database.write({Sql.ERASE_UPLOAD: [(campaign,)]})


def _holding(connection: sqlite3.Connection, sql: str, campaign: int, wanted: list[str]) -> Iterator[Row]:
    holds = " OR ".join("instr(text, ?)" for _ in wanted)
    return connection.execute(f"SELECT * FROM ({sql}) WHERE ({holds}) AND json_valid(text)", (campaign, *wanted))


def _is_member(value: Any, member: str) -> bool:
    return isinstance(value, dict) and value.keys() == {"id", "name"} and value["id"] == member


def _names(value: Any, member: str) -> Iterator[str]:
    if _is_member(value, member):
        yield value["name"]
    elif isinstance(value, dict):
        for name, inner in value.items():
            # A channel has an id and a name too.
            yield from () if name in ("log", "board", "channel") else _names(inner, member)
    elif isinstance(value, list):
        for inner in value:
            yield from _names(inner, member)


class _Scrubber:
    def __init__(self, member: str, names: frozenset[str]) -> None:
        self._member, self._names = member, names
        spelt = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._in_text = re.compile(_IN_TEXT.format(f"(?:{spelt})"))
        self._mention = re.compile(f"<@!?{re.escape(member)}>")

    def rows(self, campaign: int, rows: list[Row]) -> list[Row]:
        documents = ((place, self._scrubbed(json.loads(text), "")) for place, text in rows)
        return [
            (campaign, place, json.dumps(one, ensure_ascii=False, separators=(",", ":"))) for place, one in documents
        ]

    def _scrubbed(self, value: Any, name: str) -> Any:
        if isinstance(value, list):
            kept = [one for one in value if not (name in ("referees", "notified") and _is_member(one, self._member))]
            return [self._scrubbed(one, name) for one in kept]
        if isinstance(value, dict):
            return self._scrubbed_object(value, name)
        if not isinstance(value, str):
            return value
        if name in _NAMES and value in self._names:
            return FORMER.name
        if name in _TEXTS:
            value = self._in_text.sub(lambda found: (found[1] or "") + FORMER.name, value)
        return self._mention.sub(FORMER.name, value)

    def _scrubbed_object(self, value: dict[str, Any], name: str) -> dict[str, Any]:
        if name in ("log", "board", "channel"):
            return value
        if _is_member(value, self._member):
            return FORMER.stored()
        if value.get("kind") == "handed over":
            return value | {"facts": {fact: self._scrubbed(one, "player") for fact, one in value["facts"].items()}}
        return {inner: self._scrubbed(one, inner) for inner, one in value.items()}
