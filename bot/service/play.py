"""Changes to the game: an action through the engine, and taking one back."""

import asyncio
import re
from functools import partial
from typing import Any

from bot import sheets
from bot.engine import image, names, view
from bot.engine.actions import CampaignSettings, CharacterImport, Undo
from bot.engine.books import BOOKS
from bot.engine.commands.roster import Recruits
from bot.engine.events import Event
from bot.engine.image import Image
from bot.engine.journal import Entry
from bot.engine.options import Action
from bot.engine.presses import Redo
from bot.engine.refusal import Refusal
from bot.engine.registry import RULE_SETS
from bot.engine.resolve import resolve
from bot.engine.state import Campaign, Fact
from bot.present import entries
from bot.present.markup import plain
from bot.service.campaigns import usable_log
from bot.service.offers import Offer, Premise, Rewind
from bot.service.post import LONG_ENTRY
from bot.service.turn import Change, Turn


async def play(turn: Turn, action: Action) -> Change:
    rewind = turn.offer and turn.offer.rewind
    campaign = await rewound(turn, rewind) if rewind else turn.campaign
    playing = partial(resolve, campaign, action, turn.actor, turn.dice, secret=bool(turn.offer and turn.offer.secret))
    long = action.slow or names.may_be_many(vars(action).get("who") or "") or _many_dice(action)
    game = await asyncio.to_thread(playing) if long else playing()
    if rewind:
        game.tell("replaced", entry=rewind.entry)
    return Change(turn.seat, game.campaign, game.events, game.secret, game.quiet, resting=game.resting)


async def change_settings(turn: Turn, action: CampaignSettings) -> Change:
    change = await play(turn, action)
    if action.log:
        change.seat = change.seat.model_copy(update={"log": usable_log(action.log)})
    return change


async def import_characters(turn: Turn, action: CharacterImport) -> Change:
    book = BOOKS[turn.campaign.scene.rules]
    if action.file and action.text:
        raise Refusal("Give file or text, not both.")
    if action.file:
        recruits = await asyncio.to_thread(sheets.read_file, book, action.file)
    else:
        recruits = await asyncio.to_thread(sheets.read_text, book, action.text or "")
    return await play(turn, Recruits(recruits=tuple(recruits), player=action.player, npc=action.npc))


async def undo(turn: Turn, _: Undo) -> Change:
    if turn.seat.top is None:
        raise Refusal("There is nothing to take back. /history shows what has happened.")
    step = await turn.store.entry(turn.seat.id, turn.seat.top)

    def take_back() -> Change:
        what = plain(entries.title(step, referee=not step.public))
        return _put_back(turn, step, "undone", entry=step.number, what=what)

    long = len(step.events) + len((step.image or Image()).characters) > LONG_ENTRY
    change = await asyncio.to_thread(take_back) if long else take_back()
    change.seat = turn.seat.model_copy(update={"top": step.previous})
    if "log" in step.options:
        change.events.append(turn.event("log kept"))
    change.offers = [_redo(turn, turn.seat.last + 1)]
    return change


async def redo(turn: Turn, action: Redo) -> Change:
    undone = await turn.store.entry(turn.seat.id, action.entry)
    change = await asyncio.to_thread(_put_back, turn, undone, "redone", what=undone.events[0].facts["what"])
    if undone.previous and (await turn.store.entry(turn.seat.id, undone.previous)).command == Undo.command:
        change.offers = [_redo(turn, undone.previous)]
    return change


async def rewound(turn: Turn, rewind: Rewind) -> Campaign[Any]:
    before = (await turn.store.entry(turn.seat.id, rewind.entry)).image or Image()
    if rewind.only is None:
        return _restored(turn, before)
    campaign = _restored(turn, Image(characters={rewind.only: before.characters[rewind.only]}))
    # Secrets that came since are no part of the wound.
    was = campaign.characters[rewind.only].without_secrets()
    campaign.characters[rewind.only] = view.with_secrets(was, turn.campaign.characters[rewind.only])
    return campaign


def _many_dice(action: Action) -> bool:
    """Whether a wound has so many dice that finding their kindest places takes a while."""
    damage = str(vars(action).get("hit", vars(action)).get("damage", ""))
    return len(damage) > 15 or re.search(r"\d\d ?[dD]", damage) is not None


def _put_back(turn: Turn, source: Entry, kind: str, **facts: Fact) -> Change:
    """Restore an entry's before-image. What players never heard of is put back without them hearing of it."""
    campaign = _restored(turn, source.image or Image())
    events = [Event(kind=kind, at=campaign.scene.now, facts=facts), *image.differences(turn.game(), campaign)]
    return Change(turn.seat, campaign, events, secret=source.secret, hidden=not source.public)


def _restored(turn: Turn, before: Image) -> Campaign[Any]:
    return image.restore(turn.campaign, before, RULE_SETS[turn.campaign.scene.rules].CHARACTER)


def _redo(turn: Turn, undone: int) -> Offer:
    return Offer.to("Redo", Redo(entry=undone), premise=Premise(changed=turn.seat.last + 1))
