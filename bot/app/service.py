"""The path that every command and press takes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, nullcontext, suppress
from dataclasses import replace

from bot.app import buttons, hooks, permissions, questions, refusals, suggestions
from bot.app.calls import Answer, Caller, MessageUpdate
from bot.app.context import Change, CommandContext, ServerContext, Shown
from bot.app.display import entries, notices
from bot.app.display.reply import Audience
from bot.app.feature import Feature
from bot.app.hooks import CHANGES, OUTSIDE, QUERIES, StandIn
from bot.app.locks import Locks, RateLimit
from bot.app.playing import play
from bot.app.write_up import LONG_ENTRY, add_campaign_name, write_up
from bot.core.actions import Access, Action, Answered, Does, Scope, Upload
from bot.core.buttons import ButtonAction
from bot.core.dice.rolls import Dice
from bot.core.game import Actor, Game
from bot.core.refusal import Refusal
from bot.rulesets.registry import open_game
from bot.store.database import Conflict, Unsaved
from bot.store.journal import entry_row
from bot.store.records import Delivery, Record, Unreadable
from bot.store.sql import DRAFT
from bot.store.store import Store

log = logging.getLogger(__name__)

_GONE = (
    "That button is from a campaign that is no longer here or has since been restored from a copy, "
    "or it is over a year old. Type the command instead."
)


class Requests(Feature):
    """Players' requests to the referee, which are part of the shared path."""

    modules = (refusals,)


