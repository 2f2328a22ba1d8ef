"""Connections and transactions. Writes that wait together share one durable commit."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from enum import Enum
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, Self, TypeVar

import aiosqlite

from bot.core.refusal import Refusal
from bot.store import files, searching

log = logging.getLogger(__name__)

# The operating system caches the file anyway.
_SMALL_CACHE = "PRAGMA cache_size = -256"

Row = Sequence[Any]
Write = dict[Enum, list[Row]]
_PendingWrite = tuple[Write, asyncio.Future[Exception | None]]
T = TypeVar("T")

_CHECKPOINT: Write = {}


class Unsaved(Refusal):
    """The database could not be read or written."""


class Conflict(Exception):
    """Another write got there first."""


class Database:
    """The connections to one file. Reads have their own, so they neither wait for a commit nor see half of one.

    The writer is plain sqlite3 on a thread, because aiosqlite crosses to its thread for every statement, and those
    crossings cost a command more than its commit does.
    """

    def __init__(
        self, path: Path, writer: sqlite3.Connection, reader: aiosqlite.Connection, order: Iterable[Enum]
    ) -> None:
        self._path = path
        self._writer = writer
        self._reader = reader
        self._order = [(statement, statement.value) for statement in order]
        self._gathered: list[_PendingWrite] = []
        self._waiting: SimpleQueue[list[_PendingWrite] | None] = SimpleQueue()
        self._thread = Thread(target=self._drain, args=(asyncio.get_running_loop(),), name="writer", daemon=True)
        self._thread.start()

    @classmethod
    async def open(cls, path: Path, order: Iterable[Enum], patience: float) -> Self:
        """Open the file. `order` lists the statements as a transaction runs them. `patience` is the lock timeout."""
        files.migrate(path, files.migrations())
        with files.explained(path):
            writer = sqlite3.connect(path, isolation_level="IMMEDIATE", timeout=patience, check_same_thread=False)
            writer.executescript(f"{files.DURABLE}; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            writer.execute(_SMALL_CACHE)
        searching.add_functions(writer)
        files.vacuum_if_due(writer)
        reader = await aiosqlite.connect(path, isolation_level=None, timeout=patience)
        await reader.execute(_SMALL_CACHE)
        return cls(path, writer, reader, order)

    async def close(self) -> None:
        self._hand_over()
        self._waiting.put(None)
        await asyncio.to_thread(self._thread.join)
        await self._reader.close()
        await asyncio.to_thread(files.vacuum_if_due, self._writer)
        self._writer.close()

    async def read(self, sql: str, *values: object) -> list[Row]:
        try:
            return list(await self._reader.execute_fetchall(sql, values))
        except sqlite3.DatabaseError as error:
            raise _unsaved(error) from error

    async def scan(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run a long read on a thread and a connection of its own, inside one transaction."""

        def scanning() -> T:
            with closing(sqlite3.connect(f"{self._path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
                connection.execute("BEGIN")
                return work(connection)

        try:
            return await asyncio.to_thread(scanning)
        except sqlite3.DatabaseError as error:
            raise _unsaved(error) from error

    async def read_long(self, sql: str, *values: object) -> list[Row]:
        return await self.scan(lambda connection: list[Row](connection.execute(sql, values)))

    async def empty_log(self) -> None:
        """Checkpoint and truncate the write-ahead log, unless a reader is using it.

        It runs on the writer: up to SQLite 3.51.2, a checkpoint that races a write can corrupt the database.
        """
        await self.write(_CHECKPOINT)

    async def write(self, write: Write) -> None:
        """Commit the rows durably, or raise with none of them written."""
        loop = asyncio.get_running_loop()
        done: asyncio.Future[Exception | None] = loop.create_future()
        if not self._gathered:
            loop.call_soon(self._hand_over)
        self._gathered.append((write, done))
        if error := await done:
            raise error

    def _hand_over(self) -> None:
        """Pass the writer all the writes from one pass of the event loop.

        If it were woken for each write, it would commit each alone, and take the GIL from the loop at every statement.
        """
        if self._gathered:
            self._waiting.put(self._gathered)
            self._gathered = []

    def _drain(self, loop: asyncio.AbstractEventLoop) -> None:
        """The writer's thread. Whatever queued up during one commit goes into the next."""
        while batch := self._waiting.get():
            while not self._waiting.empty():
                if (waiting := self._waiting.get()) is None:
                    self._waiting.put(None)
                    break
                batch += waiting
            outcomes = self._try_commit([write for write, _ in batch])
            if any(write is _CHECKPOINT for write, _ in batch):
                self._checkpoint()
            loop.call_soon_threadsafe(_report, [done for _, done in batch], outcomes)

    def _checkpoint(self) -> None:
        """Truncate the write-ahead log. If a backup is reading it, give up after 0.1 s, since every write waits."""
        [patience] = self._writer.execute("PRAGMA busy_timeout").fetchone()
        self._writer.execute("PRAGMA busy_timeout = 100")
        with suppress(sqlite3.DatabaseError):
            self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        self._writer.execute(f"PRAGMA busy_timeout = {patience}")

    def _try_commit(self, writes: list[Write]) -> list[Exception | None]:
        """Commit the writes, and return the error or None for each."""
        try:
            self._commit(writes)
        except sqlite3.OperationalError as error:
            return [_unsaved(error)] * len(writes)
        except Exception as error:
            if len(writes) == 1:
                return [_translated(error)]
            # One bad write must not take the others with it.
            return [self._try_commit([write])[0] for write in writes]
        return [None] * len(writes)

    def _commit(self, writes: list[Write]) -> None:
        with self._writer:
            for statement, sql in self._order:
                if rows := [row for write in writes for row in write.get(statement, ())]:
                    self._writer.executemany(sql, rows)


def _report(waiters: list[asyncio.Future[Exception | None]], outcomes: list[Exception | None]) -> None:
    for done, outcome in zip(waiters, outcomes, strict=True):
        if not done.cancelled():
            done.set_result(outcome)


def _translated(error: Exception) -> Exception:
    if isinstance(error, sqlite3.IntegrityError):
        return Conflict()
    return _unsaved(error) if isinstance(error, sqlite3.DatabaseError) and files.is_damage(error) else error


def _unsaved(error: sqlite3.DatabaseError) -> Unsaved:
    log.warning("The database failed: %s", error)
    if files.is_damage(error):
        return Unsaved("The bot's database is damaged, so nothing was changed: whoever runs it must restore a backup.")
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return Unsaved("Another program has locked the bot's database, so nothing was changed. Try again in a moment.")
    return Unsaved(
        "The bot can't write to its disk, which may be full, so nothing was changed. "
        "Tell whoever runs the bot, then try again."
    )
