"""Connections and transactions. Writes that wait together share one durable commit."""

import asyncio
import logging
import sqlite3
from collections.abc import Iterable, Sequence
from enum import Enum
from pathlib import Path
from typing import Any, Self

import aiosqlite

from bot.engine.refusal import Refusal
from bot.store import files

log = logging.getLogger(__name__)

Row = Sequence[Any]
Write = dict[Enum, list[Row]]


class Unsaved(Refusal):
    """The database could not be read or written."""


class Conflict(Exception):
    """Another write got there first."""


class Database:
    """Reads have a connection of their own, so they neither wait for a commit nor see half of one."""

    def __init__(self, writer: aiosqlite.Connection, reader: aiosqlite.Connection, order: Iterable[Enum]) -> None:
        self._writer = writer
        self._reader = reader
        self._order = list(order)
        self._waiting: list[tuple[Write, asyncio.Future[None]]] = []
        self._committing: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, path: Path, order: Iterable[Enum], patience: float) -> Self:
        """`order` lists every statement as a transaction runs them. `patience` is the wait for a lock."""
        files.migrate(path, files.migrations())
        writer = await aiosqlite.connect(path, isolation_level=None, timeout=patience)
        await writer.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        reader = await aiosqlite.connect(path, isolation_level=None, timeout=patience)
        return cls(writer, reader, order)

    async def close(self) -> None:
        if self._committing:
            await self._committing
        await self._reader.close()
        await self._writer.close()

    async def read(self, sql: str, *values: object) -> list[Row]:
        try:
            return list(await self._reader.execute_fetchall(sql, values))
        except sqlite3.OperationalError as error:
            raise _unsaved(error) from error

    async def write(self, write: Write) -> None:
        """Returns once all of it is on disk. Otherwise none of it is."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((write, done))
        if self._committing is None:
            self._committing = asyncio.create_task(self._drain())
        await asyncio.shield(done)

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._settle(batch)
        self._committing = None

    async def _settle(self, batch: list[tuple[Write, asyncio.Future[None]]]) -> None:
        try:
            await self._commit([write for write, _ in batch])
        except sqlite3.OperationalError as error:
            refusal = _unsaved(error)
            for _, done in batch:
                done.set_exception(refusal)
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(Conflict() if isinstance(error, sqlite3.IntegrityError) else error)
                return
            # One bad write must not take the others with it.
            for waiting in batch:
                await self._settle([waiting])
        else:
            for _, done in batch:
                done.set_result(None)

    async def _commit(self, writes: list[Write]) -> None:
        try:
            await self._writer.execute("BEGIN IMMEDIATE")
            for statement in self._order:
                if rows := [row for write in writes for row in write.get(statement, ())]:
                    await self._writer.executemany(statement.value, rows)
            await self._writer.commit()
        except Exception:
            await self._writer.rollback()
            raise


def _unsaved(error: sqlite3.OperationalError) -> Unsaved:
    log.warning("The database failed: %s", error)
    if error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return Unsaved("Another program has locked the bot's database, so nothing was changed. Try again in a moment.")
    return Unsaved(
        "The bot can't write to its disk, which may be full, so nothing was changed. "
        "Tell whoever runs the bot, then try again."
    )