class Service:
    """With `logged`, public entries wait in the outbox for the log sender. With a `pace`, members are held to it."""

    def __init__(self, store: Store, dice: Dice, *, logged: bool, pace: RateLimit | None = None) -> None:
        self.store = store
        self._dice = dice
        self._logged = logged
        self._pace = pace
        self.locks = Locks(store)

    async def perform(self, caller: Caller, command: type[Action], values: Mapping[str, object]) -> Answer:
        return await self._safely(caller, lambda: self._run(caller, command.parse(values)))

    async def press(self, caller: Caller, key: str) -> Answer:
        return await self._safely(caller, lambda: self._press(caller, key))

    async def submit(self, caller: Caller, key: str, text: str, file: Upload | None = None) -> Answer:
        answer_form = hooks.FORMS.get(key.partition(":")[0], hooks.FORMS[""])
        return await self._safely(caller, lambda: answer_form(self._run, caller, key, text, file))

    async def suggest(self, caller: Caller, kind: str, typed: str, others: Mapping[str, object]) -> list[str]:
        try:
            record = await self.locks.look(await self._played_here(caller))
        except Unsaved:
            return []
        referee = record is not None and record.info.is_referee(caller.member)
        game = open_game(record.campaign, Actor(caller.member, referee)) if record else None
        recall = suggestions.SUGGESTERS[kind].remembered
        remembered = await recall(self.store, record.info.id, caller.member) if recall and record else []
        return suggestions.suggest(game, kind, typed, others, remembered)

    async def referees_view(self, caller: Caller) -> Game | None:
        """The whole game that is played here, if one is and it can be read."""
        record = await self.locks.look(await self._played_here(caller))
        return open_game(record.campaign, Actor(caller.member, referee=True)) if record and not record.damaged else None

    async def _safely(self, caller: Caller, work: Callable[[], Awaitable[Answer]]) -> Answer:
        try:
            if self._pace:
                self._pace.admit(caller)
            return await work()
        except buttons.RefusalWithBareButtons as refusal:
            return Answer(replace(notices.refused(str(refusal)), buttons=refusal.buttons), ok=False)
        except Refusal as refusal:
            return Answer(notices.refused(str(refusal)), ok=False)
        except Conflict:
            return Answer(notices.refused("That has been done already. /history shows it."), ok=False)
        except Exception:
            log.exception("A command failed")
            return Answer(notices.apology(), ok=False)

    async def _played_here(self, caller: Caller) -> int | None:
        return (await self.store.servers.directory(caller.server)).find(caller.channel) if caller.server else None

    async def _press(self, caller: Caller, key: str) -> Answer:
        """A button belongs to the campaign that posted it, wherever in its server it is pressed."""
        reply, _, place = key.rpartition(":")
        if not place.isdecimal() or len(place) > 10:
            raise Refusal(_GONE)
        bare = buttons.read_stateless(reply, int(place))
        if bare and (caller.server or Scope.ANYWHERE in bare[0].scope):
            return await self._run(caller, bare[0], of=bare[1])
        if caller.server is None:
            raise Refusal(_GONE)
        for find in hooks.finds_a_button:
            if unstored := await find(self.store, caller, key):
                return await self._run(caller, unstored[0].action, *unstored)
        marked, reply = reply, buttons.stored_as(reply)
        campaign, body = await self.store.buttons.posted(caller.server, reply) or (None, "[]")
        if (pressed := buttons.pressed(body, marked, int(place))) is None:
            raise Refusal(buttons.NO_LONGER_KEPT if reply.startswith(DRAFT) else _GONE)
        offer, caller.page = pressed
        for prepare in hooks.prepares_a_press if campaign else ():
            await prepare(self.store, caller, key, campaign or 0)
        once = offer.once or f"{reply}:{place}"
        if offer.each:
            once += f".{caller.member.id}"
        answer = await self._run(caller, offer.action, offer.model_copy(update={"once": once}), campaign)
        if campaign and answer.info and offer.action.is_server_wide:
            # The button describes the campaign that it has started, so it must be erased with that one.
            with suppress(Unsaved):
                await self.store.buttons.move_offers(campaign, reply, answer.info.id)
        return answer

    async def _run(
        self, caller: Caller, action: Action, offer: ButtonAction | None = None, of: int | None = None
    ) -> Answer:
        """Take the locks that an action needs, and load the campaign that it is `of`, or else the one played here."""
        caller.private = not action.surely_public or bool(offer and offer.secret and action.does is not Does.OPEN_STEP)
        campaign = of if of and not action.is_server_wide else await self._played_here(caller)
        outside = action.is_server_wide or campaign is None
        # Play goes on while a copy is made and delivered.
        looks = action.only_looks or (action.does is Does.COPY and not outside)
        acts = not (looks or action.opens_a_form)
        # Play also goes on while a file is read for its preview, which changes nothing and may take a minute.
        previews = Scope.PREVIEWED in action.scope and caller.can_answer
        async with AsyncExitStack() as locks:
            if acts:
                await _require_waiting(caller)
            if Scope.CHANNELS in action.scope and acts:
                await locks.enter_async_context(self.locks.of(caller.server or "", "claiming"))
            if looks and (Answered.SLOWLY in action.answered or action.does is Does.COPY):
                await locks.enter_async_context(self.locks.of(campaign or caller.server or caller.member.id, "looking"))
            if campaign and not (looks or outside or previews):
                await locks.enter_async_context(self.locks.of(campaign))
                record = await self.locks.load(campaign, keep=True)
            else:
                record = await self.locks.look(campaign)
            if of and not action.is_server_wide and (record is None or record.info.server != caller.server):
                raise Refusal(_GONE)
            if acts:
                await _require_waiting(caller)
            if outside or record is None or _runs_without_the_campaign(caller, record, action):
                return await self._outside(ServerContext(caller, record, self.store, self._dice, self.locks), action)
            return await self._inside(caller, record, action, offer, looks=looks)

    async def _outside(self, context: ServerContext, action: Action) -> Answer:
        handler, caller = OUTSIDE.get(type(action)), context.caller
        if handler is None:
            [explain] = hooks.refuses_with_no_campaign
            raise await explain(context)
        result = await handler(context, action)
        if isinstance(result, Answer):
            return result
        actor = Actor(caller.member, result.info.is_referee(caller.member))
        return await self._commit(caller, actor, None, action, result, caller.cause, None)

    async def _inside(
        self, caller: Caller, record: Record, action: Action, offer: ButtonAction | None, *, looks: bool
    ) -> Answer:
        if record.damaged and Scope.DAMAGED not in action.scope:
            raise Unreadable(record)
        asker = offer.asker if offer else None
        actor = Actor(caller.member, permissions.is_referee(caller, record), asker, caller.can_answer)
        context = CommandContext(caller, actor, record, self.store, self._dice, offer)
        try:
            cause = await permissions.admit(context, action)
            meant = StandIn(action)
            for find in hooks.stands_for_another:
                meant = await find(context, action) or meant
            action = meant.action
            shown = await QUERIES[type(action)](context, action) if looks else questions.question(context, action)
            if shown:
                shown.reply.lines += entries.in_lines(meant.events)
            answer = await (self._show(context, shown) if shown else self._change(context, meant, cause))
            answer.reply.lines += [meant.remark] if meant.remark else []
        except Unsaved:
            raise
        except Refusal as refusal:
            answer = await self._refuse(context, action, refusal)
        answer.referee, answer.campaign = actor.referee, record.info.id if answer.info is None else answer.info.id
        info = answer.info or record.info
        answer.last_public_entry, answer.in_the_log_channel = info.last_public_entry, caller.channel.id == info.log.id
        if not actor.referee and (answer.aside or answer.reply.audience is Audience.REFEREES):
            raise RuntimeError(f"/{action.command} had a referee's reply for a player")
        return answer

    async def _refuse(self, context: CommandContext, action: Action, refusal: Refusal) -> Answer:
        for ask in hooks.asks_instead_of_refusing:
            if question := ask(context, action, refusal):
                return await self._show(context, question)
        answer = await self._show(context, await refusals.refused(context, action, refusal))
        if failure := await refusals.failure(context, action, refusal):
            # The asker is told in public, and the referee's refusal goes beside that.
            actor, aside = Actor(context.actor.member, referee=True), answer.reply
            answer = await self._commit(context.caller, actor, context.record, *failure, None)
            answer.aside = aside
        answer.ok = False
        return answer

    async def _change(self, context: CommandContext, meant: StandIn, cause: str) -> Answer:
        action = meant.action
        board = await self.store.postings.board(context.info.id) if action.does is Does.ERASE else None
        answer = await CHANGES.get(type(action), play)(context, action)
        if isinstance(answer, Shown):
            answer = await self._show(context, answer)
        elif isinstance(answer, Change):
            if meant.events:
                # They must not tell players of something that is otherwise hidden.
                hidden = not entries.has_public_part(answer.events)
                answer.events += [event.model_copy(update={"secret": hidden}) for event in meant.events]
            answer = await self._commit(
                context.caller, context.actor, context.record, action, answer, cause, context.pressed
            )
        if action.does is Does.ERASE:
            answer.erasure = replace(answer.erasure, campaigns=(context.info.id,), board=board)
        return answer

    async def _commit(
        self,
        caller: Caller,
        actor: Actor,
        old: Record | None,
        action: Action,
        change: Change,
        cause: str,
        offer: ButtonAction | None,
    ) -> Answer:
        founding, own_answer = change.founding, change.own_answer
        if founding and (imported := founding.imported):
            rows = (entry_row(change.info.id, entry, text=text) for entry, text in imported.entries())
            async with self.store.importing(change.info.id, rows):
                info = change.info.model_copy(update={"last": imported.last})
                change = replace(change, info=info, founding=replace(founding, imported=None))
                for finish in hooks.finishes_an_import:
                    change = await finish(self.store, change, old)
                return await self._commit(caller, actor, old, action, change, cause, offer)
        if len(change.events) > LONG_ENTRY or (
            Answered.SLOWLY in action.answered and len(change.campaign.characters) > LONG_ENTRY
        ):
            written = await asyncio.to_thread(write_up, caller, actor, old, action, change, offer)
        else:
            written = write_up(caller, actor, old, action, change, offer)
        caller.private = written.entry.private
        await add_campaign_name(
            self.store, written.record, written.answer.reply, written.answer.update.edit, written.answer.update.then
        )
        receipt = caller.receipt if written.answer.is_log_line else None
        delivery = Delivery(None if caller.private else caller.channel.id, receipt)
        await self.store.save(
            written.record,
            written.entry,
            written.changed,
            cause=(own_answer and own_answer.cause) or cause,
            queue=delivery if self._logged and written.entry.public else None,
            offers=(caller.cause, buttons.written(written.offers, written.pages)) if written.offers else None,
            founding=[] if founding else None,
            replacing=old.info.id if old and founding else None,
            claiming=change.claiming,
            releasing=change.releasing,
            restoring=founding.restoring if founding else None,
            notice=(written.answer.notice, self._logged) if written.answer.notice else None,
        )
        return written.answer

    async def _show(self, context: CommandContext, shown: Shown) -> Answer:
        """Store the buttons of a reply that changes nothing, and answer. On a full disk it answers without them."""
        context.caller.private = shown.reply.record is None
        if shown.then:
            answer = await self._run(context.caller, shown.then, of=context.info.id)
            answer.reply.files += shown.reply.files
            return answer
        if shown.offers:
            with nullcontext() if shown.upload or shown.page else suppress(Unsaved):
                body = buttons.written(shown.offers, [shown.page] if shown.page else [])
                reply = DRAFT + context.caller.cause if shown.draft else context.caller.cause
                await self.store.buttons.save_offers(context.info.id, (reply, body), shown.upload)
                if not shown.page:
                    shown.reply.buttons += buttons.buttons(reply, shown.offers)
        more = shown.reply if shown.page and context.caller.under_more else None
        return Answer(shown.reply, update=MessageUpdate(more=more, in_place=shown.in_place))


def _runs_without_the_campaign(caller: Caller, record: Record, action: Action) -> bool:
    """Whether to ignore the campaign played here, as some actions do if it is damaged or is another referee's."""
    if Access.REFEREE in action.access and type(action) in OUTSIDE:
        return not permissions.is_referee(caller, record)
    return record.damaged and Scope.ANYWHERE in action.scope


async def _require_waiting(caller: Caller) -> None:
    """Refuse a command that Discord has already reported as failed, since its user will type it again."""
    if caller.waiting and not await caller.waiting():
        raise Refusal("That command arrived too late, so nothing was changed. Type it again.")
