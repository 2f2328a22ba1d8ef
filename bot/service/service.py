"""The path that every command and press takes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from bot.engine import actions, presses
from bot.engine.books import BOOKS
from bot.engine.calendar import stamp
from bot.engine.commands import checks
from bot.engine.dice import Dice
from bot.engine.game import Actor
from bot.engine.options import Action
from bot.engine.refusal import Refusal
from bot.engine.registry import open_game
from bot.present import entries, manual, notices
from bot.present.reply import Audience
from bot.service import campaigns, offers, pastes, permissions, play, queries, requests, suggestions
from bot.service.calls import Answer, Caller
from bot.service.offers import Offer
from bot.service.pace import Pace
from bot.service.post import LONG_ENTRY
from bot.service.turn import Change, Shown, Turn
from bot.service.write_up import write_up
from bot.store.database import Conflict, Unsaved
from bot.store.records import Delivery, Record, Unreadable
from bot.store.store import Store, entry_row

log = logging.getLogger(__name__)

# Any other action is the engine's alone.
_CHANGES: dict[type[Action], Callable[[Turn, Any], Awaitable[Change]]] = {
    actions.CampaignSettings: play.change_settings,
    actions.CampaignReferee: campaigns.change_referees,
    actions.Board: campaigns.move_board,
    actions.CharacterImport: play.import_characters,
    actions.Undo: play.undo,
    presses.Redo: play.redo,
    presses.Replace: campaigns.replace,
    presses.Ask: requests.ask,
    presses.Decline: requests.decline,
}
_QUERIES: dict[type[Action], Callable[[Turn, Any], Awaitable[Shown]]] = {
    actions.CampaignSettings: queries.settings,
    actions.CampaignExport: queries.export,
    actions.CampaignImport: campaigns.offer_to_replace,
    actions.CampaignDelete: campaigns.prepare_to_erase,
    actions.Status: queries.status,
    actions.TimeShow: queries.time_show,
    actions.OddsTreat: queries.odds_of_treatment,
    actions.Forecast: queries.prognosis,
    actions.History: queries.history,
    presses.Details: queries.details,
    presses.PickVictim: queries.pick_victim,
    presses.PickPlace: queries.pick_place,
}
# What can be done to a campaign that won't load.
_RESCUES = (actions.CampaignExport, actions.CampaignImport, actions.CampaignDelete, presses.Replace, presses.Erase)
_GONE = "That button is from a campaign that is no longer here, or is over a year old. Type the command instead."


class Service:
    """With `logged`, public entries wait in the outbox for a courier. With a `pace`, members are held to it."""

    def __init__(self, store: Store, dice: Dice, *, logged: bool, pace: Pace | None = None) -> None:
        self._store = store
        self._dice = dice
        self._logged = logged
        self._pace = pace
        self._locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def perform(self, caller: Caller, command: type[Action], values: Mapping[str, object]) -> Answer:
        return await self._safely(caller, lambda: self._run(caller, command.parse(values)))

    async def press(self, caller: Caller, key: str) -> Answer:
        return await self._safely(caller, lambda: self._press(caller, key))

    async def submit(self, caller: Caller, key: str, text: str) -> Answer:
        return await self._safely(caller, lambda: self._run(caller, pastes.filled_in(key, text)))

    async def suggest(self, caller: Caller, kind: str, typed: str, others: Mapping[str, object]) -> list[str]:
        try:
            record = await self._record(caller.server)
        except Unsaved:
            return []
        referee = record is not None and record.seat.is_referee(caller.member)
        game = open_game(record.campaign, Actor(caller.member, referee)) if record else None
        return suggestions.suggest(game, kind, typed, others)

    async def snapshot(self, caller: Caller) -> dict[str, Any]:
        """The time, and the referee's view of present values."""
        record = await self._record(caller.server)
        if record is None or record.damaged:
            return {"time": None, "party": {}}
        game = open_game(record.campaign, Actor(caller.member, referee=True))
        party = {one.name: game.rules.readout(one) | {"conditions": game.conditions(one)} for one in game.peek()}
        return {"time": stamp(game.scene.now), "party": party}

    async def _safely(self, caller: Caller, work: Callable[[], Awaitable[Answer]]) -> Answer:
        try:
            if self._pace:
                self._pace.admit(caller)
            return await work()
        except Refusal as refusal:
            return Answer(notices.refused(str(refusal)), ok=False)
        except Conflict:
            return Answer(notices.refused("That has been done already. /history shows it."), ok=False)
        except Exception:
            log.exception("A command failed")
            return Answer(notices.apology(), ok=False)

    async def _press(self, caller: Caller, key: str) -> Answer:
        record = await self._record(caller.server)
        reply, _, place = key.rpartition(":")
        if record is None or not place.isdecimal() or len(place) > 10:
            raise Refusal(_GONE)
        if offers.is_details(reply, record.seat.id):
            return await self._run(caller, presses.Details(entry=int(place)))
        offered = offers.read(await self._store.offers(record.seat.id, reply) or "[]")
        if int(place) >= len(offered):
            raise Refusal(_GONE)
        offer = offered[int(place)]
        return await self._run(caller, offer.action, offer.model_copy(update={"once": offer.once or key}), record)

    async def _run(
        self, caller: Caller, action: Action, offer: Offer | None = None, of: Record | None = None
    ) -> Answer:
        """A server's changes go one at a time. So do its slow queries, in a queue of their own."""
        caller.private = not action.surely_public or bool(offer and offer.secret)
        queue = caller.server or f"member {caller.member.id}"
        # Play goes on while a copy is made and delivered.
        copies = isinstance(action, actions.CampaignImport | actions.CampaignDelete)
        if action.only_looks or copies:
            async with self._lock(queue, "looking") if action.slow or copies else nullcontext():
                record = await self._record(caller.server)
                if record or not copies:
                    return await self._act(caller, record, action, offer, looks=True)
        opens_a_form = isinstance(action, actions.CharacterImport) and not (action.file or action.text)
        if not opens_a_form:
            await _require_waiting(caller)
        async with self._lock(queue, "changing"):
            record = await self._load(caller.server, keep=True) if caller.server else None
            if of and (record is None or record.seat.id != of.seat.id):
                raise Refusal(_GONE)
            if not opens_a_form:
                await _require_waiting(caller)
            return await self._act(caller, record, action, offer, looks=copies)

    async def _act(
        self, caller: Caller, record: Record | None, action: Action, offer: Offer | None, *, looks: bool
    ) -> Answer:
        if isinstance(action, actions.Help):
            return Answer(manual.help_card(BOOKS[record.campaign.scene.rules] if record else None, action.topic))
        if isinstance(action, actions.OddsRoll):
            return Answer(await queries.odds_of_roll(action))
        if record is None or (record.damaged and action.anywhere):
            return await self._without_campaign(caller, action)
        if record.damaged and not isinstance(action, _RESCUES):
            raise Unreadable(record)
        # If even the referees are lost, Manage Server stands in for them.
        referee = record.seat.is_referee(caller.member) or (
            record.damaged and not record.seat.log.id and caller.manager
        )
        actor = Actor(caller.member, referee, offer.asker if offer else None)
        turn = Turn(caller, actor, record, self._store, self._dice, offer)
        try:
            cause = await permissions.admit(turn, action)
            answer = await (
                self._show(turn, await _QUERIES[type(action)](turn, action))
                if looks
                else self._change(turn, action, cause)
            )
        except Unsaved:
            raise
        except Refusal as refusal:
            answer = await self._refuse(turn, action, refusal)
        answer.referee = actor.referee
        if not actor.referee and (answer.aside or answer.reply.audience is Audience.REFEREES):
            raise RuntimeError(f"/{action.command} had a referee's reply for a player")
        return answer

    async def _refuse(self, turn: Turn, action: Action, refusal: Refusal) -> Answer:
        refusal = await requests.checked(turn, action, refusal)
        ways = requests.ways_on(turn, action, refusal)
        if ways and isinstance(action, actions.Undo):
            refusal, ways = await requests.to_undo(turn, refusal)
        answer = await self._show(turn, Shown(notices.refused(str(refusal)), ways))
        if turn.offer and turn.actor.asker and turn.actor.referee and not isinstance(refusal, permissions.Spent):
            # The asker is told once, in public. The referee's refusal goes beside that.
            cause = f"failed.{turn.offer.once}"
            if not await self._store.caused_by(turn.seat.id, cause):
                told = presses.Decline(asker=turn.actor.asker.name, request=action.command)
                change, reply = await requests.failure(turn, action), answer.reply
                actor = Actor(turn.actor.member, referee=True)
                answer = await self._commit(turn.caller, actor, turn.record, told, change, cause, None)
                answer.aside = reply
        answer.ok = False
        return answer

    async def _without_campaign(self, caller: Caller, action: Action) -> Answer:
        if isinstance(action, actions.RollDice):
            made = checks.throw(action, self._dice)
            reply = entries.lone_roll(caller.member, made, action.note)
            reply.audience = Audience.CALLER if action.secret else Audience.EVERYONE
            return Answer(reply, rolls=(made,))
        if caller.server is None:
            raise Refusal("Campaigns live in servers. Here you can use /roll, /odds roll and /help.")
        if not isinstance(action, actions.CampaignStart | actions.CampaignImport):
            raise Refusal("There is no campaign here yet. A member with Manage Server begins one with /campaign start.")
        permissions.require_manager(caller)
        if isinstance(action, actions.CampaignStart):
            change = campaigns.start(caller, action)
        else:
            change = await campaigns.import_afresh(caller, action)
        actor = Actor(caller.member, change.seat.is_referee(caller.member))
        return await self._commit(caller, actor, None, action, change, caller.cause, None)

    async def _change(self, turn: Turn, action: Action, cause: str) -> Answer:
        scene = turn.campaign.scene
        if isinstance(action, actions.CampaignStart):
            raise Refusal(f"This server has a campaign, {scene.name}. To begin again, /campaign delete it first.")
        if isinstance(action, actions.CharacterImport) and not (action.file or action.text):
            return pastes.ask_for(BOOKS[scene.rules], action)
        ends = isinstance(action, presses.Erase | presses.Replace)
        board = await self._store.posting(turn.seat.id) if ends else None
        if isinstance(action, presses.Erase):
            answer = Answer(await campaigns.erase(turn, action))
        else:
            change = await _CHANGES.get(type(action), play.play)(turn, action)
            answer = await self._commit(turn.caller, turn.actor, turn.record, action, change, cause, turn.offer)
        answer.stray_board, answer.erased = board, turn.seat if ends else None
        return answer

    async def _commit(
        self,
        caller: Caller,
        actor: Actor,
        old: Record | None,
        action: Action,
        change: Change,
        cause: str,
        offer: Offer | None,
    ) -> Answer:
        if found := change.imported:
            rows = (entry_row(change.seat.id, entry, text=text) for entry, text in found.entries())
            async with self._store.importing(change.seat.id, rows):
                change = replace(change, seat=change.seat.model_copy(update={"last": found.last}), imported=None)
                return await self._commit(caller, actor, old, action, change, cause, offer)
        if len(change.events) > LONG_ENTRY or (action.slow and len(change.campaign.characters) > LONG_ENTRY):
            written = await asyncio.to_thread(write_up, caller, actor, old, action, change, offer)
        else:
            written = write_up(caller, actor, old, action, change, offer)
        caller.private = written.entry.quiet
        receipt = caller.receipt if written.answer.itself_the_log else None
        delivery = Delivery(None if caller.private else caller.channel.id, receipt)
        await self._store.save(
            written.record,
            written.entry,
            written.changed,
            cause=cause,
            queue=delivery if self._logged and written.entry.public else None,
            offers=(caller.cause, offers.written(written.offers)) if written.offers else None,
            founding=change.founding,
            replacing=old.seat.id if old and change.founding is not None else None,
        )
        return written.answer

    async def _show(self, turn: Turn, shown: Shown) -> Answer:
        """On a full disk, /status still answers: only its buttons are left off."""
        turn.caller.private = True
        if shown.then:
            answer = await self._run(turn.caller, shown.then, of=turn.record)
            answer.reply.files += shown.reply.files
            return answer
        if shown.offers:
            with nullcontext() if shown.upload else suppress(Unsaved):
                body = offers.written(shown.offers)
                await self._store.save_offers(turn.seat.id, (turn.caller.cause, body), shown.upload)
                shown.reply.buttons += offers.buttons(turn.caller.cause, shown.offers)
        return Answer(shown.reply)

    async def _record(self, server: str | None) -> Record | None:
        if server is None:
            return None
        if record := self._store.remembered(server):
            return record
        lock = self._lock(server, "changing")
        if lock.locked():
            # A change may take seconds, and a look need not wait for it.
            return await self._load(server, keep=False)
        async with lock:
            return await self._load(server, keep=True)

    async def _load(self, server: str, *, keep: bool) -> Record | None:
        try:
            return await self._store.load(server, keep=keep)
        except Unreadable as error:
            return error.salvage

    def _lock(self, queue: str, purpose: str) -> asyncio.Lock:
        return self._locks.setdefault((queue, purpose), asyncio.Lock())


async def _require_waiting(caller: Caller) -> None:
    """Someone who has been told that their command failed will type it again."""
    if caller.waiting and not await caller.waiting():
        raise Refusal("That command arrived too late, so nothing was changed. Type it again.")
