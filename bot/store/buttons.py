"""What the buttons of each reply do, and the uploads that wait for a press."""

from bot.store.database import Database, Row
from bot.store.sql import (
    IS_A_DRAFT,
    OLDER_THAN,
    UPLOAD_DAYS,
    Sql,
    batch,
)

_BUTTON_DAYS = 400


class StoredButtons:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save_offers(self, campaign: int, offers: tuple[str, str], upload: bytes | None = None) -> None:
        uploads: list[Row] = [(campaign, upload)] if upload else []
        await self._database.write({Sql.OFFERS: [(campaign, *offers)], Sql.UPLOAD: uploads})

    async def save_draft(self, campaign: int, draft: tuple[str, str], *, like: str, most: int) -> None:
        """Store a draft, and keep only the `most` recent of those whose reply fits the pattern `like`."""
        await self._database.write({Sql.TRIM_DRAFTS: [(campaign, like, most - 1)], Sql.OFFERS: [(campaign, *draft)]})

    async def rewrite_offers(self, campaign: int, reply: str, body: str) -> None:
        await self._database.write({Sql.REWRITE_OFFERS: [(campaign, reply, body)]})

    async def offers(self, campaign: int, reply: str) -> str | None:
        sql = f"SELECT body FROM offers WHERE campaign = ? AND reply = ? AND NOT {OLDER_THAN}"
        rows = await self._database.read(sql, campaign, reply, _BUTTON_DAYS)
        return rows[0][0] if rows else None

    async def posted(self, server: str, reply: str) -> tuple[int, str] | None:
        """The campaign that posted a reply in this server, and the reply's buttons."""
        rows = await self._database.read(
            "SELECT campaign, body FROM offers WHERE campaign IN (SELECT id FROM campaigns WHERE server = ?)"
            f" AND reply = ? AND NOT {OLDER_THAN}",
            *(server, reply, _BUTTON_DAYS),
        )
        return (rows[0][0], rows[0][1]) if rows else None

    async def move_offers(self, campaign: int, reply: str, to: int) -> None:
        await self._database.write({Sql.MOVE_OFFERS: [(campaign, reply, to)]})

    async def expire_offers(self) -> None:
        """Drop old buttons and drafts, and each upload whose button to replace the campaign is over a day old."""
        await self.erase_where(OLDER_THAN, _BUTTON_DAYS)
        await self.erase_where(f"{IS_A_DRAFT} AND {OLDER_THAN}", UPLOAD_DAYS)
        for row in await self._database.read_long("SELECT campaign FROM uploads"):
            await self._database.write({Sql.EXPIRE_OFFERS: [row], Sql.VACUUM_DUE: [()]})

    async def erase_where(self, where: str, value: int) -> None:
        remaining = iter(
            await self._database.read_long(f"SELECT campaign, reply, length(body) FROM offers WHERE {where}", value)
        )
        while rows := batch(remaining, lambda row: row[2]):
            await self._database.write({Sql.ERASE_OFFERS: [row[:2] for row in rows], Sql.VACUUM_DUE: [()]})

    async def upload(self, campaign: int) -> bytes | None:
        rows = await self._database.read("SELECT content FROM uploads WHERE campaign = ?", campaign)
        return rows[0][0] if rows else None
