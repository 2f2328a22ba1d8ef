"""One change at a time in each campaign, with no campaign waiting for another."""

import asyncio
from typing import Literal
from weakref import WeakValueDictionary

from bot.store.records import Record, Unreadable
from bot.store.store import Store

Purpose = Literal["changing", "looking", "claiming"]


class Locks:
    """Slow looks queue apart from changes. Claims to channels queue by server, and come before any other lock."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._locks: WeakValueDictionary[tuple[int | str, Purpose], asyncio.Lock] = WeakValueDictionary()

    def of(self, queue: int | str, purpose: Purpose = "changing") -> asyncio.Lock:
        return self._locks.setdefault((queue, purpose), asyncio.Lock())

    async def look(self, campaign: int | None) -> Record | None:
        """A campaign as it stands. A change may take seconds, and a look need not wait for it."""
        if campaign is None:
            return None
        if record := self._store.in_memory(campaign):
            return record
        lock = self.of(campaign)
        if lock.locked():
            return await self.load(campaign, keep=False)
        async with lock:
            return await self.load(campaign, keep=True)

    async def load(self, campaign: int, *, keep: bool) -> Record | None:
        try:
            return await self._store.campaign(campaign, keep=keep)
        except Unreadable as error:
            return error.salvage
