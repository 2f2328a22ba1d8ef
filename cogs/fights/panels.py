"""Keeps track of each fight's panel, so that only the latest has controls, and tells people of their turn."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import discord
from cachetools import LRUCache

from bot.app import buttons
from bot.app.display.reply import Reply
from bot.core.buttons import digest_of_text
from bot.features.combat.panel import pages, saved
from bot.store.database import Unsaved
from bot.store.records import PanelPosting
from bot.store.store import Store
from cogs.fights.own_messages import OwnMessages, Place
from cogs.plumbing import failures, messages
from cogs.plumbing.alerts import Alerts

log = logging.getLogger(__name__)

# A panel that is forgotten is read back from Discord when it loses its controls.
_REMEMBERED = 500
# How many messages back an undo still marks the lines that it takes back.
_MOST_PAGES = 20


@dataclass(frozen=True)
class Shown:
    """A panel that has reached Discord, under the embeds `above`. `as_of` is its latest public entry.

    `record` is what it will keep when it loses its controls. `key` is that of one of those, which leads to its page.
    """

    title: str
    record: Reply
    above: Sequence[discord.Embed]
    as_of: int
    key: str | None

    @classmethod
    def in_reply(cls, reply: Reply, as_of: int, above: Sequence[discord.Embed] = ()) -> "Shown | None":
        """The public panel that a reply is, or holds, if there is one."""
        key = next(filter(buttons.is_on_a_panel, (button.key for button in (reply.panel or reply).buttons)), None)
        if reply.record:
            return cls(reply.title, reply.record, above, as_of, key)
        if not (reply.panel and reply.panel.record):
            return None
        record = replace(reply.panel.record, buttons=reply.buttons)
        return cls(reply.panel.title, record, [messages.embed(reply)], as_of, key)


@dataclass
class _Fight:
    """The `latest` panel, and the `nudge` that tells someone of a turn, which is known by the digest of its title.

    `controlled` has each message that may still have controls, with what it shows if that is known.
    `pages` has the latest messages that hold lines of the fight, each with the first entry that it tells of.
    `line_below` is the id of the latest line of the log that was posted late, and so stands below a later panel.
    """

    saved: PanelPosting | None
    latest: Place | None = None
    as_of: int = 0
    line_below: int = 0
    turn: str = ""
    nudge: tuple[Place, str] | None = None
    controlled: dict[Place, Shown | None] = field(default_factory=dict)
    pages: dict[Place, int] = field(default_factory=dict)
    spent_nudges: list[Place] = field(default_factory=list)

    @classmethod
    def of(cls, saved: PanelPosting | None) -> "_Fight":
        if saved is None:
            return cls(None)
        (message, *listed), (nudge, _, turn) = saved.message.split(), saved.nudge.partition(" ")
        latest = Place(int(saved.channel), int(message))
        numbers = (map(int, page.split("/")) for page in listed)
        pages = {Place(channel, page): first for channel, page, first in numbers}
        nudged = (Place(latest.channel, int(nudge)), turn) if nudge else None
        line_below = int(saved.line_below or 0)
        return cls(saved, latest, line_below=line_below, nudge=nudged, controlled={latest: None}, pages=pages)

    @property
    def posting(self) -> PanelPosting | None:
        if self.latest is None:
            return None
        nudge = f"{self.nudge[0].message} {self.nudge[1]}" if self.nudge else ""
        pages = (f"{place.channel}/{place.message}/{first}" for place, first in self.pages.items())
        line_below = str(self.line_below) if self.line_below > self.latest.message else ""
        return PanelPosting(str(self.latest.channel), " ".join([str(self.latest.message), *pages]), nudge, line_below)

    def note_page(self, place: Place, record: Reply) -> None:
        if entries := pages.entries_in(record.footer):
            self.pages[place] = entries[0]
            self.pages = dict(sorted(self.pages.items(), key=lambda page: page[1])[-_MOST_PAGES:])

    def page_of(self, entry: int) -> Place | None:
        """The one message that could tell of an entry."""
        return next((place for place, first in reversed(self.pages.items()) if first <= entry), None)

    def move_on(self, latest: Place | None, as_of: int, turn: str) -> None:
        self.latest, self.as_of, self.turn = latest, as_of, turn
        if self.nudge and not (latest and (latest.channel, turn) == (self.nudge[0].channel, self.nudge[1])):
            self.spent_nudges.append(self.nudge[0])
            self.nudge = None


class Panels:
    """Tracks each campaign's panel. Tidying is tried only once, since a press on an old panel is still safe."""

    def __init__(self, client: discord.Client, store: Store, alerts: Alerts) -> None:
        self.messages = OwnMessages(client, store, alerts)
        self._client = client
        self._store = store
        self._fights: LRUCache[int, _Fight] = LRUCache(_REMEMBERED)
        self._pressed: Counter[int] = Counter()

    @contextmanager
    def pressing(self, message: discord.abc.Snowflake | None) -> Iterator[None]:
        """Leave a message alone while a press on it is answered, or older lines could be written over its edit."""
        pressed = Counter([message.id] if message else [])
        self._pressed += pressed
        try:
            yield
        finally:
            self._pressed -= pressed

    async def note(self, campaign: int, place: Place, shown: Shown | None) -> None:
        """Make this the campaign's panel, unless its answer was overtaken by a later one."""
        if shown:
            fight = await self._fight(campaign)
            fight.note_page(place, shown.record)
            known = fight.controlled.get(place)
            fight.controlled[place] = known if known and known.as_of > shown.as_of else shown
            if shown.as_of >= fight.as_of:
                fight.move_on(place, shown.as_of, digest_of_text(shown.title))

    async def note_sent(self, campaign: int, sent: discord.Message, reply: Reply, as_of: int) -> None:
        """As `note`, for a message that may be only a notice in place of the reply."""
        if _panel_key(sent):
            await self.note(campaign, self.messages.note_sent(sent), Shown.in_reply(reply, as_of))

    async def note_line(self, campaign: int, sent: discord.Message, entry: int) -> None:
        """A line of the log was posted. If a panel gave up waiting for it, that must be known even after a crash."""
        fight = await self._fight(campaign)
        if fight.latest and fight.latest.channel == sent.channel.id and fight.as_of >= entry:
            fight.line_below = sent.id
            await self._save(campaign, fight)

    async def has_a_line_below(self, campaign: int, message: int) -> bool:
        return message < (await self._fight(campaign)).line_below

    async def note_closed(self, campaign: int, place: Place, record: Reply) -> None:
        """A press has left this message as the record of its round."""
        fight = await self._fight(campaign)
        fight.note_page(place, record)
        fight.controlled.pop(place, None)

    async def latest(self, campaign: int) -> Place | None:
        """Where the panel is, if it may still have its controls."""
        fight = await self._fight(campaign)
        return fight.latest if fight.latest in fight.controlled else None

    async def showing(self, campaign: int, place: Place) -> Shown | None:
        """What a panel shows, or None if it has no controls or can't be read."""
        with suppress(*failures.FAILURES, Unsaved):
            return (await self._fight(campaign)).controlled.get(place) or await self._read_back(campaign, place)
        return None

    async def tells_of(self, campaign: int, entry: int) -> bool:
        """Ask Discord whether the panel has an entry's lines, as it may after a crash in a press under More."""
        fight = await self._fight(campaign)
        for place in dict.fromkeys(filter(None, (fight.latest, fight.page_of(entry)))):
            with suppress(*failures.FAILURES):
                if entry in _entries(await self.messages.edit(campaign, place)):
                    return True
        return False

    async def mark_undone(self, campaign: int, entry: int, by: int) -> None:
        """Mark the lines of an entry that the entry `by` took back, if they are in an earlier message than that one."""
        fight = await self._fight(campaign)
        if (place := fight.page_of(entry)) is None:
            return
        with suppress(*failures.FAILURES, Unsaved):
            undone = await self._store.journal.entry(campaign, entry)
            if not (undone.tapped and pages.lines_of(undone)):
                return
            if (shown := fight.controlled.get(place)) and shown.as_of < by:
                told_of = await saved.told_of(self._store, campaign, shown.record.footer)
                shown.record.lines = pages.with_undone(shown.record.lines, told_of, entry)
            message = await self.messages.edit(campaign, place)
            if entry in _entries(message) and by not in _entries(message):
                *above, last = message.embeds
                told_of = await saved.told_of(self._store, campaign, last.footer.text or "")
                last.description = "\n".join(pages.with_undone((last.description or "").split("\n"), told_of, entry))
                await self.messages.edit(campaign, place, embeds=[*above, last])

    async def doubt(self, campaign: int, place: Place) -> None:
        """Forget what a message shows, after an edit that failed but may have got through."""
        (await self._fight(campaign)).controlled[place] = None

    async def note_nudge(self, campaign: int, place: Place, reply: Reply, as_of: int) -> None:
        """A short message has told someone of the turn on a panel. It is deleted when that turn has passed."""
        fight, turn = await self._fight(campaign), digest_of_text(reply.title)
        if fight.as_of > as_of and fight.turn != turn:
            fight.spent_nudges.append(place)
            return
        fight.spent_nudges += [fight.nudge[0]] if fight.nudge else []
        fight.nudge = place, turn

    async def end(self, campaign: int, as_of: int) -> None:
        """Note that the fight is over, so that it has no panel."""
        if as_of >= (fight := await self._fight(campaign)).as_of:
            fight.move_on(None, as_of, "")

    async def offer_if_lost(self, campaign: int) -> None:
        """After a crash the latest panel may be a closed round, with none to follow it. If so, send a way to one."""
        fight = await self._fight(campaign)
        latest = fight.latest
        if (
            latest is None
            or latest not in fight.controlled
            or fight.controlled[latest]
            or latest.message in self._pressed
        ):
            return
        with suppress(*failures.FAILURES, Unsaved):
            if await self._read_back(campaign, latest) is None:
                channel = self._client.get_partial_messageable(latest.channel)
                await channel.send(**messages.message(pages.missing_panel_reply(campaign)), nonce=f"m{latest.message}")

    def add_to_notice(self, notice: Reply, rejected: Reply, campaign: int) -> None:
        """If a rejected reply had the panel, give its notice a button that shows the panel."""
        if rejected.record or rejected.panel:
            notice.buttons.append(pages.show_button(campaign))

    def forget(self, campaign: int) -> None:
        self._fights.pop(campaign, None)

    async def tidy(self, campaign: int) -> None:
        """Take the controls off earlier panels, delete mentions whose turn has passed, and save where the panel is."""
        fight = self._fights.get(campaign)
        if fight is None:
            return
        while fight.spent_nudges:
            with suppress(*failures.FAILURES, Unsaved):
                await self.messages.delete(campaign, fight.spent_nudges.pop())
        while earlier := [
            place for place in fight.controlled if place != fight.latest and place.message not in self._pressed
        ]:
            try:
                await self._close(campaign, earlier[0], fight.controlled.pop(earlier[0]), fight.as_of)
            except (*failures.FAILURES, Unsaved) as error:
                log.info("An earlier panel kept its controls: %s", failures.brief(error))
        await self._save(campaign, fight)

    async def _save(self, campaign: int, fight: _Fight) -> None:
        if fight.saved != fight.posting:
            fight.saved = fight.posting
            with suppress(Unsaved):
                await self._store.postings.save_panel(campaign, fight.posting)

    async def _fight(self, campaign: int) -> _Fight:
        if campaign not in self._fights:
            posting = None
            with suppress(Unsaved):
                posting = await self._store.postings.panel(campaign)
            # Another answer may have noted its panel during the read.
            self._fights.setdefault(campaign, _Fight.of(posting))
        return self._fights[campaign]

    async def _close(self, campaign: int, place: Place, shown: Shown | None, as_of: int) -> None:
        """Take a panel's controls off. With no entry since, its text is left alone: a press may still add a line."""
        if shown := shown or await self._read_back(campaign, place):
            parts = edit_parts(shown.record, shown.above)
            await self.messages.edit(campaign, place, **(parts if shown.as_of < as_of else {"view": parts["view"]}))

    async def _read_back(self, campaign: int, place: Place) -> Shown | None:
        message = await self.messages.edit(campaign, place)
        if not ((key := _panel_key(message)) and message.embeds):
            return None
        *above, last = message.embeds
        page = await saved.page(self._store, campaign, key)
        return (
            Shown("", pages.page_without_controls(page, last.footer.text or ""), above, page.told, key)
            if page
            else None
        )


def edit_parts(panel: Reply, above: Sequence[discord.Embed]) -> dict[str, Any]:
    """Build the edit that shows a panel under the embeds `above`. If it has nothing to tell, only those are left."""
    parts = messages.edited(panel, above)
    if above and not (panel.lines or pages.last_entry(panel.footer)):
        parts["embeds"] = list(above)
    return parts


def _panel_key(message: discord.Message) -> str | None:
    """Return the key of one of the panel's controls on a message, if it has any."""
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    for control in (control for row in rows for control in row.children):
        keys = (
            [pick.value for pick in control.options]
            if isinstance(control, discord.SelectMenu)
            else [control.custom_id or ""]
        )
        if key := next(filter(buttons.is_on_a_panel, keys), None):
            return key.removeprefix(messages.PRESS)
    return None


def _entries(message: discord.Message) -> range:
    """The entries that a message's panel tells of."""
    return pages.entries_in(message.embeds[-1].footer.text or "") if message.embeds else range(0)
