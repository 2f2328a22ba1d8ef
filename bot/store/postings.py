"""The lines that wait for the log, and where the board and the fight's panel are posted."""

from collections.abc import Iterable

from bot.core.journal import Entry
from bot.store.database import Database
from bot.store.journal import parsed
from bot.store.records import BoardPosting, Delivery, PanelPosting
from bot.store.sql import (
    ATTACHED,
    Sql,
)


class Postings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def unsent(self, campaign: int, after: int, most: int) -> list[tuple[Entry, Delivery]]:
        rows = await self._database.read(
            "SELECT entry, answered_in, receipt FROM outbox JOIN journal USING (campaign, number)"
            " WHERE campaign = ? AND number > ? ORDER BY number LIMIT ?",
            *(campaign, after, most),
        )
        return [(await parsed(entry), Delivery(*delivery)) for entry, *delivery in rows]

    async def mark_sent(self, lines: Iterable[tuple[int, int]]) -> None:
        await self._database.write({Sql.SENT: list(lines)})

    async def board(self, campaign: int) -> BoardPosting | None:
        rows = await self._database.read("SELECT channel, message, shown FROM boards WHERE campaign = ?", campaign)
        return BoardPosting(*rows[0]) if rows else None

    async def save_board(self, campaign: int, posting: BoardPosting) -> None:
        await self._database.write({Sql.BOARD: [(campaign, posting.channel, posting.message, posting.shown)]})

    async def panel(self, campaign: int) -> PanelPosting | None:
        rows = await self._database.read(
            "SELECT channel, message, nudge, line_below FROM panels WHERE campaign = ?", campaign
        )
        return PanelPosting(*rows[0]) if rows else None

    async def save_panel(self, campaign: int, posting: PanelPosting | None) -> None:
        await self._database.write({Sql.PANEL: [(campaign, *posting)]} if posting else {Sql.NO_PANEL: [(campaign,)]})

    async def with_unsent(self) -> dict[int, str]:
        """The campaigns whose logs have lines waiting, each with its server."""
        sql = f"SELECT id, server FROM campaigns WHERE id IN (SELECT campaign FROM outbox) AND {ATTACHED}"
        return {row[0]: row[1] for row in await self._database.read(sql)}

    async def with_stale_boards(self) -> dict[int, str]:
        rows = await self._database.read(
            f"SELECT id, server FROM campaigns JOIN boards ON campaign = id WHERE {ATTACHED}"
            " AND CASE WHEN json_valid(seat) THEN shown < json_extract(seat, '$.news') END"
        )
        return {row[0]: row[1] for row in rows}

    async def servers_with_unsent(self) -> list[str]:
        return list(dict.fromkeys((await self.with_unsent()).values()))
