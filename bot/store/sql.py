"""The statements that write, and the helpers that keep long reads and writes from holding up other campaigns."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from enum import Enum
from typing import TypeVar

from bot.core import limits
from bot.core.refusal import Refusal
from bot.store.database import Row
from bot.store.story import StoryReader

T = TypeVar("T")

# All campaigns share one writer, so a long job is cut into writes of about this many bytes.
_BATCH = limits.MIB
# Text longer than this is parsed on a thread.
LONG_TEXT = 50_000
ATTACHED = "server NOT GLOB '~*'"
# The days for which a deleted campaign, or the data of a server that removed the bot, can be brought back.
GRACE_DAYS = 30
UPLOAD_DAYS = 1
# This prefix marks a row of `offers` that holds an unconfirmed import or form. It expires like an upload.
DRAFT = "draft."
IS_A_DRAFT = f"reply GLOB '{DRAFT}*'"
OLDER_THAN = "made < strftime('%s', 'now') - ? * 86400"
_REPLACE_BUTTONS = (
    'SELECT 1 FROM offers WHERE offers.campaign = uploads.campaign AND instr(body, \'"command":"replace"\')'
    f" AND made >= strftime('%s', 'now') - {UPLOAD_DAYS} * 86400"
)
ENTRY_SIZES = "SELECT number, length(CAST(entry AS BLOB)) FROM journal WHERE campaign = ? ORDER BY number"
_DETACHED = "SELECT 1 FROM campaigns WHERE id = ? AND server GLOB '~*'"


class Sql(Enum):
    """The statements that write, in the order in which a transaction runs them.

    A campaign that is being imported or erased is detached: its server is set to `~` and its id, so that no lookup
    finds it.
    """

    DETACH = "UPDATE campaigns SET server = '~' || id WHERE id = ?"
    KEEP_DELETION = (
        "INSERT INTO deletions (campaign, server, name, seat, claims)"
        " SELECT ?1, ?2, ?3, ?4, json_group_object(channel, name) FROM claims WHERE campaign = ?1"
    )
    KEEP_BARE_DELETION = "INSERT INTO deletions (campaign, server, name, seat, claims) VALUES (?, ?, ?, ?, '{}')"
    REWRITE_DELETION = "UPDATE deletions SET seat = ? WHERE campaign = ?"
    ERASE_DELETION = "DELETE FROM deletions WHERE campaign = ?"
    ERASE_DELETIONS = "DELETE FROM deletions WHERE server = ?"
    ERASE_SERVER_UPLOADS = "DELETE FROM server_uploads WHERE server = ?1 AND (?2 IS NULL OR member = ?2)"
    ERASE_ENTRIES = "DELETE FROM journal WHERE campaign = ? AND number <= ?"
    ERASE_OFFERS = "DELETE FROM offers WHERE campaign = ? AND reply = ?"
    ERASE_DRAFTS = f"DELETE FROM offers WHERE campaign = ? AND {IS_A_DRAFT}"
    TRIM_DRAFTS = (
        "DELETE FROM offers WHERE campaign = ?1 AND reply IN (SELECT reply FROM offers WHERE campaign = ?1"
        " AND reply GLOB ?2 ORDER BY made DESC, reply DESC LIMIT -1 OFFSET ?3)"
    )
    ERASE_UPLOAD = "DELETE FROM uploads WHERE campaign = ?"
    ERASE = "DELETE FROM campaigns WHERE id = ?"
    CREATE = (
        "INSERT INTO campaigns (seat, scene, id, server) VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT (id) DO UPDATE SET seat = ?1, scene = ?2, server = ?4"
    )
    UPDATE = "UPDATE campaigns SET seat = ?, scene = ? WHERE id = ?"
    INHERIT_CLAIMS = "UPDATE claims SET campaign = ? WHERE campaign = ?"
    INHERIT_SAVED_ROLLS = "UPDATE saved_rolls SET campaign = ? WHERE campaign = ?"
    SAVE_ROLL = "INSERT OR REPLACE INTO saved_rolls SELECT id, ?2, ?3, ?4 FROM campaigns WHERE id = ?1"
    FORGET_ROLLS = "DELETE FROM saved_rolls WHERE campaign = ?1 AND member = ?2 AND (?3 IS NULL OR name = ?3)"
    RELEASE_CLAIMS = "DELETE FROM claims WHERE campaign = ?"
    RELEASE = "DELETE FROM claims WHERE server = ?1 AND channel = ?2 AND (?3 IS NULL OR campaign = ?3)"
    CLAIM = "INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?)"
    REMOVE_CHARACTER = "DELETE FROM characters WHERE campaign = ? AND id = ?"
    CHARACTER = "INSERT OR REPLACE INTO characters VALUES (?, ?, ?)"
    ENTRY = "INSERT INTO journal VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, unaccented(CAST(?7 AS BLOB)))"
    QUEUE = "INSERT INTO outbox VALUES (?, ?, ?, ?)"
    SENT = "DELETE FROM outbox WHERE campaign = ? AND number = ?"
    OFFERS = "INSERT OR IGNORE INTO offers (campaign, reply, body) SELECT id, ?2, ?3 FROM campaigns WHERE id = ?1"
    MOVE_OFFERS = "UPDATE offers SET campaign = ?3 WHERE campaign = ?1 AND reply = ?2"
    EXPIRE_OFFERS = f"DELETE FROM uploads WHERE campaign = ? AND NOT EXISTS ({_REPLACE_BUTTONS})"
    BOARD = "INSERT OR REPLACE INTO boards SELECT id, ?2, ?3, ?4 FROM campaigns WHERE id = ?1"
    PANEL = "INSERT OR REPLACE INTO panels SELECT id, ?2, ?3, ?4, ?5 FROM campaigns WHERE id = ?1"
    NO_PANEL = "DELETE FROM panels WHERE campaign = ?"
    UPLOAD = "INSERT OR REPLACE INTO uploads VALUES (?, ?)"
    SERVER_UPLOAD = "INSERT OR REPLACE INTO server_uploads (server, member, content) VALUES (?, ?, ?)"
    REWRITE_SEAT = "UPDATE campaigns SET seat = ?3 WHERE id = ?1 AND id = ?2"
    REWRITE_CHARACTER = "UPDATE characters SET body = ?3 WHERE campaign = ?1 AND id = ?2"
    REWRITE_OFFERS = "UPDATE offers SET body = ?3 WHERE campaign = ?1 AND reply = ?2"
    REWRITE_ENTRY = (
        "UPDATE journal SET entry = ?3, member = json_extract(?3, '$.member.id'),"
        " unaccented = unaccented(CAST(?3 AS BLOB)) WHERE campaign = ?1 AND number = ?2"
    )
    DEPART = "INSERT OR IGNORE INTO departures (server) VALUES (?)"
    REMOVED = "INSERT OR REPLACE INTO departures (server, announced) VALUES (?, 1)"
    EXEMPT = (
        "INSERT INTO departures (server, since) VALUES (?, NULL)"
        " ON CONFLICT (server) DO UPDATE SET since = NULL, announced = 0"
    )
    STAY = "DELETE FROM departures WHERE server = ?"
    VACUUM_DUE = "INSERT OR IGNORE INTO vacuum_due VALUES (1)"


async def on_thread_if(long: bool, work: Callable[..., T], *arguments: object) -> T:
    """Do work on a thread if it is `long`."""
    return await asyncio.to_thread(work, *arguments) if long else work(*arguments)


def batch(rows: Iterator[Row], size: Callable[[Row], int]) -> list[Row]:
    """Take the next rows, until their sizes add up to one write's worth."""
    taken, room = [], _BATCH
    while room > 0 and (row := next(rows, None)):
        taken.append(row)
        room -= size(row)
    return taken


class Snapshot:
    """A campaign's rows as stored JSON. They are not parsed, so even a damaged campaign can be copied."""

    def __init__(self, connection: sqlite3.Connection, campaign: int) -> None:
        self._connection = connection
        self._campaign = campaign
        self.story = StoryReader(connection, campaign)
        row = connection.execute("SELECT seat, scene FROM campaigns WHERE id = ?", (campaign,)).fetchone()
        if row is None or connection.execute(_DETACHED, (campaign,)).fetchone():
            raise Refusal("That campaign is no longer here.")
        self.info: str = row[0]
        self.scene: str = row[1]
        sql = "SELECT body FROM characters WHERE campaign = ? ORDER BY id"
        self.characters: list[str] = [body for (body,) in connection.execute(sql, (campaign,))]
        # The size in bytes of each entry, by number.
        self.sizes: dict[int, int] = dict(connection.execute(ENTRY_SIZES, (campaign,)))

    def entries(self, first: int) -> Iterator[str]:
        sql = "SELECT entry FROM journal WHERE campaign = ? AND number >= ? ORDER BY number"
        return (entry for (entry,) in self._connection.execute(sql, (self._campaign, first)))
