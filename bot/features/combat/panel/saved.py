"""Reads back from the store what a posted panel shows."""

from bot.app import buttons
from bot.features.combat.panel import pages
from bot.store.store import Store


async def page(store: Store, campaign: int, key: str) -> buttons.Page | None:
    """Find what a panel shows, from the key of one of its controls."""
    record, reply = await store.campaign(campaign), key.rpartition(":")[0]
    posted = await store.buttons.posted(record.info.server, buttons.stored_as(reply)) if record else None
    pressed = buttons.pressed(posted[1], reply, 0) if posted else None
    return pressed[1] if pressed else None


async def told_of(store: Store, campaign: int, footer: str) -> list[int]:
    """Return the entry of each result on the panel that has this footer."""
    found: list[int] = []
    for number in pages.entries_in(footer):
        entry = await store.journal.entry(campaign, number)
        found += [number] * len(pages.result_places(pages.lines_of(entry) if entry.tapped else []))
    return found
